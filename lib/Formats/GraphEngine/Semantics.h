/// \file
/// What GraphEngine's ops mean.

#ifndef ESPALIER_LIB_FORMATS_GRAPHENGINE_SEMANTICS_H
#define ESPALIER_LIB_FORMATS_GRAPHENGINE_SEMANTICS_H

#include "espalier/IR/OpSet.h"

namespace espalier::ge {

inline constexpr llvm::StringLiteral opSetName = "graphengine";

OpSet makeOpSet(int64_t version);

} // namespace espalier::ge

#endif // ESPALIER_LIB_FORMATS_GRAPHENGINE_SEMANTICS_H
