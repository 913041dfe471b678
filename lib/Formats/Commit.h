/// \file
/// Puts the files of a model on disk, all or nothing.

#ifndef ESPALIER_LIB_FORMATS_COMMIT_H
#define ESPALIER_LIB_FORMATS_COMMIT_H

#include "Formats/ModelOutput.h"

namespace espalier {

/// Replaces the old model at `destination` by `output` with a single rename.
/// After an error, all is as it was.
///
/// If `output` has side files that the old model reads, `interim` must be the
/// same model with interim names. It holds the place while they are replaced.
Error commitModel(Destination &destination, const ModelOutput &output,
                  const ModelOutput *interim, const SaveOptions &options);

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_COMMIT_H
