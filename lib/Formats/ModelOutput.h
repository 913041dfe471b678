/// \file
/// The files that a model is written to.

#ifndef ESPALIER_LIB_FORMATS_MODELOUTPUT_H
#define ESPALIER_LIB_FORMATS_MODELOUTPUT_H

#include "Formats/Rope.h"

#include "espalier/Formats/Model.h"

#include <deque>

namespace espalier {

class ModelSource;

/// A writer fills in the contents of files here; nothing is written until it
/// has succeeded.
class ModelOutput {
public:
  /// `path` is that of the file with the graph. `source`, which may be null,
  /// holds what the ropes borrow.
  ModelOutput(StringRef path, bool onDisk, const ModelSource *source);

  Rope &mainFile() { return files.front().contents; }
  StringRef mainName() const { return files.front().name; }

  /// Adds a file whose path, relative to the main file's folder, is prescribed.
  Rope &addFile(StringRef relativePath);

  /// Picks the name for a file that only the main file refers to: the main
  /// file's name and `suffix`, changed if need be so that the model that was
  /// loaded keeps its own files.
  std::string nameSideFile(StringRef suffix) const;

  /// The relative paths of what a folder beside the main file holds already.
  std::vector<std::string> existingFiles(StringRef subfolder) const;

  /// Deletes a file that an earlier model may have left at this path.
  void removeFile(StringRef relativePath);

  /// Writes all files under temporary names, then renames them, the main file
  /// last. Returns their total size.
  Expected<uint64_t> commit() const;

  Expected<ModelBuffers> toBuffers() const;

private:
  struct File {
    std::string name;
    Rope contents;
  };

  std::string pathOf(StringRef name) const;
  bool replacesSource() const;

  std::string folder;
  bool onDisk;
  const ModelSource *source;
  std::deque<File> files;
  std::vector<std::string> obsolete;
};

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_MODELOUTPUT_H
