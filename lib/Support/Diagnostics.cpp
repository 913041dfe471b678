#include "espalier/Support/Diagnostics.h"

#include "Support/Format.h"
#include "Support/Printable.h"

#include "llvm/ADT/StringExtras.h"

using namespace espalier;

static bool isControl(char c) { return uint8_t(c) < 0x20 || c == 0x7f; }

/// Whether `c` is a later byte of a character in UTF-8.
static bool continuesCharacter(char c) { return (uint8_t(c) & 0xc0) == 0x80; }

Error espalier::makeError(const Twine &message) {
  return llvm::make_error<llvm::StringError>(message,
                                             llvm::inconvertibleErrorCode());
}

Error espalier::addContext(Error error, const Twine &context) {
  if (!error)
    return error;
  return makeError(context + ": " + llvm::toString(std::move(error)));
}

std::string espalier::quote(StringRef text) {
  constexpr size_t longest = 500;
  return "'" + escapeUnprintable(text.take_front(longest)) +
         (text.size() > longest ? "...'" : "'");
}

std::string espalier::listSome(ArrayRef<std::string> items, size_t limit) {
  std::string list = llvm::join(items.take_front(limit), ", ");
  if (items.size() > limit)
    list += formatText(" and {} more", items.size() - limit);
  return list;
}

std::string espalier::showCaret(StringRef text, size_t offset) {
  constexpr size_t reach = 100;
  auto breaksLine = [](char c) { return c == '\n' || c == '\r'; };
  StringRef before = text.take_front(offset).take_back(reach);
  before = before.substr(before.find_last_of("\r\n") + 1);
  StringRef after = text.substr(offset, reach).take_until(breaksLine);

  std::string line = (before + after).str();
  std::replace_if(line.begin(), line.end(), isControl, ' ');
  size_t column = before.size() - llvm::count_if(before, continuesCharacter);
  return formatText("  {}\n  {}^", line, std::string(column, ' '));
}

NearestName::NearestName(StringRef typo)
    : typo(typo.lower()), bestDistance(unsigned(typo.size()) / 3 + 2) {}

void NearestName::consider(StringRef candidate) {
  if (bestDistance == 0 || candidate.empty() || typo.empty())
    return;
  unsigned distance = bestDistance;
  size_t gap = std::max(candidate.size(), typo.size()) -
               std::min(candidate.size(), typo.size());
  if (gap < bestDistance)
    distance =
        StringRef(typo).edit_distance(candidate.lower(), true, bestDistance);
  // People leave out the scope of "scope/name".
  if (candidate.size() > typo.size() &&
      candidate[candidate.size() - typo.size() - 1] == '/' &&
      candidate.take_back(typo.size()).equals_insensitive(typo))
    distance = std::min(distance, 1U);
  if (distance < bestDistance) {
    best = candidate.str();
    bestDistance = distance;
  }
}

std::string NearestName::suggestion() const {
  return best.empty() ? "" : "; did you mean " + quote(best) + "?";
}
