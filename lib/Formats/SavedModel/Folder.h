/// \file
/// The files beside saved_model.pb: variables, assets and whatever else.

#ifndef ESPALIER_LIB_FORMATS_SAVEDMODEL_FOLDER_H
#define ESPALIER_LIB_FORMATS_SAVEDMODEL_FOLDER_H

#include "Formats/FormatInfo.h"

namespace espalier::savedmodel {

/// Mapped contents, by relative path.
using Folder = std::map<std::string, StringRef, std::less<>>;

/// Fails if one of `assetFiles` is missing, or outside the folder.
Expected<Folder> readFolder(ModelSource &source,
                            ArrayRef<StringRef> assetFiles);

/// Copies the files, and removes those of an earlier model that a loader would
/// take for this one's. The fingerprint holds only for the same saved_model.pb.
void writeFolder(ModelOutput &output, const Folder &folder, bool isSameGraph);

} // namespace espalier::savedmodel

#endif // ESPALIER_LIB_FORMATS_SAVEDMODEL_FOLDER_H
