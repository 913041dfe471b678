#include "Inspect/DiffValues.h"

#include "Inspect/Table.h"
#include "Support/Format.h"

#include "espalier/IR/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <cmath>

using namespace espalier;
using namespace espalier::inspect;

std::string inspect::abridge(const Attribute &value) {
  constexpr size_t mostItems = 8;
  constexpr size_t longest = 120;
  if (const auto *opaque = value.getIf<OpaqueValue>())
    return "opaque, " + byteSize(opaque->bytes.size());
  if (const auto *tensor = value.getIf<Tensor>();
      tensor && tensor->numElements() > int64_t(mostItems))
    return toString(tensor->type());

  if (const auto *list = value.getIf<AttributeList>()) {
    std::vector<std::string> items;
    for (const Attribute &item :
         ArrayRef<Attribute>(*list).take_front(mostItems))
      items.push_back(abridge(item));
    if (list->size() > mostItems)
      items.push_back(formatText("{} more", list->size() - mostItems));
    return "[" + llvm::join(items, ", ") + "]";
  }
  std::string text = toString(value);
  return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

/// How many of the first `count` elements differ, and the most by which one
/// does. A NaN differs by no amount.
static std::pair<uint64_t, float>
contrastFloats(StringRef before, StringRef after, size_t count) {
  uint64_t numDifferent = 0;
  float most = 0;
  for (size_t at = 0; at < count * sizeof(float); at += sizeof(float)) {
    uint32_t a = 0;
    uint32_t b = 0;
    std::memcpy(&a, before.data() + at, sizeof(float));
    std::memcpy(&b, after.data() + at, sizeof(float));
    numDifferent += a != b;
    most = std::max(
        most, std::abs(std::bit_cast<float>(a) - std::bit_cast<float>(b)));
  }
  return {numDifferent, most};
}

std::string inspect::contrast(const Tensor &before, const Tensor &after) {
  if (before.type() != after.type() || !before.hasPayload() ||
      !after.hasPayload())
    return {};
  auto count = size_t(before.numElements());
  if (before.elementType() != ElementType::Float32 ||
      before.bytes().size() / sizeof(float) != count ||
      after.bytes().size() / sizeof(float) != count)
    return "the values differ";
  auto [numDifferent, most] =
      contrastFloats(before.bytes(), after.bytes(), count);
  return formatText("{} of {} changed, by at most {:.3g}",
                    grouped(numDifferent), amount(count, "element"), most);
}
