/// \file
/// Op sets: how passes learn what a format's ops mean, and how they make new
/// nodes in that format.

#ifndef ESPALIER_IR_OPSET_H
#define ESPALIER_IR_OPSET_H

#include "espalier/IR/CallSite.h"
#include "espalier/IR/OpMapping.h"
#include "espalier/IR/OpTraits.h"
#include "espalier/IR/Type.h"

#include <functional>
#include <map>
#include <memory>

namespace espalier {

class Graph;
class Node;
class OutDataAnchor;
class Tensor;

/// The ops that give a graph its structure. Every op set has them.
namespace structural {
inline constexpr llvm::StringLiteral netOutput = "NetOutput";
inline constexpr llvm::StringLiteral argument = "_Argument";
inline constexpr llvm::StringLiteral capture = "_Capture";
inline constexpr llvm::StringLiteral source = "_Source";
inline constexpr llvm::StringLiteral sink = "_Sink";
} // namespace structural

/// The operations from which conditions are made.
enum class Logic : uint8_t {
  /// Keeps the value of a one-element tensor, and makes it a scalar.
  Squeeze,
  /// Keeps the value and the shape.
  Same,
  Not,
  And,
  Or,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
};

/// The behaviour behind an op set. The defaults describe the built-in ops; a
/// format or a backend overrides what differs. Must be safe to call from
/// several threads.
class OpSemantics {
public:
  virtual ~OpSemantics();

  /// Empty for an unknown op.
  virtual OpTraits traits(StringRef op) const;

  /// What the ops compute. One without a mapping has no shapes and is not
  /// folded.
  virtual const OpMappings &mappings() const;
  /// The type of the constants that are made for axes and shapes.
  virtual ElementType indexType() const { return ElementType::Int64; }

  /// The traits of one node whose op is unknown or has the trait Contextual.
  virtual OpTraits refineTraits(Node node) const;

  /// Whether an attribute has no bearing on what `node` computes.
  virtual bool isAnnotation(Node node, StringRef attribute) const;

  virtual std::optional<Logic> logicOf(Node node) const;

  /// If not, the runtime has every constant at hand from the start, whatever
  /// its control inputs say.
  virtual bool constantsWait() const { return true; }

  /// If not, edits do not try to keep an order that data edges do not imply.
  virtual bool hasControlEdges() const { return true; }

  /// Whether a tensor has a name of its own, as in ONNX, rather than being
  /// called "node:port". Nodes may then be anonymous.
  virtual bool namesValues() const { return false; }

  /// How many outputs `node` really has, or nothing if that is unknown. Differs
  /// from Node::numOutputs where files mention only the outputs in use.
  virtual std::optional<unsigned> countOutputs(Node node) const;

  /// What the producer's op and attributes say about the type of `value`.
  virtual TensorType inferType(OutDataAnchor value) const;

  /// Whether the shape that the model gives for the outputs of `node` holds on
  /// every run, rather than being a note that may be stale.
  virtual bool enforcesShape(Node node) const;

  /// Whether the format can declare an input or output of this type.
  virtual bool canDeclareInput(const TensorType &) const { return true; }
  virtual bool canDeclareOutput(OutDataAnchor, const TensorType &) const;

  /// The value of a node with the trait Constant, if it can be decoded.
  virtual std::optional<Tensor> constantValue(Node constant) const;

  /// The factories. `name` is a hint, as for Graph::addNode. They return a null
  /// node, and change nothing, if the format cannot express the request.
  virtual Node createInput(Graph &graph, const TensorType &type,
                           StringRef name) const;
  virtual Node createConstant(Graph &graph, const Tensor &value,
                              StringRef name) const;
  virtual Node createIdentity(OutDataAnchor value, StringRef name) const;
  virtual Node createNoOp(Graph &graph, StringRef name) const;

  /// Gives a node with the trait Input another type.
  virtual void setInputType(Node input, const TensorType &type) const;

  /// For a node with the trait If, Loop or Call. By default the callees are the
  /// bodies or the attributes "else_branch" and "then_branch", "branches",
  /// "body" and "cond", or "f". Passes call findCallSite, which checks this.
  virtual std::optional<CallSite> describeCall(Node node) const;

  /// Whether the nodes of `callee` mean the same if they replace `call`.
  virtual bool canInline(Node call, const Graph &callee) const;
  /// Fits `copy`, a node of `callee` that now stands beside `call`, to its
  /// place.
  virtual void adaptInlined(Node copy, Node call, const Graph &callee) const;

  /// Whether a Merge or a call site may lose inputs and outputs.
  virtual bool canRemoveAnchors(Node node) const;
  /// Comes before it does, to mend attributes. The indices ascend.
  virtual void willRemoveAnchors(Node node, ArrayRef<unsigned> inputs,
                                 ArrayRef<unsigned> outputs) const;
};

/// A named, versioned family of ops. To extend one, copy it and `define` more.
class OpSet {
public:
  OpSet(std::string name, int64_t version,
        std::shared_ptr<const OpSemantics> semantics);

  /// "builtin": Data, Const, NetOutput, Switch, Add and their kin.
  static OpSet builtin();

  StringRef name() const { return setName; }
  int64_t version() const { return setVersion; }
  const OpSemantics &semantics() const { return *behaviour; }

  /// Gives `op` exactly these traits.
  OpSet &define(StringRef op, OpTraits traits);

  /// Says what some ops compute, in place of what was known. Only a pure op is
  /// folded or rewritten.
  OpSet &define(const OpMapping &mapping);

  OpTraits traits(StringRef op) const;
  const OpMappings &mappings() const {
    return ownMappings.parsed() ? ownMappings : behaviour->mappings();
  }

private:
  std::string setName;
  int64_t setVersion;
  std::shared_ptr<const OpSemantics> behaviour;
  std::map<std::string, OpTraits, std::less<>> definitions;
  OpMappings ownMappings;
};

/// Finds an op set by the name and version that a file gives.
using OpSetLookup =
    std::function<std::optional<OpSet>(StringRef name, int64_t version)>;

} // namespace espalier

#endif // ESPALIER_IR_OPSET_H
