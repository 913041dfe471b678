/// \file
/// The op set "tensorflow".

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_SEMANTICS_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_SEMANTICS_H

#include "espalier/IR/OpSet.h"

namespace espalier::tensorflow {

inline constexpr llvm::StringLiteral opSetName = "tensorflow";

class Semantics : public OpSemantics {
public:
  OpTraits traits(StringRef op) const override;
  std::optional<unsigned> countOutputs(Node node) const override;
  TensorType inferType(OutDataAnchor value) const override;
  bool canDeclareInput(const TensorType &type) const override;

  Node createInput(Graph &graph, const TensorType &type,
                   StringRef name) const override;
  Node createConstant(Graph &graph, const Tensor &value,
                      StringRef name) const override;
  Node createIdentity(OutDataAnchor value, StringRef name) const override;
  void setInputType(Node input, const TensorType &type) const override;
};

/// `version` is the GraphDef's producer.
OpSet makeOpSet(int64_t version);

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_SEMANTICS_H
