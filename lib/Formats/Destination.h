/// \file
/// What is on disk where a model is about to be saved.

#ifndef ESPALIER_LIB_FORMATS_DESTINATION_H
#define ESPALIER_LIB_FORMATS_DESTINATION_H

#include "Formats/FormatInfo.h"
#include "Formats/Rope.h"

#include <map>
#include <set>

namespace espalier {

/// Knows which files the *old model*, the one that is at the path now, reads,
/// and which files other models read. It changes nothing.
class Destination {
public:
  /// `path` is that of the file with the graph. `source` may be null.
  Destination(StringRef path, const FormatInfo &format,
              const ModelSource *source);

  const std::string &mainPath() const { return path; }
  const ModelSource *source() const { return loaded; }

  /// Whether the model is a whole folder, whose files have prescribed names.
  bool isFolder() const { return format.format == Format::SavedModel; }

  /// Where the side files go: beside the path and, if that is a link into
  /// another folder, beside its target too, since loaders look beside the path
  /// that they were given.
  ArrayRef<std::string> folders() const { return realFolders; }

  /// Whether the old model is the one that was loaded.
  bool replacesSource() const;

  /// \name Questions about a side file, by its name
  /// @{
  bool exists(StringRef name) const;
  bool isReadByOldModel(StringRef name) const;
  /// Asks the loaded model, and those of this format in the same folder.
  bool isReadByOthers(StringRef name);
  /// Whether giving it these contents would harm the old model.
  bool isInTheWay(StringRef name, const Rope &contents);
  /// @}

  /// Whether the file has these contents already. The answer is remembered.
  bool holds(const std::string &file, const Rope &contents);

  /// The paths of the weight files that the old model alone reads.
  std::set<std::string> weightsOfOldModel();

private:
  /// With links resolved.
  using Paths = std::set<std::string>;

  void addSideFiles(StringRef model, Paths &paths) const;
  bool hasOtherReader(const std::string &file);

  std::string path;
  /// The file that gets replaced.
  std::string target;
  const FormatInfo &format;
  const ModelSource *loaded;
  SmallVector<std::string, 2> realFolders;
  Paths readByOldModel;
  /// Found on demand.
  std::optional<Paths> readByNeighbours;
  std::map<std::pair<std::string, const Rope *>, bool> compared;
};

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_DESTINATION_H
