/// \file
/// Loading is bound by cache misses in the name table. So names are resolved
/// in batches: each is hashed and prefetched when it arrives, and looked up a
/// little later, while the nodes that it most likely names are still in cache.

#include "espalier/IR/GraphLoader.h"

#include "IR/GraphImpl.h"
#include "Support/Format.h"

#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::detail;

namespace {

/// An input that is known by its producer's name.
struct Reference {
  static constexpr uint32_t controlPort = UINT32_MAX;

  StringRef producer() const { return {name, nameSize}; }
  bool isControl() const { return port == controlPort; }

  const char *name;
  uint32_t nameSize;
  uint32_t hash;
  uint32_t port;
  /// A SlotId or a ControlId.
  uint32_t edge;
};

struct Definition {
  NodeId node;
  uint32_t hash;
};

} // namespace

struct GraphLoader::State {
  static constexpr size_t batchSize = 64;

  explicit State(GraphImpl &impl) : impl(impl) {}

  NodeId newest() const { return NodeId(impl.nodes.size() - 1); }

  uint32_t hashAndPrefetch(StringRef name) const {
    auto hash = uint32_t(hashBytes(name));
    impl.nameIndex.prefetch(hash);
    return hash;
  }

  void refer(StringRef name, uint32_t port, uint32_t edge) {
    references.push_back({name.data(), uint32_t(name.size()),
                          hashAndPrefetch(name), port, edge});
    flushIfFull();
  }

  void flushIfFull() {
    if (definitions.size() + references.size() >= batchSize)
      flush();
  }

  void flush();
  void define(Definition definition);
  bool resolve(const Reference &reference);
  bool providePort(NodeId producer, const Reference &reference);
  std::string describeReader(const Reference &reference) const;
  void complain(function_ref<std::string()> message);

  GraphImpl &impl;
  SmallVector<Definition, batchSize> definitions;
  SmallVector<Reference, batchSize> references;
  /// Those that named no node at the time.
  DenseArray<Id<Reference>, Reference> forwardReferences;
  SmallVector<std::string, 0> problems;
  size_t numProblems = 0;
};

void GraphLoader::State::complain(function_ref<std::string()> message) {
  constexpr size_t mostListed = 10;
  if (numProblems++ < mostListed)
    problems.push_back(message());
}

std::string
GraphLoader::State::describeReader(const Reference &reference) const {
  return describe(impl.handle(
      reference.isControl() ? impl.controls[ControlId(reference.edge)].to
                            : impl.slots[SlotId(reference.edge)].consumer));
}

void GraphLoader::State::define(Definition definition) {
  StringRef name = impl.nameOf(definition.node);
  if (!impl.nameIndex.insert(definition.hash, definition.node,
                             [&](NodeId id) { return impl.isNamed(id, name); }))
    return;
  if (impl.opSet->semantics().namesValues())
    impl.assignName(definition.node, {});
  else
    complain([&] { return "two nodes are named " + quote(name); });
}

/// Counts the outputs from `count` up to `port`, which no file names.
static bool allowPort(GraphImpl &impl, uint32_t count, uint32_t port) {
  constexpr size_t mostImplied = size_t(8) * GraphLoader::maxOutputs;
  size_t implied = impl.model->impliedPorts + (port - count);
  if (port >= GraphLoader::maxOutputs || implied >= mostImplied)
    return false;
  impl.model->impliedPorts = implied;
  return true;
}

bool GraphLoader::State::providePort(NodeId producer,
                                     const Reference &reference) {
  uint32_t count = impl.nodes[producer].numPorts;
  bool fixed = impl.nodes[producer].flags.has(NodeFlag::FixedPorts);
  if (!fixed && allowPort(impl, count, reference.port)) {
    impl.growPorts(producer, reference.port + 1);
    return true;
  }
  complain([&] {
    return formatText("{} reads output {} of {}, which {}",
                      describeReader(reference), reference.port,
                      describe(impl.handle(producer)),
                      fixed ? "has " + counted(count, "output")
                            : "is past the limit on outputs");
  });
  return false;
}

/// Returns whether the producer exists.
bool GraphLoader::State::resolve(const Reference &reference) {
  NodeId producer = impl.nameIndex.find(reference.hash, [&](NodeId id) {
    return impl.isNamed(id, reference.producer());
  });
  if (!producer)
    return false;

  if (reference.isControl()) {
    ControlId edge(reference.edge);
    if (impl.findControl(producer, impl.controls[edge].to))
      impl.removeControl(edge);
    else
      impl.closeControl(edge, producer);
  } else if (reference.port < impl.nodes[producer].numPorts ||
             providePort(producer, reference)) {
    impl.link(SlotId(reference.edge), producer,
              impl.nodes[producer].firstPort + reference.port);
  }
  return true;
}

void GraphLoader::State::flush() {
  for (Definition definition : definitions)
    define(definition);
  for (const Reference &reference : references)
    if (!resolve(reference))
      forwardReferences.push(reference);
  definitions.clear();
  references.clear();
}

