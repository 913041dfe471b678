/// \file
/// The op set "tensorflow".

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_SEMANTICS_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_SEMANTICS_H

#include "Formats/TensorFlow/ListCache.h"

#include "espalier/IR/OpSet.h"

namespace espalier::tensorflow {

inline constexpr llvm::StringLiteral opSetName = "tensorflow";

class Semantics : public OpSemantics {
public:
  OpTraits traits(StringRef op) const override;
  const OpMappings &mappings() const override;
  ElementType indexType() const override { return ElementType::Int32; }
  bool enforcesShape(Node node) const override;
  OpTraits refineTraits(Node node) const override;
  bool isAnnotation(Node node, StringRef attribute) const override;
  std::optional<unsigned> countOutputs(Node node) const override;
  TensorType inferType(OutDataAnchor value) const override;
  bool canDeclareInput(const TensorType &type) const override;

  Node createInput(Graph &graph, const TensorType &type,
                   StringRef name) const override;
  Node createConstant(Graph &graph, const Tensor &value,
                      StringRef name) const override;
  Node createIdentity(OutDataAnchor value, StringRef name) const override;
  void setInputType(Node input, const TensorType &type) const override;

  // In Calls.cpp.
  std::optional<CallSite> describeCall(Node node) const override;
  bool canInline(Node call, const Graph &callee) const override;
  void adaptInlined(Node copy, Node call, const Graph &callee) const override;
  bool canRemoveAnchors(Node node) const override;
  void willRemoveAnchors(Node node, ArrayRef<unsigned> inputs,
                         ArrayRef<unsigned> outputs) const override;

private:
  ListCache lists;
};

/// `version` is the GraphDef's producer.
OpSet makeOpSet(int64_t version);

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_SEMANTICS_H
