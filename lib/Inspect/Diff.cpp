#include "espalier/Inspect/Diff.h"

#include "Inspect/DiffValues.h"
#include "Inspect/Pairing.h"
#include "Inspect/Table.h"
#include "Inspect/Types.h"
#include "Support/Format.h"

#include "espalier/Formats/Metadata.h"
#include "espalier/IR/Size.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>
#include <map>

using namespace espalier;
using namespace espalier::inspect;

namespace {

class Comparer {
public:
  using Kind = Difference::Kind;
  using Part = Difference::Part;

  explicit Comparer(DifferenceHandler handle) : handle(handle) {}

  void compareMetadata(const ModelMetadata &before, const ModelMetadata &after);
  DiffCounts compare(const Graph &before, const Graph &after);

private:
  /// Values in words, by key.
  using Entries = std::map<std::string, std::string>;

  void compareEntries(Part part, const Entries &before, const Entries &after);
  void compareFiles(const ModelMetadata &before, const ModelMetadata &after);
  void compareChildren(Part part, Node owner, ArrayRef<Graph *> before,
                       ArrayRef<Graph *> after);
  void compareNodes(const Graph &before, const Graph &after);
  void comparePair(Node before, Node after, const Pairing &pairing);
  void compareEdges(Node before, Node after, const Pairing &pairing);
  void compareOutputs(Node before, Node after);
  void compareAttributes(Node before, Node after);
  void compareAttribute(Node node, StringRef name, const Attribute &before,
                        const Attribute &after);

  /// The side that is empty tells the kind.
  void report(Part part, Node node, std::string key, std::string before,
              std::string after, std::string detail = {});
  void reportNode(Kind kind, Node node);
  void countGraph(Kind kind, const Graph &graph);

  DifferenceHandler handle;
  DiffCounts counts;
  std::deque<std::pair<const Graph *, const Graph *>> pending;
  Node lastChanged;
};

} // namespace

bool DiffCounts::any() const {
  return llvm::any_of(std::array{nodes, edges, attributes, weights, others},
                      [](const ByKind &row) { return row != ByKind{}; });
}

/// Whether `node` counts as one: ONNX's weights and NetOutput do not.
static bool isOrdinary(Node node) { return !node.is(Trait::Implicit); }

void Comparer::report(Part part, Node node, std::string key, std::string before,
                      std::string after, std::string detail) {
  Kind kind = Kind::Changed;
  if (before.empty() != after.empty())
    kind = before.empty() ? Kind::Added : Kind::Removed;

  if (node && isOrdinary(node) && std::exchange(lastChanged, node) != node)
    ++counts.nodes[size_t(Kind::Changed)];
  if (part == Part::Input || part == Part::ControlInput)
    ++counts.edges[size_t(kind)];
  else if (part == Part::Attribute)
    ++counts.attributes[size_t(kind)];
  else if (part == Part::Weight)
    ++counts.weights[size_t(kind)];
  else if (part == Part::Body || !node || !isOrdinary(node))
    ++counts.others[size_t(kind)];
  if (handle)
    handle({kind, part, node, std::move(key), std::move(before),
            std::move(after), std::move(detail)});
}

void Comparer::reportNode(Kind kind, Node node) {
  // It shows as an input of its readers.
  if (node.is(Trait::Capture))
    return;
  if (node.is(Trait::Constant))
    ++counts.weights[size_t(kind)];
  if (isOrdinary(node)) {
    ++counts.nodes[size_t(kind)];
    node.forEachPredecessor([&](Node) { ++counts.edges[size_t(kind)]; });
  } else if (!node.is(Trait::Constant)) {
    ++counts.others[size_t(kind)];
  }
  for (const Graph *body : node.bodies())
    countGraph(kind, *body);
  if (handle)
    handle({kind, Part::Node, node});
}

void Comparer::countGraph(Kind kind, const Graph &graph) {
  GraphSize size = measure(graph);
  counts.nodes[size_t(kind)] += size.nodes;
  counts.edges[size_t(kind)] += size.edges;
}

/// Calls `visit` with each key of two maps, and its value in each or null.
template <typename Map, typename Visit>
static void forEachKey(const Map &before, const Map &after, Visit visit) {
  using Value = const typename Map::mapped_type *;
  for (const auto &[key, value] : before) {
    auto other = after.find(key);
    visit(key, &value, other == after.end() ? Value() : &other->second);
  }
  for (const auto &[key, value] : after)
    if (!before.contains(key))
      visit(key, Value(), &value);
}

