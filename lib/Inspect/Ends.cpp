#include "espalier/Inspect/Ends.h"

#include "Inspect/Types.h"
#include "Inspect/Walks.h"
#include "Support/Compat.h"

#include "espalier/Analysis/Reachability.h"
#include "espalier/IR/Interface.h"

#include "llvm/ADT/StringSwitch.h"

using namespace espalier;
using namespace espalier::inspect;

StringRef espalier::toString(Purpose purpose) {
  static constexpr std::array names = {"predictions", "losses",    "training",
                                       "gradients",   "summaries", "saving",
                                       "checks",      "variables", "others"};
  return names[size_t(purpose)];
}

/// The purpose that an op gives to all that comes after it.
static std::optional<Purpose> purposeOfOp(StringRef op) {
  if (op.contains("Apply"))
    return Purpose::Training;
  if (op.contains("Summary"))
    return Purpose::Summaries;
  if (endsWith(op, "Grad") || op.contains("GradV") ||
      op.contains("BackpropFilter"))
    return Purpose::Gradients;
  return llvm::StringSwitch<std::optional<Purpose>>(op)
      .Cases("Save", "SaveV2", "SaveSlices", "MergeV2Checkpoints",
             Purpose::Saving)
      .Cases("Restore", "RestoreV2", "RestoreSlice", Purpose::Saving)
      .Default(std::nullopt);
}

/// "gradients/", "train/gradients_1/" or "gradient_tape/".
static bool isInGradientScope(std::string_view name) {
  size_t at = name.find("gradient");
  if (at == std::string_view::npos || (at != 0 && name[at - 1] != '/'))
    return false;
  StringRef rest = name.substr(at);
  return (startsWith(rest, "gradients") || startsWith(rest, "gradient_tape")) &&
         rest.contains('/');
}

namespace {

class EndClassifier {
public:
  explicit EndClassifier(const Graph &graph);

  Purpose purposeOf(Node end) const;

  /// What the last layers hand to a loss.
  std::vector<Node> findReadPredictions() const;

private:
  void markMachinery();
  void markLayers();
  bool isForward(Node node) const;
  Node followActivations(Node node) const;

  const Graph &graph;
  /// What comes after the ops of each purpose. An earlier entry prevails.
  std::vector<std::pair<Purpose, NodeSet>> machinery;
  SmallVector<Node> inputs;
  NodeSet readsInputs;
  /// The nodes that apply a variable to what comes from the inputs.
  std::vector<Node> layers;
  NodeSet readsLabels;
};

} // namespace

EndClassifier::EndClassifier(const Graph &graph)
    : graph(graph), inputs(requiredInputs(graph)),
      readsInputs(descendants(graph, inputs, Along::Data)) {
  markMachinery();
  markLayers();
}

void EndClassifier::markMachinery() {
  for (Purpose purpose : {Purpose::Saving, Purpose::Summaries,
                          Purpose::Training, Purpose::Gradients}) {
    std::vector<Node> seeds = OpFilter(graph, [&](const OpInfo &op) {
                                return purposeOfOp(op.name) == purpose;
                              }).nodes();
    if (purpose == Purpose::Gradients)
      llvm::copy_if(graph.nodes(), std::back_inserter(seeds),
                    [](Node node) { return isInGradientScope(node.name()); });
    if (!seeds.empty())
      machinery.emplace_back(purpose,
                             descendants(graph, seeds, Along::AllEdges));
  }
}

/// Whether `node` is part of the model proper, or of its loss.
bool EndClassifier::isForward(Node node) const {
  return readsInputs.contains(node) &&
         llvm::none_of(machinery, [&](const auto &entry) {
           return entry.second.contains(node);
         });
}

void EndClassifier::markLayers() {
  NodeSet weights =
      descendants(graph, findVariables(graph), Along::Data, [](Node node) {
        return node.is({Trait::Forwarding, Trait::Enter}) ||
               node.op() == "ReadVariableOp";
      });
  weights.forEach(graph, [&](Node weight) {
    forEachReader(weight, [&](Node reader) {
      if (reader.is({Trait::Pure, Trait::Droppable}) && isForward(reader))
        layers.push_back(reader);
    });
  });
  if (layers.empty())
    return;

  NodeSet feedsLayers(graph);
  markDependencies(layers, feedsLayers);
  SmallVector<Node> labels;
  llvm::copy_if(inputs, std::back_inserter(labels),
                [&](Node input) { return !feedsLayers.contains(input); });
  readsLabels = descendants(graph, labels, Along::Data);
}

Purpose EndClassifier::purposeOf(Node end) const {
  for (const auto &[purpose, nodes] : machinery)
    if (nodes.contains(end))
      return purpose;
  if (end.is(Trait::Debug) && end.numOutputs() == 0)
    return Purpose::Checks;
  StringRef op = end.op();
  if (end.is({Trait::NoOp, Trait::MutatesInput}) || op.contains("Variable") ||
      startsWith(op, "Var"))
    return Purpose::State;
  if (end.numOutputs() == 0 || end.is(Trait::Constant) ||
      (!inputs.empty() && !readsInputs.contains(end)))
    return Purpose::Other;
  return readsLabels.contains(end) ? Purpose::Loss : Purpose::Prediction;
}

Node EndClassifier::followActivations(Node node) const {
  while (true) {
    SmallVector<Node> readers;
    forEachReader(node, [&](Node reader) {
      if (isForward(reader))
        readers.push_back(reader);
    });
    if (readers.size() != 1 || readers.front().numInputs() != 1 ||
        !llvm::is_contained(
            std::array<StringRef, 4>{"Relu", "Sigmoid", "Softmax", "Tanh"},
            readers.front().op()))
      return node;
    node = readers.front();
  }
}

std::vector<Node> EndClassifier::findReadPredictions() const {
  // Back from the losses, as far as the first layer on each path.
  std::vector<Node> losses;
  readsLabels.forEach(graph, [&](Node node) {
    if (isForward(node))
      losses.push_back(node);
  });
  NodeSet isLayer(graph);
  for (Node layer : layers)
    isLayer.insert(layer);

  std::vector<Node> predictions;
  NodeSet reached(graph);
  walkBackwards(
      losses, reached,
      [&](Node node) {
        if (isLayer.contains(node))
          predictions.push_back(followActivations(node));
        return !isLayer.contains(node) && isForward(node);
      },
      [](OutDataAnchor) { return true; });
  llvm::sort(predictions, [](Node a, Node b) { return a.id() > b.id(); });
  return predictions;
}

Ends::Ends(const Graph &graph, const FrameAnalysis *frames) {
  EndClassifier classifier(graph);
  auto isInLoop = [&](Node node) { return frames && frames->frameAfter(node); };
  auto add = [&](Node end) {
    Purpose purpose = classifier.purposeOf(end);
    if (purpose == Purpose::Prediction && isInLoop(end))
      purpose = Purpose::Other;
    nodes[size_t(purpose)].push_back(end);
  };
  for (Node end : likelyOutputs(graph))
    add(end);
  for (Node node : graph.nodes())
    if (node.numOutputs() == 0 && node.outControl().empty() &&
        !node.is(Trait::Implicit))
      add(node);

  std::vector<Node> &predictions = nodes[size_t(Purpose::Prediction)];
  if (predictions.empty())
    predictions = classifier.findReadPredictions();
  llvm::erase_if(predictions, isInLoop);
}
