#include "espalier/IR/Graph.h"

#include "IR/GraphImpl.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::detail;

Graph::Graph(GraphImpl *impl) : storage(impl) {
  impl->graph = this;
  impl->main = this;
}

Graph::Graph(OpSet opSet) : Graph(new GraphImpl) {
  GraphImpl &impl = GraphImpl::of(*this);
  impl.model = std::make_shared<ModelState>();
  impl.serial = impl.model->nextSerial++;
  impl.opSet = std::make_shared<OpSet>(std::move(opSet));
}

void Graph::Deleter::operator()(GraphStorage *storage) const {
  delete static_cast<GraphImpl *>(storage);
}

StringRef Graph::name() const { return GraphImpl::of(*this).name; }

void Graph::setName(StringRef name) {
  assert(!isFunction() && "callers know a function by its name");
  GraphImpl::of(*this).name = name.str();
  GraphImpl::of(*this).count(&MutationCounts::updates);
}

const OpSet &Graph::opSet() const { return *GraphImpl::of(*this).opSet; }

void Graph::setOpSet(OpSet opSet) {
  GraphImpl &impl = GraphImpl::of(*this);
  bool changed = opSet.version() != impl.opSet->version();
  impl.opSet = std::make_shared<OpSet>(std::move(opSet));
  for (OpInfo &op : impl.ops) {
    OpTraits traits = impl.opSet->traits(op.name);
    changed |= std::exchange(op.traits, traits) != traits;
  }
  if (!changed)
    return;
  impl.count(&MutationCounts::updates);
  for (Node node : nodes())
    impl.noteIfLandmark(node.id());
}

Node Graph::findNode(StringRef name) const {
  const GraphImpl &impl = GraphImpl::of(*this);
  NodeId found = impl.nameIndex.find(uint32_t(hashBytes(name)), [&](NodeId id) {
    return !node(id).isErased() && impl.isNamed(id, name);
  });
  return found ? node(found) : Node();
}

std::string Graph::uniqueName(StringRef hint) {
  GraphImpl &impl = GraphImpl::of(*this);
  if (!findNode(hint))
    return hint.str();
  auto numbered = [&] {
    return hint.str() + '_' + std::to_string(impl.nextNameSuffix);
  };
  std::string name;
  do {
    name = numbered();
    ++impl.nextNameSuffix;
  } while (findNode(name));
  // A pass tends to add many nodes of one kind, and each lookup is a cache
  // miss.
  impl.nameIndex.prefetch(uint32_t(hashBytes(numbered())));
  return name;
}

bool Graph::contains(OpTraits traits) const {
  return llvm::any_of(ops(), [&](const OpInfo &op) {
    return op.numNodes > 0 && op.traits.has(traits);
  });
}

static SmallVector<Node> findLandmarks(const Graph &graph,
                                       function_ref<bool(Node)> wanted) {
  SmallVector<Node> found;
  for (NodeId id : GraphImpl::of(graph).landmarks)
    if (Node node = graph.node(id); !node.isErased() && wanted(node))
      found.push_back(node);
  llvm::sort(found, [](Node a, Node b) { return a.id() < b.id(); });
  return found;
}

SmallVector<Node> Graph::pinnedNodes() const {
  return findLandmarks(*this, [](Node node) { return node.isPinned(); });
}

SmallVector<Node> Graph::nodesWith(OpTraits traits) const {
  auto wanted = [&](Node node) { return node.is(traits); };
  if (llvm::all_of(ops(), [&](const OpInfo &op) {
        return op.numNodes == 0 || !op.traits.has(traits) ||
               op.traits.has(landmarkTraits);
      }))
    return findLandmarks(*this, wanted);
  SmallVector<Node> found;
  llvm::copy_if(nodes(), std::back_inserter(found), wanted);
  return found;
}

Node Graph::addNode(StringRef op, ArrayRef<OutDataAnchor> operands,
                    StringRef name) {
  GraphImpl &impl = GraphImpl::of(*this);
  Node added = node(impl.appendNode(impl.internOp(op), {}));
  if (!name.empty())
    impl.assignName(added.id(), impl.save(uniqueName(name)));
  if (!impl.isTentative(added.id()))
    impl.introduce(added.id());
  for (OutDataAnchor operand : operands)
    added.addInput(operand);
  return added;
}

std::optional<int64_t> Graph::sizeLimit() const {
  return GraphImpl::of(*this).sizeLimit;
}

void Graph::setSizeLimit(int64_t bytes) {
  GraphImpl::of(*this).sizeLimit = bytes;
}

bool Graph::isCut() const { return GraphImpl::of(*this).cut; }

void Graph::setCut(bool cut) {
  GraphImpl &impl = GraphImpl::of(*this);
  if (std::exchange(impl.cut, cut) != cut)
    impl.count(&MutationCounts::updates);
}

ArrayRef<TensorAlias> Graph::aliases() const {
  return GraphImpl::of(*this).aliases;
}

void Graph::addAlias(TensorAlias alias) {
  GraphImpl::of(*this).aliases.push_back(std::move(alias));
  GraphImpl::of(*this).count(&MutationCounts::updates);
}

void Graph::addListener(GraphListener &listener) {
  GraphImpl::of(*this).listeners.push_back(&listener);
}

void Graph::removeListener(GraphListener &listener) {
  auto &listeners = GraphImpl::of(*this).listeners;
  llvm::erase_if(listeners, [&](auto *other) { return other == &listener; });
}

StringRef Graph::source() const { return GraphImpl::of(*this).source; }