void Comparer::compareEntries(Part part, const Entries &before,
                              const Entries &after) {
  forEachKey(before, after, [&](const std::string &key, auto *old, auto *now) {
    if (!old || !now || *old != *now)
      report(part, {}, key, old ? *old : "", now ? *now : "");
  });
}

void Comparer::compareFiles(const ModelMetadata &before,
                            const ModelMetadata &after) {
  auto filesOf = [](const ModelMetadata &metadata) {
    std::map<StringRef, StringRef> files;
    for (auto [path, contents] : metadata.otherFiles)
      files[path] = contents;
    return files;
  };
  forEachKey(filesOf(before), filesOf(after),
             [&](StringRef path, auto *old, auto *now) {
               if (!old || !now || *old != *now)
                 report(Part::File, {}, path.str(),
                        old ? byteSize(old->size()) : "",
                        now ? byteSize(now->size()) : "",
                        old && now ? "the contents differ" : "");
             });
}

void Comparer::compareMetadata(const ModelMetadata &before,
                               const ModelMetadata &after) {
  auto factsOf = [](const ModelMetadata &metadata) {
    Entries facts;
    for (const ModelMetadata::Fact &fact : metadata.facts)
      facts[fact.name] = fact.value;
    return facts;
  };
  compareEntries(Part::Fact, factsOf(before), factsOf(after));

  auto bindingsOf = [](const ModelMetadata &metadata) {
    Entries bindings;
    for (const ModelMetadata::Signature &signature : metadata.signatures)
      for (auto [side, aliases] : {std::pair("input", &signature.inputs),
                                   std::pair("output", &signature.outputs)})
        for (const TensorAlias &alias : *aliases) {
          std::string key =
              formatText("{} {} {}", signature.name, side, alias.key);
          std::string &tensors = bindings[StringRef(key).ltrim().str()];
          tensors += (tensors.empty() ? "" : ", ") + alias.tensor;
        }
    return bindings;
  };
  compareEntries(Part::Signature, bindingsOf(before), bindingsOf(after));
  compareFiles(before, after);
}

void Comparer::compareChildren(Part part, Node owner, ArrayRef<Graph *> before,
                               ArrayRef<Graph *> after) {
  // Bodies may share a role.
  auto byName = [&](ArrayRef<Graph *> graphs) {
    std::map<std::pair<StringRef, unsigned>, const Graph *> named;
    std::map<StringRef, unsigned> seen;
    for (const Graph *graph : graphs) {
      StringRef name = owner ? graph->role() : graph->name();
      named[{name, seen[name]++}] = graph;
    }
    return named;
  };
  auto sizeOf = [](const Graph *const *graph) {
    return graph ? amount(measure(**graph).nodes, "node") : "";
  };
  forEachKey(
      byName(before), byName(after), [&](auto key, auto *old, auto *now) {
        if (old && now) {
          pending.emplace_back(*old, *now);
          return;
        }
        countGraph(old ? Kind::Removed : Kind::Added, old ? **old : **now);
        report(part, owner, key.first.str(), sizeOf(old), sizeOf(now));
      });
}

/// Without those that only hand values to its bodies.
static unsigned countOwnInputs(Node node) {
  return node.numInputs() - (node.hasBodies() ? node.numCaptures() : 0);
}

static std::string spellSource(InDataAnchor input) {
  return input && input.source() ? input.source().label() : "(unconnected)";
}

void Comparer::compareEdges(Node before, Node after, const Pairing &pairing) {
  unsigned numOld = countOwnInputs(before);
  unsigned numNew = countOwnInputs(after);
  auto isSame = [&](OutDataAnchor old, OutDataAnchor now) {
    return old && now ? pairing.after(old.node()) == now.node() &&
                            old.index() == now.index()
                      : !old && !now;
  };
  for (unsigned index = 0; index < std::max(numOld, numNew); ++index)
    if (index >= std::min(numOld, numNew) ||
        !isSame(before.operand(index), after.operand(index)))
      report(Part::Input, after, std::to_string(index),
             index < numOld ? spellSource(before.input(index)) : "",
             index < numNew ? spellSource(after.input(index)) : "");

  if (after.is(Trait::Capture)) {
    std::string old = spellSource(before.capturedInput());
    std::string now = spellSource(after.capturedInput());
    if (old != now)
      report(Part::Input, after, {}, old, now);
  }

  for (Node old : before.inControl())
    if (Node now = pairing.after(old); !now || !after.inControl().contains(now))
      report(Part::ControlInput, after, {}, old.label(), {});
  for (Node now : after.inControl())
    if (Node old = pairing.before(now);
        !old || !before.inControl().contains(old))
      report(Part::ControlInput, after, {}, {}, now.label());
}

