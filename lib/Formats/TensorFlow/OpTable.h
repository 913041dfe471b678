/// \file
/// What TensorFlow's op registry says about each op.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_OPTABLE_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_OPTABLE_H

#include "espalier/IR/Node.h"

namespace espalier::tensorflow {

struct RegisteredOp {
  static constexpr unsigned pure = 1;
  static constexpr unsigned stateful = 2;
  static constexpr unsigned mutatesInput = 4;
  static constexpr unsigned referenceOutput = 8;

  const char *name;
  unsigned facts;

  /// The output arguments, separated by spaces. Each is `name:[list]`, where
  /// the attribute `list` has a type per tensor, or `name:type=N*count=N`,
  /// where `type` and `count` are attributes and each N is a default. Every
  /// part after the colon may be missing.
  const char *outputs;
};

/// Null for an op that is not part of TensorFlow.
const RegisteredOp *findOp(StringRef name);

/// One output argument of a node, which may stand for several ports.
struct OutputArgument {
  StringRef name;
  unsigned size = 1;
  /// One type for all, or one each.
  SmallVector<ElementType, 2> types;
};

/// Nothing if the op is unknown, or the node lacks an attribute that sizes one.
std::optional<SmallVector<OutputArgument, 2>> outputArguments(Node node);

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_OPTABLE_H
