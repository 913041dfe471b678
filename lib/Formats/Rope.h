/// \file
/// The contents of a file that is about to be written.

#ifndef ESPALIER_LIB_FORMATS_ROPE_H
#define ESPALIER_LIB_FORMATS_ROPE_H

#include "espalier/Support/DenseArray.h"
#include "espalier/Support/LLVM.h"

#include <string>
#include <vector>

namespace espalier {

/// A sequence of byte ranges. Most are borrowed from the input files and are
/// not read until they are written, if at all.
class Rope {
public:
  using Gap = Id<StringRef>;

  /// `bytes` must outlive the rope.
  void borrow(StringRef bytes) {
    total += bytes.size();
    if (lastCanGrow && pieces.end()[-1].end() == bytes.begin()) {
      StringRef &last = pieces.end()[-1];
      last = {last.data(), last.size() + bytes.size()};
    } else if (!bytes.empty()) {
      pieces.push(bytes);
      lastCanGrow = true;
    }
  }

  void copy(StringRef bytes) { borrow(save(bytes)); }

  /// Appends a large string without copying it.
  void adopt(std::string bytes);

  /// Leaves room for bytes that are known only later, such as a length.
  Gap leaveGap();
  void fill(Gap gap, StringRef bytes);

  uint64_t size() const { return total; }
  ArrayRef<StringRef> ranges() const { return {pieces.begin(), pieces.end()}; }

  /// `destination` has room for size() bytes.
  void copyTo(char *destination) const;
  std::string str() const;

private:
  StringRef save(StringRef bytes);

  DenseArray<Gap, StringRef> pieces;
  bool lastCanGrow = false;
  uint64_t total = 0;
  std::vector<std::unique_ptr<std::string>> owned;
  /// The one of `owned` that small copies go to. It never reallocates.
  std::string *chunk = nullptr;
};

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_ROPE_H