GraphLoader::GraphLoader(Graph &graph, StringRef source,
                         std::shared_ptr<const SourceDecoder> decoder)
    : state(std::make_unique<State>(GraphImpl::of(graph))) {
  assert(graph.nodeIdLimit() == 0 && "the graph is not empty");
  state->impl.source = source;
  if (decoder)
    state->impl.model->decoder = std::move(decoder);
}

GraphLoader::~GraphLoader() = default;

void GraphLoader::retain(Graph &graph, std::shared_ptr<const void> memory) {
  GraphImpl::of(graph).model->retained.push_back(std::move(memory));
}

StringRef GraphLoader::save(StringRef text) {
  return text.copy(state->impl.model->loadedText);
}

void GraphLoader::expectNodes(size_t count) {
  state->impl.nameIndex.reserve(uint32_t(count));
}

Node GraphLoader::addNode(StringRef name, StringRef op, StringRef source,
                          uint8_t sourceKind) {
  state->flushIfFull();
  GraphImpl &impl = state->impl;
  NodeId id = impl.appendNode(impl.internOp(op),
                              {name.data(), source.data(),
                               uint32_t(name.size()), uint32_t(source.size())});
  impl.nodes[id].sourceKind = sourceKind;
  if (!name.empty())
    state->definitions.push_back({id, state->hashAndPrefetch(name)});
  else if (!impl.opSet->semantics().namesValues())
    state->complain([&] {
      return formatText("node {} ({}) has no name", id.index() + 1, quote(op));
    });
  return impl.handle(id);
}

void GraphLoader::addInput(StringRef producer, unsigned port) {
  state->refer(producer, std::min(port, Reference::controlPort - 1),
               state->impl.appendSlot(state->newest()).index());
}

void GraphLoader::addControlInput(StringRef producer) {
  state->refer(producer, Reference::controlPort,
               state->impl.openControl(state->newest()).index());
}

void GraphLoader::addInput(OutDataAnchor value) {
  SlotId slot = state->impl.appendSlot(state->newest());
  if (value)
    state->impl.link(slot, value.node().id(), GraphImpl::idOf(value));
}

void GraphLoader::bindCapture(Node inner) {
  GraphImpl::of(inner).extra(inner.id()).captureIndex =
      state->impl.extra(state->newest()).numCaptures++;
}

void GraphLoader::fixNumOutputs(Node node, unsigned count) {
  GraphImpl &impl = state->impl;
  if (count > node.numOutputs())
    impl.growPorts(node.id(), count);
  for (unsigned index = count; index < node.numOutputs(); ++index)
    if (node.output(index).hasUses()) {
      state->complain([&] {
        return formatText("output {} of {} is read, but it has {}", index,
                          describe(node), counted(count, "output"));
      });
      return;
    }
  impl.nodes[node.id()].numPorts = count;
  impl.nodes[node.id()].flags.add(NodeFlag::FixedPorts);
}

bool GraphLoader::provideOutput(Node node, unsigned port) {
  if (port < node.numOutputs())
    return true;
  if (!allowPort(GraphImpl::of(node), node.numOutputs(), port))
    return false;
  node.setNumOutputs(port + 1);
  return true;
}

void GraphLoader::describeValue(OutDataAnchor value, StringRef name,
                                StringRef source) {
  state->impl.portTexts.getOrCreate(GraphImpl::idOf(value)) = {name, source};
}

void GraphLoader::markStale(Node node, StaleParts parts) {
  state->impl.nodes[node.id()].stale.add(parts);
  state->impl.alwaysStale.emplace_back(node.id(), parts);
}

Error GraphLoader::finish() {
  state->flush();
  constexpr size_t lookAhead = 16;
  ArrayRef<Reference> pending(state->forwardReferences.begin(),
                              state->forwardReferences.end());
  for (size_t index = 0; index < pending.size(); ++index) {
    if (index + lookAhead < pending.size())
      state->impl.nameIndex.prefetch(pending[index + lookAhead].hash);
    if (!state->resolve(pending[index]))
      state->complain([&] {
        return formatText("{} has the input {}, but no node has that name",
                          state->describeReader(pending[index]),
                          quote(pending[index].producer()));
      });
  }
  state->forwardReferences = {};

  if (state->problems.empty())
    return Error::success();
  if (size_t unlisted = state->numProblems - state->problems.size())
    state->problems.push_back("and " + counted(unlisted, "more problem"));
  return makeError(llvm::join(state->problems, "\n"));
}

void GraphLoader::markPristine(Graph &top) {
  for (Graph *graph : top.allGraphs()) {
    GraphImpl &impl = GraphImpl::of(*graph);
    impl.retired = {};
    if (!std::exchange(impl.mutations, {}).any())
      continue;
    for (NodeRecord &record : impl.nodes)
      record.stale = {};
    for (auto [id, parts] : impl.alwaysStale)
      impl.nodes[id].stale.add(parts);
  }
}
