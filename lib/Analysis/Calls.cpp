#include "espalier/Analysis/Calls.h"

#include "espalier/Analysis/Effects.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

Node espalier::resultsOf(const Graph &callee) {
  return callee.netOutputs().front();
}

/// Whether `callee` takes `arguments` values and gives at least `results`.
static bool hasSignature(const Graph *callee, size_t arguments,
                         size_t results) {
  if (!callee || callee->inputs().size() != arguments ||
      callee->netOutputs().size() != 1)
    return false;
  Node outputs = resultsOf(*callee);
  return outputs.numInputs() >= results &&
         !llvm::is_contained(outputs.operands(), OutDataAnchor());
}

std::optional<CallSite> espalier::findCallSite(Node node) {
  if (!node.refinedTraits().has(structuredControl))
    return std::nullopt;
  std::optional<CallSite> site = node.graph().semantics().describeCall(node);
  unsigned numInputs = node.numInputs() - node.numCaptures();
  if (!site || site->callees.empty() || numInputs < site->firstInput)
    return std::nullopt;

  unsigned lanes = numInputs - site->firstInput;
  for (unsigned lane = 0; lane < lanes; ++lane)
    if (!node.operand(site->firstInput + lane))
      return std::nullopt;
  unsigned results = site->kind == CallSite::Kind::Loop
                         ? std::max(lanes, node.numOutputs())
                         : node.numOutputs();
  // A file may give an output to a node that has none, if nothing reads it.
  if (results == 1 && site->kind != CallSite::Kind::Loop && !node.hasUses())
    results = 0;
  for (const Graph *callee : site->callees)
    if (!hasSignature(callee, site->firstArgument + lanes,
                      site->firstResult + results) ||
        resultsOf(*callee).numInputs() !=
            resultsOf(*site->callees.front()).numInputs())
      return std::nullopt;
  if (site->condition && !hasSignature(site->condition, lanes, 1))
    return std::nullopt;
  return site;
}

/// Calls `found` with each name in `value` that may be that of a function.
static void forEachName(const Attribute &value, ArrayRef<Graph *> functions,
                        function_ref<void(StringRef)> found) {
  if (const auto *function = value.getIf<FunctionRef>()) {
    found(function->name);
    for (const NamedAttribute &nested : function->attributes)
      forEachName(nested.value, functions, found);
  } else if (const auto *list = value.getIf<AttributeList>()) {
    for (const Attribute &item : *list)
      forEachName(item, functions, found);
  } else if (const auto *text = value.getIf<std::string>()) {
    found(*text);
  } else if (const auto *opaque = value.getIf<OpaqueValue>()) {
    for (const Graph *candidate : functions)
      if (StringRef(opaque->bytes).contains(candidate->name()))
        found(candidate->name());
  }
}

void CallGraph::scan(Graph &graph) {
  SmallVector<Graph *, 2> runs;
  for (Graph *child : graph.children())
    if (!child->isFunction())
      runs.push_back(child);

  if (!functions.empty()) {
    SmallVector<Graph *> functionOfOp;
    for (const OpInfo &op : graph.ops())
      functionOfOp.push_back(graph.findFunction(op.name));
    for (Node node : graph.nodes()) {
      auto refer = [&](Graph *function) {
        if (!function)
          return;
        vertices[function].references.push_back(node);
        runs.push_back(function);
      };
      refer(functionOfOp[node.opId().index()]);
      if (!isPure(node) && !node.is(dataflowControl | Trait::Implicit))
        for (const NamedAttribute &attribute : node.attrs())
          forEachName(attribute.value, functions,
                      [&](StringRef name) { refer(graph.findFunction(name)); });
    }
  }
  vertices[&graph].runs = std::move(runs);
}

void CallGraph::sortFrom(Graph &root) {
  // Each graph on the path, and how many of the graphs that it runs are done.
  SmallVector<std::pair<Graph *, size_t>> path;
  if (!std::exchange(vertices[&root].opened, true))
    path.emplace_back(&root, 0);
  while (!path.empty()) {
    Graph *graph = path.back().first;
    Vertex &vertex = vertices[graph];
    if (size_t next = path.back().second++; next < vertex.runs.size()) {
      if (!std::exchange(vertices[vertex.runs[next]].opened, true))
        path.emplace_back(vertex.runs[next], 0);
      continue;
    }
    vertex.mayRecurse = llvm::any_of(vertex.runs, [&](const Graph *callee) {
      return !vertices[callee].closed || vertices[callee].mayRecurse;
    });
    vertex.closed = true;
    live.push_back(graph);
    path.pop_back();
  }
}

CallGraph::CallGraph(Graph &mainGraph) : functions(mainGraph.functions()) {
  for (Graph *graph : mainGraph.allGraphs())
    scan(*graph);
  sortFrom(mainGraph);
  for (Graph *function : functions)
    if (function->isExported())
      sortFrom(*function);
}

ArrayRef<Node> CallGraph::referencesTo(const Graph &function) const {
  auto vertex = vertices.find(&function);
  if (vertex == vertices.end())
    return {};
  return vertex->second.references;
}

bool CallGraph::isPrivateTo(const Graph &callee, ArrayRef<Node> sites) const {
  return !callee.isFunction() ||
         (!callee.isExported() && referencesTo(callee) == sites);
}

bool CallGraph::mayRecurse(const Graph &function) const {
  auto vertex = vertices.find(&function);
  return vertex == vertices.end() || !vertex->second.closed ||
         vertex->second.mayRecurse;
}
