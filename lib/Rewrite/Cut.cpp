#include "espalier/Rewrite/Cut.h"

#include "Support/Format.h"

#include "espalier/Analysis/Frames.h"
#include "espalier/Analysis/Reachability.h"
#include "espalier/Analysis/Shapes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace espalier;

namespace {

class Cut {
public:
  Cut(Graph &graph, ResolvedInterface interface, bool choosesOutputs,
      const WarningHandler &note)
      : graph(graph), semantics(graph.semantics()),
        interface(std::move(interface)), choosesOutputs(choosesOutputs),
        note(note), needed(graph) {}

  Error check();
  void apply();

private:
  void findNeededNodes();
  void checkRoles();
  void inferTypes();
  void checkTypes();
  TensorType typeOf(const NamedTensor &tensor) const;
  void checkFrames();
  bool isFed(Node node, unsigned port) const {
    return fed.contains({node.id(), port});
  }

  void replaceOutputs();
  Node feed(const NamedTensor &tensor);
  Node createInput(const NamedTensor &tensor);
  bool takesProducersName(const NamedTensor &tensor) const;

  Graph &graph;
  const OpSemantics &semantics;
  ResolvedInterface interface;
  bool choosesOutputs;
  const WarningHandler &note;

  std::set<std::pair<NodeId, unsigned>> fed;
  /// For the tensors of which the model records too little.
  std::map<std::pair<NodeId, unsigned>, TensorType> inferred;
  /// What the outputs will depend on once the feeds are in place.
  NodeSet needed;
  std::vector<std::string> problems;
};

} // namespace

/// Also for an output that the file does not mention.
static TensorType recordedType(const NamedTensor &tensor) {
  OutDataAnchor value = tensor.node.output(tensor.port);
  if (tensor.port < tensor.node.numOutputs())
    return value.type();
  return tensor.node.graph().semantics().inferType(value);
}

/// What the user gave, completed by what is inferred or recorded.
TensorType Cut::typeOf(const NamedTensor &tensor) const {
  auto found = inferred.find({tensor.node.id(), tensor.port});
  TensorType type =
      found == inferred.end() ? recordedType(tensor) : found->second;
  if (tensor.type && tensor.type->element != ElementType::Unknown)
    type.element = tensor.type->element;
  if (tensor.type && tensor.type->shape.hasRank())
    type.shape = tensor.type->shape;
  return type;
}

/// An input without a default is fed as it is.
static bool isPlainInput(Node node) {
  return node.is(Trait::Input) && !node.operand(0);
}

static OutDataAnchor materialize(const NamedTensor &tensor) {
  tensor.node.setNumOutputs(
      std::max(tensor.node.numOutputs(), tensor.port + 1));
  return tensor.node.output(tensor.port);
}

void Cut::findNeededNodes() {
  SmallVector<Node> roots(interface.targets.begin(), interface.targets.end());
  for (const NamedTensor &fetch : interface.fetches)
    if (!isFed(fetch.node, fetch.port))
      roots.push_back(fetch.node);
  if (!choosesOutputs)
    roots = graph.netOutputs();
  // Without any outputs, everything but the feeds' own producers may be wanted.
  if (!choosesOutputs && roots.empty())
    for (Node node : graph.nodes())
      if (!node.hasUses() && node.outControl().empty() && !isFed(node, 0))
        roots.push_back(node);

  walkBackwards(
      roots, needed, [](Node) { return true; },
      [&](OutDataAnchor value) { return !isFed(value.node(), value.index()); });
}

/// A cut rebuilds the NetOutputs, so it cannot also depend on one.
void Cut::checkRoles() {
  auto check = [&](StringRef role, Node node) {
    if (node.is(Trait::NetOutput))
      problems.push_back(
          formatText("{}: {} only gathers the outputs; name what it reads",
                     role, describe(node)));
  };
  for (const NamedTensor &tensor : interface.feeds)
    check("feed", tensor.node);
  for (const NamedTensor &tensor : interface.fetches)
    check("fetch", tensor.node);
  for (Node target : interface.targets)
    check("target", target);
}

void Cut::inferTypes() {
  auto complete = [&](ArrayRef<NamedTensor> tensors, bool allAreFed) {
    Shapes shapes;
    for (const NamedTensor &tensor : interface.feeds)
      if (tensor.type || allAreFed)
        shapes.assumeFed({tensor.node, tensor.port}, typeOf(tensor));
    for (const NamedTensor &tensor : tensors)
      if (TensorType type = typeOf(tensor);
          type.element == ElementType::Unknown || !type.shape.hasRank())
        if (type = shapes.typeOf({tensor.node, tensor.port});
            type != recordedType(tensor))
          inferred.try_emplace({tensor.node.id(), tensor.port}, type);
  };
  complete(interface.feeds, false);
  // A model that declares no outputs has no place for their types either.
  if (!graph.netOutputs().empty())
    complete(interface.fetches, true);
}

void Cut::checkTypes() {
  auto complain = [&](StringRef role, const NamedTensor &tensor,
                      const TensorType &type) {
    bool typed = type.element != ElementType::Unknown;
    problems.push_back(formatText(
        "{}: the {} of {} is not known; give it as in --{} {}", role,
        typed ? "shape" : "type", quote(tensor.name), role,
        quote(formatText("{}={}[batch,128]", tensor.name,
                         typed ? toString(type.element) : "float32"))));
  };

  for (const NamedTensor &tensor : interface.feeds)
    if (TensorType type = typeOf(tensor);
        (tensor.type || !isPlainInput(tensor.node)) &&
        !semantics.canDeclareInput(type))
      complain("feed", tensor, type);
  for (const NamedTensor &tensor : interface.fetches)
    if (TensorType type = typeOf(tensor);
        !isFed(tensor.node, tensor.port) &&
        !semantics.canDeclareOutput(tensor.node.output(tensor.port), type))
      complain("fetch", tensor, type);
}

