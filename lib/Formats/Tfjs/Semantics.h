/// \file
/// The op set "tfjs": TensorFlow's, as TF.js runs it.

#ifndef ESPALIER_LIB_FORMATS_TFJS_SEMANTICS_H
#define ESPALIER_LIB_FORMATS_TFJS_SEMANTICS_H

#include "espalier/IR/OpSet.h"

namespace espalier::tfjs {

inline constexpr llvm::StringLiteral opSetName = "tfjs";

/// `version` is the GraphDef's producer.
OpSet makeOpSet(int64_t version);

} // namespace espalier::tfjs

#endif // ESPALIER_LIB_FORMATS_TFJS_SEMANTICS_H
