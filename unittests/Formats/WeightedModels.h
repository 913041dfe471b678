/// \file
/// The smallest model of each format that has files of weights.

#ifndef ESPALIER_UNITTESTS_FORMATS_WEIGHTEDMODELS_H
#define ESPALIER_UNITTESTS_FORMATS_WEIGHTEDMODELS_H

#include "Formats/FormatTest.h"

namespace espalier {

/// A model whose graph and weights both depend on `mark`, a letter, so that no
/// mix of two such models equals either. The weights are large enough to be
/// mapped. Their files are not named as a save would name them.
Files weightedModel(Format format, char mark);

/// The name of such a model's main file.
std::string mainFileOf(Format format);

void writeFiles(const TestFolder &folder, const std::string &subfolder,
                const Files &files);

/// All that is in the folder, at any depth. A folder's name ends in a slash.
Files snapshot(const TestFolder &folder, const std::string &subfolder = {});

/// All of the model at `path`, whatever its files are called, or the reason why
/// it does not load.
std::string contentsOfModel(const std::string &path);

} // namespace espalier

#endif // ESPALIER_UNITTESTS_FORMATS_WEIGHTEDMODELS_H