/// An input lives at the top level, so it cannot stand for a value of a loop
/// that still runs.
void Cut::checkFrames() {
  AnalysisManager analyses;
  Expected<const FrameAnalysis &> frames = analyses.get<FrameAnalysis>(graph);
  // Cutting may be the very way to get rid of malformed frames.
  if (!frames)
    return llvm::consumeError(frames.takeError());

  std::set<FrameId> running;
  for (Node border : graph.nodesWith({Trait::Enter, Trait::Exit}))
    if (needed.contains(border))
      running.insert(frames->frameOf(border));
  for (const NamedTensor &tensor : interface.feeds)
    if (FrameId frame = frames->frameAfter(tensor.node);
        running.contains(frame))
      problems.push_back(formatText(
          "feed: {} is inside {}, a loop that the outputs still need; feed a "
          "tensor before or after the loop",
          quote(tensor.name), frames->describe(frame)));
}

Error Cut::check() {
  for (const NamedTensor &tensor : interface.feeds)
    fed.emplace(tensor.node.id(), tensor.port);
  checkRoles();
  inferTypes();
  checkTypes();
  if (!fed.empty()) {
    findNeededNodes();
    checkFrames();
  }
  return problems.empty() ? Error::success()
                          : makeError(llvm::join(problems, "\n"));
}

void Cut::replaceOutputs() {
  for (Node node : graph.pinnedNodes()) {
    node.unpin(Pin::Fetch);
    // A signature may feed any tensor, and that ends with the signature.
    if (!node.is(Trait::Input) && !node.pins().has(Pin::Root))
      node.unpin(Pin::Feed);
  }

  // Reusing a NetOutput keeps what a format records on it.
  SmallVector<Node> old = graph.netOutputs();
  Node outputs = old.empty() ? graph.addNode(structural::netOutput) : old[0];
  for (Node extra : old)
    if (extra != outputs)
      extra.erase();
  outputs.inControl().clear();
  while (unsigned count = outputs.numInputs())
    outputs.removeInput(count - 1);

  for (const NamedTensor &fetch : interface.fetches) {
    OutDataAnchor value = materialize(fetch);
    if (fetch.type || inferred.count({fetch.node.id(), fetch.port}))
      value.setType(typeOf(fetch));
    outputs.addInput(value);
    fetch.node.pin(Pin::Fetch);
  }
  for (Node target : interface.targets) {
    outputs.inControl().add(target);
    target.pin(Pin::Fetch);
  }
  graph.setCut(true);
}

bool Cut::takesProducersName(const NamedTensor &tensor) const {
  return !semantics.namesValues() && tensor.port == 0 &&
         !needed.contains(tensor.node) && !tensor.node.pins().has(Pin::Root);
}

Node Cut::createInput(const NamedTensor &tensor) {
  TensorType type = typeOf(tensor);
  OutDataAnchor value = materialize(tensor);
  if (semantics.namesValues()) {
    StringRef name = value.name();
    value.setName({});
    Node input = semantics.createInput(graph, type, name);
    input.output().setName(name);
    return input;
  }
  if (takesProducersName(tensor))
    return semantics.createInput(graph, type, {});

  std::string name = formatText("{}_{}", tensor.node.name(), tensor.port);
  if (graph.findNode(name))
    name += "_fed";
  Node input = semantics.createInput(graph, type, name);
  if (note)
    note(formatText("the feed {} is now the input {}", quote(tensor.name),
                    quote(input.name())));
  return input;
}

static bool isOutput(Node node) {
  bool found = false;
  node.forEachSuccessor([&](Node next) { found |= next.is(Trait::NetOutput); });
  return found;
}

/// Returns the input that stands for `tensor` from now on.
Node Cut::feed(const NamedTensor &tensor) {
  Node producer = tensor.node;
  if (isPlainInput(producer)) {
    if (tensor.type)
      semantics.setInputType(producer, typeOf(tensor));
    return producer;
  }

  Node input = createInput(tensor);
  for (InDataAnchor use : producer.output(tensor.port).uses())
    use.connect(input);
  producer.unpin(Pin::Feed);
  if (!isOutput(producer))
    producer.unpin(Pin::Fetch);
  return input;
}

void Cut::apply() {
  if (choosesOutputs)
    replaceOutputs();
  SmallVector<Node> inputs;
  for (const NamedTensor &tensor : interface.feeds)
    inputs.push_back(feed(tensor));

  // Only now, since the other outputs' inputs are named after the producer too.
  for (auto [tensor, input] : llvm::zip(interface.feeds, inputs)) {
    if (input != tensor.node && takesProducersName(tensor)) {
      StringRef name = tensor.node.name();
      tensor.node.setName(graph.uniqueName((name + "_unfed").str()));
      input.setName(name);
    }
    input.pin(Pin::Feed);
    if (!isPlainInput(tensor.node) && isOutput(input))
      input.pin(Pin::Fetch);
  }
}

Error espalier::applyInterface(Graph &graph, const Interface &interface,
                               const WarningHandler &note) {
  Expected<ResolvedInterface> resolved = resolve(graph, interface);
  if (!resolved)
    return resolved.takeError();
  Cut cut(graph, std::move(*resolved), interface.choosesOutputs(), note);
  if (Error error = cut.check())
    return error;
  cut.apply();
  return Error::success();
}
