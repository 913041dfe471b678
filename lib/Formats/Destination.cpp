#include "Formats/Destination.h"

#include "Formats/ModelSource.h"
#include "Formats/RopeFile.h"
#include "Formats/Wire.h"
#include "Support/Compat.h"
#include "Support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace espalier;
namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

Destination::Destination(StringRef path, const FormatInfo &format,
                         const ModelSource *source)
    : path(path), target(resolveLinks(path)), format(format), loaded(source),
      realFolders{resolveLinks(parent_path(path))} {
  if (!isFolder() && parent_path(target) != realFolders.front())
    realFolders.push_back(parent_path(target).str());
  addSideFiles(path, readByOldModel);
  if (realFolders.size() > 1)
    addSideFiles(target, readByOldModel);
}

/// Adds nothing for a file that is no model of this format.
void Destination::addSideFiles(StringRef model, Paths &paths) const {
  if (!format.findSideFiles || !fs::is_regular_file(model))
    return;
  llvm::StringSet<> names;
  llvm::consumeError(wire::guard("model", [&]() -> Error {
    Expected<std::shared_ptr<ModelSource>> file = ModelSource::open(model);
    if (!file)
      return file.takeError();
    StringRef bytes = (*file)->mainBytes();
    if (model == path || formatOfFile(model) == format.format ||
        sniff(bytes).format == format.format)
      format.findSideFiles(bytes, [&](StringRef name) { names.insert(name); });
    return Error::success();
  }));
  for (StringRef name : names.keys())
    paths.insert(resolveLinks(joinPath(parent_path(model), name)));
}

bool Destination::replacesSource() const {
  return loaded && loaded->isMainFile(target);
}

bool Destination::exists(StringRef name) const {
  return llvm::any_of(realFolders, [&](StringRef folder) {
    return entryExists(joinPath(folder, name));
  });
}

bool Destination::isReadByOldModel(StringRef name) const {
  return !readByOldModel.empty() &&
         llvm::any_of(realFolders, [&](StringRef folder) {
           return readByOldModel.contains(resolveLinks(joinPath(folder, name)));
         });
}

bool Destination::hasOtherReader(const std::string &file) {
  if (loaded && !replacesSource() && loaded->includes(file))
    return true;
  if (!readByNeighbours) {
    Paths &paths = readByNeighbours.emplace();
    for (StringRef folder : realFolders) {
      std::error_code cause;
      for (fs::directory_iterator entry(folder, cause), end;
           entry != end && !cause; entry.increment(cause))
        if (!isTemporary(entry->path()) &&
            resolveLinks(entry->path()) != target)
          addSideFiles(entry->path(), paths);
    }
  }
  return readByNeighbours->contains(file);
}

bool Destination::isReadByOthers(StringRef name) {
  return llvm::any_of(realFolders, [&](StringRef folder) {
    std::string file = joinPath(folder, name);
    return fs::exists(file) && hasOtherReader(resolveLinks(file));
  });
}

bool Destination::isInTheWay(StringRef name, const Rope &contents) {
  return isReadByOldModel(name) &&
         !llvm::all_of(realFolders, [&](StringRef folder) {
           return holds(joinPath(folder, name), contents);
         });
}

bool Destination::holds(const std::string &file, const Rope &contents) {
  auto [entry, isNew] = compared.try_emplace({file, &contents});
  if (isNew)
    entry->second = holdsRope(file, contents, loaded);
  return entry->second;
}

/// A model can name any file, and naming one must not get it deleted.
static bool isNamedLikeWeights(StringRef name) {
  return endsWith(name, "data") || endsWith(name, ".bin") ||
         (startsWith(name, "group") && name.contains("-shard"));
}

std::set<std::string> Destination::weightsOfOldModel() {
  Paths weights;
  for (const std::string &file : readByOldModel)
    if (llvm::is_contained(realFolders, parent_path(file)) && file != target &&
        isNamedLikeWeights(filename(file)) && fs::is_regular_file(file) &&
        !hasOtherReader(file))
      weights.insert(file);
  return weights;
}
