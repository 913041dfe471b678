#include "Formats/GraphEngine/GraphEngine.h"
#include "Formats/GraphEngine/OpWriter.h"
#include "Support/Format.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace espalier;
using namespace espalier::ge;

namespace {

class ModelWriter {
public:
  ModelWriter(wire::Writer &out, const WarningHandler &warn)
      : out(out), warn(warn) {}

  Error write(const Graph &root, const ModelDefEnvelope *envelope);

private:
  /// A graph to write; without one, `source` is written as it is.
  struct Entry {
    const Graph *graph;
    StringRef source;
  };

  void nameSubgraph(const Graph &body);
  Error writeGraph(const Graph &graph);
  Error writeOps(const Graph &graph);
  void writeInputList(const Graph &graph);
  Error writeOutputList(const Graph &graph);

  wire::Writer &out;
  const WarningHandler &warn;
  llvm::StringSet<> takenNames;
  llvm::DenseMap<const Graph *, StringRef> names;
  bool outdatesPlan = false;
};

} // namespace

/// Cutting adds a NetOutput to a graph that has none, but not to its dump.
static bool onlyGathersFetches(Node node) {
  return node.is(Trait::NetOutput) && node.source().empty() &&
         node.graph().isCut() && !node.graph().source().empty();
}

/// The positions of the root's inputs, once a cut or a new input has left gaps
/// or clashes among them. They keep their order, and new ones come last.
static llvm::DenseMap<uint32_t, int64_t> numberInputs(const Graph &graph) {
  std::vector<std::pair<int64_t, uint32_t>> order;
  bool needed = graph.isMain() && graph.isCut();
  for (Node input : graph.inputs()) {
    std::optional<int64_t> index = input.attr("index").as<int64_t>();
    order.emplace_back(index.value_or(INT64_MAX), input.id().index());
    needed |= !index && input.source().empty();
  }
  llvm::sort(order);
  llvm::DenseMap<uint32_t, int64_t> positions;
  for (size_t position = 0; needed && position < order.size(); ++position)
    positions[order[position].second] = int64_t(position);
  return positions;
}

/// Not so for a new node, or one that has come from another graph.
static bool isLoadedInPlace(Node node) {
  StringRef whole = node.graph().source();
  std::less<> before;
  return !node.source().empty() &&
         !before(node.source().begin(), whole.begin()) &&
         before(node.source().begin(), whole.end());
}

Error ModelWriter::writeOps(const Graph &graph) {
  int64_t lastId = -1;
  for (StringRef op : findAll(graph.source(), GraphDef::op))
    lastId = std::max(lastId, wire::findInt(op, OpDef::id));
  llvm::DenseMap<uint32_t, int64_t> positions = numberInputs(graph);

  for (Node node : graph.nodes()) {
    if (node.is({Trait::Source, Trait::Sink}) || onlyGathersFetches(node))
      continue;
    OpPlacement placement;
    if (!isLoadedInPlace(node) && lastId < INT64_MAX)
      placement.id = ++lastId;
    if (auto found = positions.find(node.id().index());
        found != positions.end())
      placement.index = found->second;
    for (const Graph *body : node.bodies())
      placement.subgraphNames.push_back(names[body]);

    wire::Writer::OpenMessage op = out.open(GraphDef::op);
    if (Error error = writeOpDef(out, node, placement, outdatesPlan))
      return error;
    out.close(op);
  }
  return Error::success();
}

/// A list that the dump left empty stays empty.
void ModelWriter::writeInputList(const Graph &graph) {
  SmallVector<StringRef> entries = findAll(graph.source(), GraphDef::input);
  if (entries.empty() && !graph.source().empty())
    return;
  llvm::StringMap<Node> byOldName;
  for (Node input : graph.inputs())
    if (!input.source().empty())
      byOldName.try_emplace(wire::findBytes(input.source(), OpDef::name),
                            input);

  llvm::StringSet<> listed;
  for (StringRef entry : entries) {
    Endpoint endpoint = *Endpoint::parse(entry);
    Node input = byOldName.lookup(endpoint.node);
    std::string now =
        input ? Endpoint::spell(input, endpoint.port) : entry.str();
    if (Endpoint::find(graph, now))
      out.bytes(GraphDef::input, listed.insert(now).first->getKey());
  }
  for (Node input : graph.inputs())
    if (std::string entry = Endpoint::spell(input, 0);
        input.source().empty() && input.numOutputs() != 0 &&
        !listed.contains(entry))
      out.bytes(GraphDef::input, entry);
}

