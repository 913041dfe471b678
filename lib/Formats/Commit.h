/// \file
/// Puts the files of a model on disk, all or nothing.

#ifndef ESPALIER_LIB_FORMATS_COMMIT_H
#define ESPALIER_LIB_FORMATS_COMMIT_H

#include "Formats/ModelOutput.h"

namespace espalier {

/// Replaces the old model at `destination` by `output` with a single rename.
/// After an error, all is as it was.
///
/// No side file of `output` may be in the old model's way.
Error commitModel(Destination &destination, const ModelOutput &output,
                  const SaveOptions &options);

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_COMMIT_H
