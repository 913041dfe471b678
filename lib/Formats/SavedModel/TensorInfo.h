/// \file
/// A TensorInfo names one tensor, or the parts of a sparse or composite one.

#ifndef ESPALIER_LIB_FORMATS_SAVEDMODEL_TENSORINFO_H
#define ESPALIER_LIB_FORMATS_SAVEDMODEL_TENSORINFO_H

#include "Formats/SavedModel/Schema.h"

#include "espalier/IR/Node.h"

namespace espalier::savedmodel {

SmallVector<StringRef, 1> tensorNames(StringRef info);

/// Writes the fields of `info` with other names, in the order of tensorNames.
void renameTensors(wire::Writer &out, StringRef info,
                   ArrayRef<std::string> names);

/// "node:0".
std::string tensorName(OutDataAnchor value);

/// Writes the fields of a TensorInfo for `value`, whose type is `type`.
void describeTensor(wire::Writer &out, OutDataAnchor value,
                    const TensorType &type);

} // namespace espalier::savedmodel

#endif // ESPALIER_LIB_FORMATS_SAVEDMODEL_TENSORINFO_H
