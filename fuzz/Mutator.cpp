#include "Mutator.h"

#include "Formats/Wire.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <protozero/buffer_string.hpp>

#include <array>

using namespace espalier;
using namespace espalier::fuzz;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

/// `whole` with `replacement` in place of `part`, which lies within it.
static std::string spliced(StringRef whole, StringRef part,
                           const Twine &replacement) {
  return (whole.take_front(part.begin() - whole.begin()) + replacement +
          whole.drop_front(part.end() - whole.begin()))
      .str();
}

int64_t Mutator::awkwardNumber() {
  if (oneIn(2))
    return int64_t(below(9)) - 3;
  constexpr std::array exponents = {6, 8, 16, 20, 30, 31, 32, 40, 62, 63};
  uint64_t number = (uint64_t(1) << anyOf(exponents)) - below(2);
  return int64_t(oneIn(4) ? -number : number);
}

std::string Mutator::mutateBytes(StringRef bytes) {
  constexpr size_t mostGrowth = 32;
  std::string copy = bytes.str();
  copy.resize(bytes.size() + mostGrowth);
  copy.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t *>(copy.data()),
                               bytes.size(), copy.size()));
  return copy;
}

std::string Mutator::mutateText(StringRef text) {
  SmallVector<StringRef> words;
  llvm::SplitString(text, words, " \n\"'()[]{},:=^@");
  if (words.empty())
    return mutateBytes(text);
  SmallVector<StringRef> numbers(
      llvm::make_filter_range(words, [](StringRef word) {
        return word.front() == '-' || llvm::isDigit(word.front());
      }));
  if (!numbers.empty() && oneIn(2))
    return spliced(text, anyOf(numbers), Twine(awkwardNumber()));

  StringRef word = anyOf(words);
  StringRef rest = text.drop_front(word.begin() - text.begin());
  StringRef item = rest.take_front(rest.find_first_of(",\n") + 1);
  switch (below(5)) {
  case 0:
    return spliced(text, item, "");
  case 1:
    return spliced(text, item, item + item);
  case 2:
    return spliced(text, word, oneIn(2) ? "" : word + "," + anyOf(words));
  default:
    // A word that follows the same character is likelier to fit.
    SmallVector<StringRef> alike(
        llvm::make_filter_range(words, [&](StringRef other) {
          return other.begin() == text.begin() ||
                 word.begin() == text.begin() ||
                 other.begin()[-1] == word.begin()[-1];
        }));
    return spliced(text, word, anyOf(alike));
  }
}

/// None unless `message` is well formed.
static std::vector<wire::Field> fieldsOf(StringRef message) {
  auto collect = [&] {
    std::vector<wire::Field> fields;
    for (wire::Field field : wire::fields(message))
      fields.push_back(field);
    return fields;
  };
  return wire::tryDecode(collect).value_or(std::vector<wire::Field>());
}

/// The payload may be a tensor's: then one element changes.
std::string Mutator::mutatePayload(StringRef payload) {
  size_t width = oneIn(2) ? 4 : 8;
  if (payload.empty() || payload.size() % width != 0 || oneIn(4))
    return mutateBytes(payload);
  int64_t number = awkwardNumber();
  return spliced(payload,
                 payload.substr(below(payload.size() / width) * width, width),
                 StringRef(reinterpret_cast<const char *>(&number), width));
}

std::string Mutator::mutateMessage(StringRef message) {
  std::vector<wire::Field> fields = fieldsOf(message);
  if (fields.empty())
    return mutatePayload(message);
  // The longer of two, since one field often holds nearly all.
  wire::Field field = anyOf(fields);
  if (wire::Field other = anyOf(fields);
      other.record.size() > field.record.size())
    field = other;
  if (oneIn(12))
    return spliced(message, field.record, "");
  if (oneIn(12))
    return spliced(message, field.record, field.record + anyOf(fields).record);

  std::string record;
  protozero::add_varint_to_buffer(&record, field.key);
  if (field.key == wire::varintField(field.number())) {
    protozero::add_varint_to_buffer(&record, uint64_t(awkwardNumber()));
  } else if (field.key == wire::bytesField(field.number())) {
    std::string payload = mutateMessage(field.bytes);
    protozero::add_varint_to_buffer(&record, payload.size());
    record += payload;
  } else {
    record += mutatePayload(field.bytes);
  }
  return spliced(message, field.record, record);
}
