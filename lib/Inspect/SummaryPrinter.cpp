/// \file
/// A summary, for a person.

#include "Inspect/Table.h"
#include "Inspect/Types.h"
#include "Support/Format.h"

#include "espalier/Inspect/Find.h"
#include "espalier/Inspect/Summary.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace espalier;
using namespace espalier::inspect;

static std::string andMore(uint64_t count) {
  return "and " + grouped(count) + " more";
}

namespace {

class SummaryPrinter {
public:
  SummaryPrinter(const Summary &summary, raw_ostream &os, Palette paint)
      : summary(summary), os(os), paint(paint) {}

  void print();

private:
  void printHeader();
  void printTensors(StringRef title, ArrayRef<Summary::Tensor> tensors,
                    StringRef remark = {});
  void printOutputs();
  void printEnds(const Ends &ends);
  void printSignature(const ModelMetadata::Signature &signature);
  void printScopes();
  void printOps(ArrayRef<Summary::OpCount> ops);
  void printWeights();
  void printFrames();
  void printVerdicts();

  void heading(StringRef title, StringRef remark = {}) {
    os << '\n'
       << paint(Tone::Strong, printable(title)) << (remark.empty() ? "" : ": ")
       << printable(remark) << '\n';
  }
  void printRest(uint64_t total, uint64_t shown) {
    if (total > shown)
      os << "  " << andMore(total - shown) << '\n';
  }
  Table makeTable() const {
    return {paint, {Tone::Plain, Tone::Plain, Tone::Plain, Tone::Faint}};
  }

  const Summary &summary;
  raw_ostream &os;
  Palette paint;
};

} // namespace

void SummaryPrinter::printHeader() {
  os << paint(Tone::Strong, summary.metadata.kind);
  for (const ModelMetadata::Fact &fact : summary.metadata.facts)
    os << ", " << printable(fact.name + " " + fact.value);
  os << '\n'
     << amount(summary.size.nodes, "node") << ", "
     << amount(summary.size.edges, "edge");
  if (summary.numFunctions)
    os << ", " << amount(summary.numFunctions, "function");
  if (summary.numBodies)
    os << ", " << amount(summary.numBodies, "subgraph");
  os << ", " << byteSize(summary.bytes) << '\n';
}

void SummaryPrinter::printTensors(StringRef title,
                                  ArrayRef<Summary::Tensor> tensors,
                                  StringRef remark) {
  heading(title, tensors.empty() && remark.empty() ? "none" : remark);
  Table table(paint, {Tone::Plain, Tone::Plain, Tone::Faint});
  for (const auto &[value, type] : tensors.take_front(summary.limit)) {
    Node node = value.node();
    std::string note;
    if (node.is(Trait::Input) && node.pins().has(Pin::Root))
      note = "supplied by the loader";
    else if (node.is(Trait::Input) && node.operand(0))
      note = "has a default";
    else if (summary.ends && !node.is(Trait::Input))
      note = node.op().str() + (node.hasUses() ? ", read by a loss" : "");
    table.add({value.label(), spell(type), note});
  }
  table.print(os);
  printRest(tensors.size(), summary.limit);
}

/// The first few labels, on one line.
static std::string listLabels(ArrayRef<Node> nodes, uint64_t limit) {
  std::vector<std::string> labels;
  for (Node node : nodes.take_front(std::max<uint64_t>(limit / 4, 1)))
    labels.push_back(node.label());
  std::string list = llvm::join(labels, ", ");
  if (nodes.size() > labels.size())
    list += " " + andMore(nodes.size() - labels.size());
  return list;
}

void SummaryPrinter::printEnds(const Ends &ends) {
  Table table = makeTable();
  for (size_t index = 0; index < Ends::numPurposes; ++index) {
    auto purpose = Purpose(index);
    ArrayRef<Node> nodes = ends[purpose];
    if (purpose == Purpose::Prediction)
      nodes = nodes.drop_front(summary.outputs.size());
    if (!nodes.empty())
      table.add({toString(purpose).str(), listLabels(nodes, summary.limit)});
  }
  if (table.empty())
    return;
  heading("Other ends");
  table.print(os);
}

void SummaryPrinter::printOutputs() {
  if (summary.ends) {
    printTensors("Likely outputs", summary.outputs,
                 summary.outputs.empty() ? "" : "the model declares none");
    return printEnds(*summary.ends);
  }
  printTensors("Outputs", summary.outputs);
  if (!summary.targets.empty())
    heading("Targets", listLabels(summary.targets, summary.limit));
}

