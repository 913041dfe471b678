/// \file
/// Finds a series of numbered dumps.

#include "Support/Compat.h"
#include "Support/Format.h"

#include "espalier/Inspect/Diff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace espalier;

static std::optional<uint64_t> numberOfDump(StringRef name) {
  uint64_t number = 0;
  StringRef extension = name.consume_front("ge_proto_") ? ".txt" : ".esp";
  if (!endsWith(name, extension) || name.consumeInteger(10, number))
    return std::nullopt;
  return number;
}

Expected<std::vector<std::string>> espalier::listDumps(StringRef folder) {
  std::set<std::pair<uint64_t, std::string>> dumps;
  std::error_code cause;
  for (llvm::sys::fs::directory_iterator entry(folder, cause), end;
       !cause && entry != end; entry.increment(cause))
    if (auto number = numberOfDump(llvm::sys::path::filename(entry->path())))
      dumps.emplace(*number, entry->path());
  if (cause)
    return formatError("cannot list {}: {}", quote(folder), cause.message());
  std::vector<std::string> paths;
  llvm::append_range(paths, llvm::make_second_range(dumps));
  return paths;
}
