#include "Diff.h"

#include "llvm/ADT/STLExtras.h"

#include <vector>

using namespace espalier;

namespace {

struct MarkedLine {
  char mark;
  StringRef text;
};

} // namespace

/// How many lines to drop from `old` and from `fresh`, as few as possible in
/// all, so that both go on with the same line.
static std::pair<size_t, size_t> findAgreement(ArrayRef<StringRef> old,
                                               ArrayRef<StringRef> fresh) {
  constexpr size_t reach = 200;
  for (size_t total = 0; total < reach; ++total)
    for (size_t lost = 0; lost <= total && lost < old.size(); ++lost)
      if (total - lost < fresh.size() && old[lost] == fresh[total - lost])
        return {lost, total - lost};
  return {std::min(old.size(), reach), std::min(fresh.size(), reach)};
}

static std::vector<MarkedLine> markLines(ArrayRef<StringRef> old,
                                         ArrayRef<StringRef> fresh) {
  std::vector<MarkedLine> lines;
  auto take = [&](ArrayRef<StringRef> &from, size_t count, char mark) {
    for (StringRef text : from.take_front(count))
      lines.push_back({mark, text});
    from = from.drop_front(count);
  };
  while (!old.empty() || !fresh.empty()) {
    auto [lost, gained] = findAgreement(old, fresh);
    take(old, lost, '-');
    take(fresh, gained, '+');
    if (lost + gained == 0) {
      take(old, 1, ' ');
      fresh = fresh.drop_front();
    }
  }
  return lines;
}

std::string detail::diffLines(StringRef expected, StringRef actual) {
  constexpr size_t context = 8;
  SmallVector<StringRef> old;
  SmallVector<StringRef> fresh;
  expected.rtrim().split(old, '\n');
  actual.rtrim().split(fresh, '\n');
  std::vector<MarkedLine> lines = markLines(old, fresh);

  std::string diff;
  bool wasShown = true;
  for (size_t index = 0; index < lines.size(); ++index) {
    bool shown = llvm::any_of(ArrayRef<MarkedLine>(lines)
                                  .take_front(index + context + 1)
                                  .drop_front(index - std::min(index, context)),
                              [](MarkedLine near) { return near.mark != ' '; });
    if (shown)
      diff += (Twine(lines[index].mark) + " " + lines[index].text + "\n").str();
    else if (wasShown)
      diff += "  ...\n";
    wasShown = shown;
  }
  return diff;
}
