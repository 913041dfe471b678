#include "espalier/Analysis/Effects.h"

using namespace espalier;

static constexpr OpTraits boundaries = {Trait::Input, Trait::NetOutput,
                                        Trait::Implicit};

bool espalier::runsGraphs(Node node) {
  return node.hasBodies() || node.refinedTraits().has(structuredControl);
}

bool espalier::isPure(Node node) {
  OpTraits traits = node.refinedTraits();
  return traits.has(Trait::Pure) && !traits.has(structuredControl) &&
         !node.hasBodies();
}

bool espalier::hasEffect(Node node) {
  return !isPure(node) &&
         !node.is(dataflowControl | boundaries | Trait::Droppable) &&
         node.graph().semantics().hasControlEdges();
}

bool espalier::isStrict(Node node) {
  constexpr OpTraits lax = {Trait::Merge, Trait::Enter, Trait::Exit,
                            Trait::NextIteration, Trait::ControlTrigger};
  if (node.mayBeFed() || node.is(lax) || runsGraphs(node))
    return false;
  return !node.is(Trait::Constant) || node.graph().semantics().constantsWait();
}

void espalier::markDependents(ArrayRef<Node> roots, NodeSet &reached) {
  SmallVector<Node> stack;
  auto discover = [&](Node node) {
    if (reached.insert(node))
      stack.push_back(node);
  };
  for (Node root : roots)
    discover(root);
  while (!stack.empty())
    stack.pop_back_val().forEachSuccessor(discover);
}

static NodeSet independentOf(const Graph &graph, ArrayRef<Node> nodes) {
  NodeSet dependents(graph);
  markDependents(nodes, dependents);
  return dependents.complement(graph);
}

Effects::Effects(const Graph &graph) {
  NodeSet awaited(graph);
  for (Node outputs : graph.netOutputs())
    for (Node node : outputs.inControl())
      awaited.insert(node);

  SmallVector<Node> effects;
  SmallVector<Node> impure;
  for (Node node : graph.nodes()) {
    bool isStateless = isPure(node) || (node.is(structuredControl) &&
                                        node.is(Trait::Droppable));
    if (node.is(boundaries) || (isStateless && !node.is(dataflowControl)))
      continue;
    impure.push_back(node);
    if (hasEffect(node) && !node.isPinned() && !awaited.contains(node))
      effects.push_back(node);
  }
  harmless = independentOf(graph, effects);
  inert = independentOf(graph, impure);
}
