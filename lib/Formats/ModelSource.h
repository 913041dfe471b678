/// \file
/// The files that a model is read from.

#ifndef ESPALIER_LIB_FORMATS_MODELSOURCE_H
#define ESPALIER_LIB_FORMATS_MODELSOURCE_H

#include "espalier/Formats/Model.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <set>

namespace espalier {

/// A model's folder on disk, or its buffers in memory. Files are mapped, not
/// read, and their bytes stay valid as long as this object.
class ModelSource : public std::enable_shared_from_this<ModelSource> {
public:
  /// `path` is the file that holds the graph.
  static Expected<std::shared_ptr<ModelSource>> open(StringRef path);
  static Expected<std::shared_ptr<ModelSource>> adopt(ModelBuffers buffers);

  ModelSource();
  ModelSource(const ModelSource &) = delete;
  ModelSource &operator=(const ModelSource &) = delete;
  ~ModelSource();

  StringRef mainName() const { return mainFileName; }
  StringRef mainBytes() const { return mainContents; }

  /// Another file, by a path that the model gives. One that leaves the model's
  /// folder, by being absolute, by ".." or by a link, is refused.
  Expected<StringRef> read(StringRef relativePath);

  /// The relative paths of all files in the model's folder and below, sorted.
  Expected<std::vector<std::string>> list() const;

  /// Keeps text that a reader has produced, such as wire bytes made from JSON.
  StringRef keep(std::string bytes);

  uint64_t totalSize() const { return size; }

  /// Whether this model was read from the file at `realPath`, which has no
  /// links in it.
  bool includes(const std::string &realPath) const {
    return realPaths.contains(realPath);
  }
  bool isMainFile(StringRef realPath) const { return realPath == realMainPath; }

  /// Fails if a mapped file that is still open has been written to in place,
  /// so that its bytes are no longer those that were loaded.
  Error checkUnchanged() const;

  /// Where some bytes lie, if they are in a mapped file.
  struct Place {
    /// -1 if the file is no longer open.
    int descriptor;
    uint64_t offset;
    llvm::sys::fs::UniqueID file;
  };
  std::optional<Place> locate(StringRef bytes) const;

private:
  struct File;

  Expected<StringRef> find(StringRef relativePath);
  Expected<StringRef> map(StringRef path);
  StringRef add(std::unique_ptr<File> file);

  /// With links resolved. Empty for a model in memory.
  std::string folder;
  std::string mainFileName;
  StringRef mainContents;
  /// By the address of their bytes.
  std::multimap<const char *, std::unique_ptr<File>> files;
  llvm::StringMap<StringRef> byPath;
  std::string realMainPath;
  std::set<std::string> realPaths;
  std::vector<std::unique_ptr<std::string>> produced;
  unsigned numOpen = 0;
  uint64_t size = 0;
};

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_MODELSOURCE_H
