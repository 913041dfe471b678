#include "espalier/Rewrite/RuleList.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace espalier;

std::vector<StringRef> RuleList::names() const {
  std::vector<StringRef> all;
  all.reserve(entries.size());
  for (const Entry &entry : entries)
    all.emplace_back(entry.name);
  return all;
}

std::string RuleList::syntax() const {
  return llvm::join(names(), "|") + ",...";
}

std::string RuleList::spelling() const {
  std::vector<StringRef> skipped;
  for (const Entry &entry : entries)
    if (entry.skipped)
      skipped.emplace_back(entry.name);
  return llvm::join(skipped, ",");
}

bool RuleList::parse(StringRef text) {
  SmallVector<StringRef> skipped;
  llvm::SplitString(text, skipped, ",");
  std::vector<StringRef> known = names();
  for (StringRef name : skipped)
    if (!llvm::is_contained(known, name))
      return false;
  for (Entry &entry : entries)
    entry.skipped = llvm::is_contained(skipped, entry.name);
  return true;
}
