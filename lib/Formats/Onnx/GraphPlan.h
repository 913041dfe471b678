/// \file
/// Decides, before anything is written, what each value will be called.

#ifndef ESPALIER_LIB_FORMATS_ONNX_GRAPHPLAN_H
#define ESPALIER_LIB_FORMATS_ONNX_GRAPHPLAN_H

#include "espalier/IR/NodeSet.h"
#include "espalier/Support/Diagnostics.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Allocator.h"

namespace espalier::onnx {

/// How one graph is to be written.
struct GraphPlan {
  struct Result {
    OutDataAnchor value;
    /// The output of an Identity that is written for it, if it needs one.
    StringRef alias;
  };

  /// Empty for a null value, and for an optional output that is left out.
  StringRef nameOf(OutDataAnchor value) const {
    if (!value)
      return {};
    if (renamed.contains(value.node()))
      if (auto found = names.find({value.node().id().index(), value.index()});
          found != names.end())
        return found->second;
    return value.name();
  }
  StringRef nameOf(const Result &result) const {
    return result.alias.empty() ? nameOf(result.value) : result.alias;
  }

  void rename(OutDataAnchor value, StringRef name) {
    renamed.insert(value.node());
    names[{value.node().id().index(), value.index()}] = name;
  }

  /// Whether the graph's source still describes it, and all its bodies.
  bool isVerbatim = false;
  Node netOutput;
  SmallVector<Result, 2> results;
  /// The nodes with an output in `names`.
  NodeSet renamed;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, StringRef> names;
};

/// The plans for the main graph or a function, and for its bodies.
struct GraphPlans {
  const GraphPlan &of(const Graph &graph) const {
    return *byGraph.find(&graph)->second;
  }

  llvm::DenseMap<const Graph *, std::unique_ptr<GraphPlan>> byGraph;
  llvm::BumpPtrAllocator newNames;
};

/// Names the values so that none has the name of another in its own graph or in
/// one around it. The main graph's inputs and outputs keep theirs.
/// `rewritesInitializers` says that no graph with an initializer is verbatim.
Expected<GraphPlans> planGraph(const Graph &top, bool rewritesInitializers);

/// Whether the file has nothing for `node` itself: it is only the default of
/// inputs, or an overridable input that a feed has replaced.
bool isAbsorbed(Node node);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_GRAPHPLAN_H
