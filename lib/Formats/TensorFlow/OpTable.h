/// \file
/// What TensorFlow's op registry says about each op.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_OPTABLE_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_OPTABLE_H

#include "Formats/TensorFlow/ListCache.h"

#include "espalier/IR/Node.h"

#include "llvm/ADT/DenseMap.h"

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
  ElementType type = ElementType::Unknown;
  /// The attribute with a type for each port, if there is not one for all.
  StringRef typeList;
};

/// Nothing if the op is unknown, or the node lacks an attribute that sizes one.
std::optional<SmallVector<OutputArgument, 2>>
outputArguments(Node node, const ListCache &lists = {});

/// Remembers the names and sizes of output arguments, while one graph does not
/// change. Decoding them for each reader of a long list would be quadratic.
class OutputLayouts {
public:
  /// Null where outputArguments gives nothing. The types may be those of
  /// another node. Valid until the next call.
  const SmallVectorImpl<OutputArgument> *of(Node node);

private:
  using Layouts =
      llvm::DenseMap<uint32_t, std::optional<SmallVector<OutputArgument, 2>>>;
  Layouts byOp;
  /// For the ops whose attributes size their outputs.
  Layouts byNode;
};

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_OPTABLE_H
