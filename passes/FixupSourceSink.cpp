/// \file
/// Gives a graph one entry and one exit, for backends that want them.

#include "espalier/Passes/Passes.h"

using namespace espalier;

namespace {

class FixupSourceSinkPass final : public GraphPass {
public:
  Error run(Graph &graph, PassContext &context) override;
  bool isLocal() const override { return true; }
};

} // namespace

static Node findOrAdd(Graph &graph, Trait role, StringRef op, StringRef name) {
  SmallVector<Node> existing = graph.nodesWith(role);
  return existing.empty() ? graph.addNode(op, {}, name) : existing.front();
}

static bool hasPredecessor(Node node) {
  for (OutDataAnchor operand : node.operands())
    if (operand)
      return true;
  return !node.inControl().empty();
}

Error FixupSourceSinkPass::run(Graph &graph, PassContext &) {
  Node source = findOrAdd(graph, Trait::Source, structural::source, "_SOURCE");
  Node sink = findOrAdd(graph, Trait::Sink, structural::sink, "_SINK");
  sink.inControl().add(source);
  for (Node node : graph.nodes()) {
    if (node != source && !hasPredecessor(node))
      node.inControl().add(source);
    if (node != sink && !node.hasUses() && node.outControl().empty())
      sink.inControl().add(node);
  }
  return Error::success();
}

void espalier::registerFixupSourceSink(PassRegistry &registry) {
  registry.add<FixupSourceSinkPass>(
      "fixup-source-sink",
      "Hang all first nodes from one source, and all last nodes on one sink",
      {"FixupSourceAndSinkEdges"});
}
