/// \file
/// Copies of graphs and nodes.

#include "IR/GraphImpl.h"

using namespace espalier;
using namespace espalier::detail;

void GraphImpl::copyFrom(const GraphImpl &original) {
  std::vector<std::pair<GraphImpl *, const GraphImpl *>> pending = {
      {this, &original}};
  while (!pending.empty()) {
    auto [copy, from] = pending.back();
    pending.pop_back();

    Graph *self = copy->graph;
    static_cast<GraphContents &>(*copy) = *from;
    copy->graph = self;

    for (const Graph *child : from->graph->children()) {
      NodeId holder = of(*child).owner;
      auto &siblings = holder ? copy->bodies[holder] : copy->functions;
      Graph *added = siblings.emplace_back(copy->makeChild(holder)).get();
      if (!holder)
        copy->functionsByName[child->name().str()] = added;
      pending.emplace_back(&of(*added), &of(*child));
    }
  }
}

std::unique_ptr<Graph> Graph::clone() const {
  const GraphImpl &original = GraphImpl::of(*this);
  auto copy = std::make_unique<Graph>(opSet());
  GraphImpl &impl = GraphImpl::of(*copy);
  impl.model->decoder = original.model->decoder;
  impl.model->retained.push_back(original.model);
  impl.copyFrom(original);
  return copy;
}

Node Graph::addCopyOf(Node original, StringRef name) {
  GraphImpl &impl = GraphImpl::of(*this);
  const GraphImpl &from = GraphImpl::of(original);
  assert(impl.model == from.model && "the node is of another model");

  // These come first, since this graph may be one of them.
  std::vector<std::unique_ptr<Graph>> bodies;
  for (Graph *body : original.bodies())
    GraphImpl::of(*bodies.emplace_back(impl.makeChild(impl.nodes.nextId())))
        .copyFrom(GraphImpl::of(*body));

  Node copy = addNode(original.op(), {}, name.empty() ? original.name() : name);
  NodeId id = copy.id();
  impl.texts[id].source = original.source().data();
  impl.texts[id].sourceSize = uint32_t(original.source().size());
  impl.nodes[id].sourceKind = original.sourceKind();
  impl.nodes[id].stale = original.staleParts() |
                         StaleParts{Stale::Name, Stale::Inputs, Stale::Outputs};

  for (unsigned index = 0; index < original.numInputs(); ++index)
    impl.appendSlot(id);
  copy.setNumOutputs(original.numOutputs());
  for (OutDataAnchor value : original.outputs())
    if (!value.name().empty() || !value.source().empty())
      impl.portTexts.getOrCreate(GraphImpl::idOf(copy.output(value.index()))) =
          PortText{impl.save(value.name()), value.source()};

  if (const NodeExtra *edits = from.findExtra(original.id())) {
    NodeExtra extra = *edits;
    if (extra.device)
      extra.device = impl.save(*extra.device);
    impl.extra(id) = std::move(extra);
  }
  if (!bodies.empty()) {
    impl.bodies[id] = std::move(bodies);
    impl.nodes[id].flags.add(NodeFlag::HasBodies);
    impl.reportUpdate(id, Stale::Attributes);
  }
  return copy;
}