void Comparer::compareOutputs(Node before, Node after) {
  // An output with neither a name nor a type may just not be read.
  auto spellOutput = [](Node node, unsigned index) -> std::string {
    if (index >= node.numOutputs())
      return {};
    OutDataAnchor value = node.output(index);
    std::string type = spell(value.declaredType().value_or(TensorType()));
    if (type.empty() || value.name().empty())
      return value.name().str() + type;
    return value.name().str() + ": " + type;
  };
  for (unsigned index = 0;
       index < std::max(before.numOutputs(), after.numOutputs()); ++index) {
    std::string old = spellOutput(before, index);
    std::string now = spellOutput(after, index);
    if (old != now)
      report(Part::Output, after, std::to_string(index), old, now);
  }
}

void Comparer::compareAttribute(Node node, StringRef name,
                                const Attribute &before,
                                const Attribute &after) {
  if (before == after)
    return;
  const auto *old = before.getIf<Tensor>();
  const auto *now = after.getIf<Tensor>();
  std::string oldText = before.exists() ? abridge(before) : "";
  std::string newText = after.exists() ? abridge(after) : "";
  std::string detail;
  if (oldText == newText)
    detail = old && now ? contrast(*old, *now) : "";
  if (oldText == newText && detail.empty())
    detail = "the contents differ";
  report(node.is(Trait::Constant) && (old || now) ? Part::Weight
                                                  : Part::Attribute,
         node, name.str(), oldText, newText, detail);
}

/// Whether both nodes are as they were loaded, from the same bytes. In ONNX,
/// types and payloads may lie elsewhere.
static bool haveSameRecord(Node before, Node after) {
  return before.staleParts().empty() && after.staleParts().empty() &&
         !after.source().empty() && before.source() == after.source() &&
         !after.graph().semantics().namesValues();
}

void Comparer::compareAttributes(Node before, Node after) {
  if (before.device() != after.device())
    report(Part::Device, after, {}, before.device().str(),
           after.device().str());
  std::vector<NamedAttribute> old = before.attrs();
  std::vector<NamedAttribute> now = after.attrs();
  Attribute none;
  for (auto a = old.begin(), b = now.begin();
       a != old.end() || b != now.end();) {
    bool inOld = a != old.end() && (b == now.end() || a->name <= b->name);
    bool inNew = b != now.end() && (a == old.end() || b->name <= a->name);
    compareAttribute(after, inOld ? a->name : b->name, inOld ? a->value : none,
                     inNew ? b->value : none);
    a += inOld;
    b += inNew;
  }
}

void Comparer::comparePair(Node before, Node after, const Pairing &pairing) {
  if (!haveSameRecord(before, after)) {
    if (before.name() != after.name())
      report(Part::Name, after, {}, before.name().str(), after.name().str());
    if (before.op() != after.op())
      report(Part::Op, after, {}, before.op().str(), after.op().str());
    compareEdges(before, after, pairing);
    compareOutputs(before, after);
    compareAttributes(before, after);
  } else if (after.is(Trait::Constant)) {
    // TF.js keeps the value in another file.
    compareAttribute(after, "value", before.attr("value"), after.attr("value"));
  }
  if (before.hasBodies() || after.hasBodies())
    compareChildren(Part::Body, after, before.bodies(), after.bodies());
}

void Comparer::compareNodes(const Graph &before, const Graph &after) {
  Pairing pairing(before, after);
  for (Node node : before.nodes()) {
    if (Node partner = pairing.after(node))
      comparePair(node, partner, pairing);
    else
      reportNode(Kind::Removed, node);
  }
  for (Node node : after.nodes())
    if (!pairing.before(node))
      reportNode(Kind::Added, node);
}

DiffCounts Comparer::compare(const Graph &before, const Graph &after) {
  pending.emplace_back(&before, &after);
  compareChildren(Part::Function, {}, before.functions(), after.functions());
  for (; !pending.empty(); pending.pop_front())
    compareNodes(*pending.front().first, *pending.front().second);
  return counts;
}

DiffCounts espalier::compareGraphs(const Graph &before, const Graph &after,
                                   DifferenceHandler handle) {
  return Comparer(handle).compare(before, after);
}

DiffCounts espalier::compareModels(const Model &before, const Model &after,
                                   DifferenceHandler handle) {
  Comparer comparer(handle);
  if (before.format() == after.format())
    comparer.compareMetadata(metadataOf(before), metadataOf(after));
  return comparer.compare(before.graph(), after.graph());
}