void SummaryPrinter::printSignature(const ModelMetadata::Signature &signature) {
  auto isOwnKey = [](const TensorAlias &alias) {
    return alias.key == alias.tensor;
  };
  if (signature.name.empty() && llvm::all_of(signature.inputs, isOwnKey) &&
      llvm::all_of(signature.outputs, isOwnKey))
    return heading("Signature", "its keys are the names of the tensors");

  heading("Signature", signature.name);
  Table table = makeTable();
  auto add = [&](const char *side, ArrayRef<TensorAlias> aliases) {
    for (const TensorAlias &alias : aliases.take_front(summary.limit))
      table.add({side, alias.key, alias.tensor});
    if (aliases.size() > summary.limit)
      table.add({side, andMore(aliases.size() - summary.limit)});
  };
  add("in", signature.inputs);
  add("out", signature.outputs);
  table.print(os);
}

void SummaryPrinter::printScopes() {
  if (summary.scopes.empty())
    return;
  heading("Scopes", "their sizes, and the results at which to cut");
  constexpr size_t widestColumn = 24;
  bool isNarrow = llvm::all_of(summary.scopes, [](const Summary::Scope &scope) {
    return scope.name.size() <= widestColumn;
  });
  Table table = makeTable();
  for (const Summary::Scope &scope : summary.scopes) {
    std::string title =
        formatText("{} ({})", scope.name, grouped(scope.numNodes));
    if (!isNarrow)
      table.add({std::exchange(title, {})});
    if (scope.numResults > summary.limit) {
      table.add({title, amount(scope.numResults, "result")});
      continue;
    }
    ArrayRef<Summary::Tensor> shown = scope.results;
    shown = shown.take_front(std::max<uint64_t>(summary.limit / 4, 1));
    for (const auto &[value, type] : shown)
      table.add({std::exchange(title, {}), value.label(), spell(type)});
    if (scope.numResults > shown.size())
      table.add({title, andMore(scope.numResults - shown.size())});
  }
  table.print(os);
  printRest(summary.numScopes, summary.scopes.size());
}

void SummaryPrinter::printOps(ArrayRef<Summary::OpCount> ops) {
  constexpr size_t lineWidth = 78;
  std::string line;
  for (const Summary::OpCount &entry : ops) {
    std::string item =
        formatText("{} {}{}", printable(entry.op), grouped(entry.count),
                   &entry == &ops.back() ? "" : ",");
    if (!line.empty() && line.size() + item.size() >= lineWidth)
      os << ' ' << std::exchange(line, {}) << '\n';
    line += " " + item;
  }
  if (!line.empty())
    os << ' ' << line << '\n';
}

void SummaryPrinter::printWeights() {
  if (summary.numWeights == 0)
    return;
  heading("Weights", formatText("{} in {}", byteSize(summary.weightBytes),
                                amount(summary.numWeights, "tensor")));
  Table table = makeTable();
  ArrayRef<Summary::Weight> weights = summary.weights;
  for (const auto &[node, type, bytes] :
       weights.take_front(std::max<uint64_t>(summary.limit / 2, 1)))
    table.add({byteSize(bytes), qualifiedName(node), spell(type),
               node.is(Trait::Constant) ? "" : "variable"});
  table.print(os);
}

void SummaryPrinter::printFrames() {
  if (!summary.frameError.empty())
    return heading("Frames", "malformed: " + summary.frameError);
  if (summary.numFrames == 0)
    return;
  std::string remark = amount(summary.numLoops, "loop");
  if (summary.numFrames > summary.numLoops)
    remark += formatText(", and {} nested",
                         grouped(summary.numFrames - summary.numLoops));
  heading("Frames", remark);
  Table table = makeTable();
  for (const Summary::Loop &loop : summary.loops)
    table.add({loop.frame, amount(loop.numNodes, "node")});
  table.print(os);
  printRest(summary.numLoops, summary.loops.size());
}

void SummaryPrinter::printVerdicts() {
  if (summary.numDead)
    heading("Dead", formatText("{} ({:.0f}%) that no {}output needs",
                               amount(summary.numDead, "node"),
                               100 * double(summary.numDead) /
                                   double(summary.size.nodes),
                               summary.ends ? "likely " : ""));
  else if (!summary.ends || !summary.outputs.empty())
    heading("Dead", "nothing");

  if (!summary.asynchronousOps)
    return;
  heading("In TF.js", summary.asynchronousOps->empty()
                          ? "runs synchronously"
                          : "runs only asynchronously, because of");
  printOps(*summary.asynchronousOps);
}

void SummaryPrinter::print() {
  printHeader();
  printTensors("Inputs", summary.inputs);
  printOutputs();
  for (const ModelMetadata::Signature &signature : summary.metadata.signatures)
    printSignature(signature);
  printScopes();
  heading("Ops", amount(summary.ops.size(), "kind"));
  printOps(summary.ops);
  printWeights();
  printFrames();
  printVerdicts();
  for (const Summary::Suggestion &suggestion : summary.suggestions)
    os << '\n'
       << suggestion.purpose << ":\n  "
       << paint(Tone::Command, suggestion.command) << '\n';
}

void Summary::print(raw_ostream &os, Palette paint) const {
  SummaryPrinter(*this, os, paint).print();
}
