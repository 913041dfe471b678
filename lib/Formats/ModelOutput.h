/// \file
/// The files that a model is written to.

#ifndef ESPALIER_LIB_FORMATS_MODELOUTPUT_H
#define ESPALIER_LIB_FORMATS_MODELOUTPUT_H

#include "Formats/Rope.h"

#include "espalier/Formats/Model.h"

#include <deque>

namespace espalier {

class Destination;

/// A writer fills in the contents of files here; nothing is written until it
/// has succeeded.
class ModelOutput {
public:
  struct File {
    /// Relative to the main file's folder.
    std::string name;
    Rope contents;
  };

  /// Whether a side file may get a name that the old model still reads.
  enum class Naming : uint8_t { Final, Interim };

  /// `path` is that of the file with the graph. Without a destination, the
  /// files stay in memory.
  explicit ModelOutput(StringRef path, Destination *destination = nullptr,
                       Naming naming = Naming::Final);

  Rope &mainFile() { return main.contents; }
  const Rope &mainFile() const { return main.contents; }

  /// Adds a side file. Its path is prescribed, or from nameSideFile.
  Rope &addFile(StringRef relativePath);
  const std::deque<File> &sideFiles() const { return others; }

  /// Picks the name for a file that only the main file refers to: the main
  /// file's name and `suffix`, numbered if another model reads that file.
  std::string nameSideFile(StringRef suffix) const;

  /// The relative paths of what a folder beside the main file holds already.
  std::vector<std::string> existingFiles(StringRef subfolder) const;

  /// Deletes a file that an earlier model may have left at this path.
  void removeFile(StringRef relativePath);
  ArrayRef<std::string> obsoleteFiles() const { return obsolete; }

  uint64_t totalSize() const;
  Expected<ModelBuffers> toBuffers() const;

private:
  Destination *destination;
  Naming naming;
  File main;
  std::deque<File> others;
  std::vector<std::string> obsolete;
};

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_MODELOUTPUT_H
