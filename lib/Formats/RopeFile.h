/// \file
/// Between ropes and files, without keeping the weights in memory.

#ifndef ESPALIER_LIB_FORMATS_ROPEFILE_H
#define ESPALIER_LIB_FORMATS_ROPEFILE_H

#include "Formats/Rope.h"

#include "espalier/Support/Diagnostics.h"

namespace espalier {

class ModelSource;
class OutputFile;

/// `source`, which may be null, holds what the rope borrows. `poll` is called
/// every few megabytes, and its error ends the writing.
Error writeRope(const Rope &rope, OutputFile &file, const ModelSource *source,
                function_ref<Error()> poll);

/// Whether `path` is a regular file, and no link, with just these bytes.
bool holdsRope(StringRef path, const Rope &rope, const ModelSource *source);

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_ROPEFILE_H