Error ModelWriter::writeOutputList(const Graph &graph) {
  SmallVector<StringRef> entries = findAll(graph.source(), GraphDef::output);
  SmallVector<Node> netOutputs = graph.netOutputs();
  if (!graph.isCut() || netOutputs.empty()) {
    for (StringRef entry : entries)
      if (Endpoint::find(graph, entry))
        out.bytes(GraphDef::output, entry);
      else
        warn(formatText("the output {} of {} is gone", quote(entry),
                        describe(graph)));
    return Error::success();
  }

  Node fetches = netOutputs.front();
  if (onlyGathersFetches(fetches)) {
    for (Node target : fetches.inControl())
      if (target.pins().has(Pin::Fetch) && !target.is(Trait::Input))
        return formatError("the dump has no NetOutput that could record the "
                           "target {}; fetch one of its outputs instead",
                           describe(target));
  } else if (entries.empty()) {
    return Error::success();
  }
  for (OutDataAnchor value : fetches.operands())
    if (value)
      out.bytes(GraphDef::output, Endpoint::spell(value));
  return Error::success();
}

Error ModelWriter::writeGraph(const Graph &graph) {
  out.bytes(GraphDef::name, graph.isMain() ? graph.name() : names[&graph]);
  writeInputList(graph);
  if (Error error = writeOutputList(graph))
    return error;
  for (wire::Field field : wire::fields(graph.source()))
    if (field.key > GraphDef::op)
      out.keep(field.record);
  return writeOps(graph);
}

/// A copy of a body, or a new one, needs a name of its own.
void ModelWriter::nameSubgraph(const Graph &body) {
  StringRef hint = body.name().empty() ? body.role() : body.name();
  std::string name = hint.str();
  for (size_t suffix = names.size(); name.empty() || takenNames.contains(name);
       ++suffix)
    name = formatText("{}_{}", hint, suffix);
  names[&body] = takenNames.insert(name).first->getKey();
}

Error ModelWriter::write(const Graph &root, const ModelDefEnvelope *envelope) {
  if (!root.functions().empty())
    return formatError(
        "GraphEngine has only subgraphs, so {} cannot be written",
        describe(*root.functions().front()));
  std::vector<Entry> entries;
  for (const Graph *graph : root.allGraphs())
    entries.push_back({graph, graph->source()});
  if (envelope) {
    for (StringRef record : envelope->otherFields)
      out.keep(record);
    for (StringRef stray : envelope->strayGraphs) {
      entries.push_back({nullptr, stray});
      takenNames.insert(wire::findBytes(stray, GraphDef::name));
    }
  }

  // In the order of the file, with new subgraphs last.
  auto place = [](const Entry &entry) {
    return std::tuple(entry.source.empty(), uintptr_t(entry.source.data()),
                      entry.graph ? entry.graph->serial() : 0);
  };
  llvm::sort(
      entries.begin() + 1, entries.end(),
      [&](const Entry &a, const Entry &b) { return place(a) < place(b); });
  for (const Entry &entry : llvm::drop_begin(entries))
    if (entry.graph)
      nameSubgraph(*entry.graph);

  bool isUnchanged = envelope && !root.allMutations().any();
  for (const Entry &entry : entries) {
    wire::Writer::OpenMessage graph = out.open(ModelDef::graph);
    if (isUnchanged || !entry.graph)
      out.keep(entry.source);
    else if (Error error = writeGraph(*entry.graph))
      return error;
    out.close(graph);
  }
  if (outdatesPlan)
    warn("the dump's memory plan no longer fits its edges; have GraphEngine "
         "build the model again");
  return Error::success();
}

Error ge::writeModelDef(wire::Writer &out, const Graph &root,
                        const ModelDefEnvelope *envelope,
                        const WarningHandler &warn) {
  return ModelWriter(out, warn).write(root, envelope);
}
