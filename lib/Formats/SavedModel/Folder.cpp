#include "Formats/SavedModel/Folder.h"

#include "Formats/ModelOutput.h"
#include "Formats/ModelSource.h"
#include "Support/Compat.h"
#include "Support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace espalier;
using namespace espalier::savedmodel;

static bool isInStandardFolder(StringRef path) {
  return startsWith(path, "variables/") || startsWith(path, "assets/") ||
         startsWith(path, "assets.extra/");
}

/// Whether `path` is part of another SavedModel, such as one that was saved
/// into this one's folder, or is left over from a save that was killed.
static bool isStray(StringRef path, ArrayRef<std::string> sortedPaths) {
  bool mayNest = !isInStandardFolder(path);
  for (; !path.empty(); path = llvm::sys::path::parent_path(path))
    if (isTemporary(path) ||
        (mayNest && std::binary_search(sortedPaths.begin(), sortedPaths.end(),
                                       joinPath(path, savedModelFile))))
      return true;
  return false;
}

Expected<Folder> savedmodel::readFolder(ModelSource &source,
                                        ArrayRef<StringRef> assetFiles) {
  for (StringRef name : assetFiles) {
    Expected<StringRef> asset = source.read(
        startsWith(name, "/") ? name.str() : "assets/" + name.str());
    if (!asset)
      return addContext(asset.takeError(), "asset " + quote(name));
  }

  Expected<std::vector<std::string>> paths = source.list();
  if (!paths)
    return paths.takeError();
  // Under another name, the file may lie in a folder that is not the model's.
  bool ownsFolder = source.mainName() == savedModelFile;
  Folder folder;
  for (const std::string &path : *paths)
    if ((ownsFolder ? path != savedModelFile : isInStandardFolder(path)) &&
        !isStray(path, *paths))
      if (Error error = source.read(path).moveInto(folder[path]))
        return error;
  return folder;
}

static bool isCheckpointFile(StringRef path) {
  if (!path.consume_front("variables/variables.data-"))
    return path == "variables/variables.index";
  auto [shard, count] = path.split("-of-");
  unsigned number = 0;
  return !shard.getAsInteger(10, number) && !count.getAsInteger(10, number);
}

void savedmodel::writeFolder(ModelOutput &output, const Folder &folder,
                             bool isSameGraph) {
  constexpr const char *fingerprint = "fingerprint.pb";
  bool hasFingerprint = isSameGraph && folder.contains(fingerprint);
  for (const auto &[path, contents] : folder)
    if (hasFingerprint || path != fingerprint)
      output.addFile(path).borrow(contents);

  if (!hasFingerprint)
    output.removeFile(fingerprint);
  for (const std::string &path : output.existingFiles("variables"))
    if (isCheckpointFile(path) && !folder.contains(path))
      output.removeFile(path);
}
