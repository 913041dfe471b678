/// \file
/// Bodies, captures and functions. Nothing here recurses, since graphs may be
/// nested to any depth.

#include "IR/GraphImpl.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::detail;

Graph::~Graph() {
  std::vector<Graph *> graphs = allGraphs();
  for (Graph *graph : llvm::reverse(graphs)) {
    GraphImpl::of(*graph).bodies.clear();
    GraphImpl::of(*graph).functions.clear();
  }
}

std::unique_ptr<Graph> GraphImpl::makeChild(NodeId childOwner) {
  std::unique_ptr<Graph> child(new Graph(new GraphImpl));
  GraphImpl &impl = of(*child);
  impl.model = model;
  impl.serial = model->nextSerial++;
  impl.opSet = opSet;
  impl.parent = graph;
  impl.main = main;
  impl.owner = childOwner;
  return child;
}

void GraphImpl::retire(const Graph &child) {
  retired += child.allMutations();
  for (const Graph *inner : child.allGraphs()) {
    retired.nodesErased += inner->numNodes();
    if (MutationCounts *all = of(*main).tally)
      all->nodesErased += inner->numNodes();
  }
}

void GraphImpl::dropBodies(NodeId id) {
  auto entry = bodies.find(id);
  for (const std::unique_ptr<Graph> &body : entry->second)
    retire(*body);
  bodies.erase(entry);
}

Graph *Graph::parent() const { return GraphImpl::of(*this).parent; }
Graph &Graph::mainGraph() { return *GraphImpl::of(*this).main; }
StringRef Graph::role() const { return GraphImpl::of(*this).role; }
uint64_t Graph::serial() const { return GraphImpl::of(*this).serial; }

Node Graph::owner() const {
  const GraphImpl &impl = GraphImpl::of(*this);
  return impl.owner ? impl.parent->node(impl.owner) : Node();
}

std::vector<Graph *> Graph::children() const {
  const GraphImpl &impl = GraphImpl::of(*this);
  std::vector<Graph *> found;
  for (const auto &entry : impl.bodies)
    for (const std::unique_ptr<Graph> &body : entry.second)
      found.push_back(body.get());
  for (const std::unique_ptr<Graph> &function : impl.functions)
    found.push_back(function.get());
  return found;
}

template <typename GraphT>
static std::vector<GraphT *> breadthFirst(GraphT *top) {
  std::vector<GraphT *> graphs = {top};
  for (size_t next = 0; next < graphs.size(); ++next)
    llvm::append_range(graphs, graphs[next]->children());
  return graphs;
}

std::vector<Graph *> Graph::allGraphs() { return breadthFirst(this); }
std::vector<const Graph *> Graph::allGraphs() const {
  return breadthFirst(this);
}

MutationCounts Graph::allMutations() const {
  MutationCounts counts;
  for (const Graph *graph : allGraphs()) {
    counts += graph->mutations();
    counts += GraphImpl::of(*graph).retired;
  }
  return counts;
}

SmallVector<Graph *, 2> Node::bodies() const {
  SmallVector<Graph *, 2> found;
  if (hasBodies())
    for (const auto &body : GraphImpl::of(*this).bodies.at(id()))
      found.push_back(body.get());
  return found;
}

Graph &Node::addBody(StringRef role) const {
  GraphImpl &impl = GraphImpl::of(*this);
  Graph &body = *impl.bodies[id()].emplace_back(impl.makeChild(id()));
  GraphImpl::of(body).role = role.str();
  impl.nodes[id()].flags.add(NodeFlag::HasBodies);
  impl.reportUpdate(id(), Stale::Attributes);
  return body;
}

unsigned Node::numCaptures() const {
  const NodeExtra *extra = GraphImpl::of(*this).findExtra(id());
  return extra ? extra->numCaptures : 0;
}

Node Graph::capture(OutDataAnchor outer, StringRef name) {
  Node holder = owner();
  assert(holder && "only a body captures");
  GraphImpl &outside = GraphImpl::of(holder);
  outside.appendSlot(holder.id());
  uint32_t index = outside.extra(holder.id()).numCaptures++;
  holder.input(holder.numInputs() - 1).connect(outer);

  Node inner = addNode(structural::capture, {}, name);
  GraphImpl::of(*this).extra(inner.id()).captureIndex = index;
  return inner;
}

InDataAnchor Node::capturedInput() const {
  Node holder = graph().owner();
  const NodeExtra *extra = GraphImpl::of(*this).findExtra(id());
  if (!is(Trait::Capture) || !holder || !extra ||
      extra->captureIndex >= holder.numCaptures())
    return {};
  return holder.input(holder.numInputs() - holder.numCaptures() +
                      extra->captureIndex);
}

void Node::trimCaptures() const {
  unsigned count = numCaptures();
  if (count == 0)
    return;
  unsigned first = numInputs() - count;
  SmallVector<SmallVector<Node, 1>> readers(count);
  for (Graph *body : bodies())
    for (Node capture : body->captures())
      if (InDataAnchor slot = capture.capturedInput())
        readers[slot.index() - first].push_back(capture);

  GraphImpl &impl = GraphImpl::of(*this);
  SlotId firstSlot = record().firstSlot + first;
  unsigned kept = 0;
  for (unsigned index = 0; index < count; ++index) {
    if (readers[index].empty()) {
      input(first + index).disconnect();
      continue;
    }
    if (kept != index)
      impl.moveEdge(firstSlot + index, firstSlot + kept);
    for (Node reader : readers[index])
      GraphImpl::of(reader).extra(reader.id()).captureIndex = kept;
    ++kept;
  }
  impl.nodes[id()].numSlots = first + kept;
  impl.extra(id()).numCaptures = kept;
}

std::vector<Graph *> Graph::functions() const {
  std::vector<Graph *> found;
  for (const auto &function : GraphImpl::of(*this).functions)
    found.push_back(function.get());
  return found;
}

Graph *Graph::findFunction(StringRef name) const {
  const auto &byName =
      GraphImpl::of(*GraphImpl::of(*this).main).functionsByName;
  auto found = byName.find(std::string_view(name));
  return found == byName.end() ? nullptr : found->second;
}

Graph *Graph::addFunction(StringRef name) {
  assert(isMain() && "functions belong to the main graph");
  if (findFunction(name))
    return nullptr;
  GraphImpl &impl = GraphImpl::of(*this);
  Graph *function = impl.functions.emplace_back(impl.makeChild({})).get();
  GraphImpl::of(*function).name = name.str();
  impl.functionsByName[name.str()] = function;
  impl.count(&MutationCounts::updates);
  return function;
}

void Graph::eraseFunctions(function_ref<bool(const Graph &)> shouldErase) {
  GraphImpl &impl = GraphImpl::of(*this);
  llvm::erase_if(impl.functions, [&](const std::unique_ptr<Graph> &function) {
    if (!shouldErase(*function))
      return false;
    impl.retire(*function);
    impl.functionsByName.erase(function->name().str());
    impl.count(&MutationCounts::updates);
    return true;
  });
}

bool Graph::isExported() const { return GraphImpl::of(*this).exported; }

void Graph::setExported(bool exported) {
  GraphImpl &impl = GraphImpl::of(*this);
  if (std::exchange(impl.exported, exported) != exported)
    impl.count(&MutationCounts::updates);
}

std::string espalier::describe(const Graph &graph) {
  if (graph.isMain())
    return "the main graph";
  if (graph.isFunction())
    return "function " + quote(graph.name());
  return formatText("body {} of {}",
                    quote(graph.role().empty() ? graph.name() : graph.role()),
                    describe(graph.owner()));
}
