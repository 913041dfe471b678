/// \file
/// The op set "onnx".

#ifndef ESPALIER_LIB_FORMATS_ONNX_SEMANTICS_H
#define ESPALIER_LIB_FORMATS_ONNX_SEMANTICS_H

#include "espalier/IR/Node.h"
#include "espalier/IR/OpSet.h"

#include "llvm/ADT/StringSet.h"

namespace espalier::onnx {

inline constexpr llvm::StringLiteral opSetName = "onnx";

/// The ops for what a file does not write as nodes.
namespace implicit {
/// An input of the main graph.
inline constexpr llvm::StringLiteral input = "_Input";
inline constexpr llvm::StringLiteral initializer = "_Initializer";
/// An initializer that training overwrites, and so no constant.
inline constexpr llvm::StringLiteral variable = "_Variable";
} // namespace implicit

inline bool isInitializer(Node node) {
  return node.is(Trait::Implicit) &&
         (node.is(Trait::Constant) || node.op() == implicit::variable);
}

/// Nothing if `op` is not in ai.onnx or ai.onnx.ml. `version` is the former's.
std::optional<OpTraits> standardTraits(StringRef op, int64_t version);

const OpMappings &opMappings();

/// Whether this version's Identity takes a value of this type.
bool canForward(OutDataAnchor value);

/// `version` is that of the default domain. An op in `functions` is a call.
OpSet makeOpSet(int64_t version,
                std::shared_ptr<const llvm::StringSet<>> functions);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_SEMANTICS_H
