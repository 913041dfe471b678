#include "espalier/Inspect/Find.h"

#include "Inspect/JsonWriter.h"
#include "Inspect/Table.h"
#include "Inspect/Types.h"
#include "Inspect/Walks.h"
#include "Support/Compat.h"
#include "Support/Format.h"

#include "espalier/IR/Interface.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace espalier;
using namespace espalier::inspect;

/// What follows the label in a qualified name.
static std::string qualifierOf(const Graph &graph) {
  std::string qualifier;
  const Graph *inner = &graph;
  for (; inner->owner(); inner = inner->parent())
    qualifier += formatText("@{}@{}", inner->role(), inner->owner().label());
  return inner->isMain() ? qualifier : qualifier + "@" + inner->name().str();
}

std::string espalier::qualifiedName(Node node) {
  return node.graph().isMain() ? node.label()
                               : node.label() + qualifierOf(node.graph());
}

static Node findByLabel(const Graph &graph, StringRef label) {
  if (Node node = graph.findNode(label))
    return node;
  if (unsigned index = 0;
      startsWith(label, "%") && !label.drop_front().getAsInteger(10, index) &&
      index < graph.nodeIdLimit() && !graph.node(NodeId(index)).isErased())
    return graph.node(NodeId(index));
  if (graph.semantics().namesValues())
    for (Node node : graph.nodes())
      for (OutDataAnchor value : node.outputs())
        if (value.name() == label && !label.empty())
          return node;
  return {};
}

Expected<Node> espalier::locateNode(const Graph &graph, StringRef name) {
  Expected<Node> inMain = resolveNode(graph, name);
  if (inMain)
    return inMain;

  std::vector<Node> found;
  for (const Graph *inner : graph.allGraphs()) {
    StringRef label = name;
    if (name.contains('@'))
      label.consume_back(qualifierOf(*inner));
    if (Node node = findByLabel(*inner, label))
      found.push_back(node);
  }
  if (found.empty())
    return inMain;
  llvm::consumeError(inMain.takeError());
  if (found.size() == 1 || found.front().graph().isMain())
    return found.front();

  std::vector<std::string> names;
  for (Node node : found)
    names.push_back(quote(qualifiedName(node)));
  return formatError("several nodes are called {}; choose from {}", quote(name),
                     listSome(names));
}

namespace {

/// Not movable, as a glob refers to its text.
class NamePattern {
public:
  NamePattern(StringRef pattern, bool ignoreCase)
      : text(ignoreCase ? pattern.lower() : pattern.str()),
        ignoreCase(ignoreCase) {}
  NamePattern(const NamePattern &) = delete;
  NamePattern &operator=(const NamePattern &) = delete;

  Error compile() {
    if (text.find_first_of("*?") == std::string::npos)
      return Error::success();
    return addContext(llvm::GlobPattern::create(text).moveInto(glob),
                      "the pattern " + quote(text));
  }

  bool matches(StringRef name) {
    if (name.empty())
      return false;
    if (ignoreCase) {
      lowered.resize(name.size());
      llvm::transform(name, lowered.begin(),
                      [](char c) { return llvm::toLower(c); });
      name = lowered;
    }
    return glob ? glob->match(name)
                : std::string_view(name).find(text) != std::string_view::npos;
  }

private:
  std::string text;
  bool ignoreCase;
  std::optional<llvm::GlobPattern> glob;
  std::string lowered;
};

} // namespace

/// The nodes that are meant by a matching key, or by "node:1".
static NodeSet findByTensor(const Graph &graph, NamePattern &pattern,
                            StringRef text) {
  NodeSet found(graph);
  auto add = [&](StringRef tensor) {
    Node node = findByLabel(graph, tensor);
    if (auto [name, port] = tensor.rsplit(':');
        !node && !port.empty() && llvm::all_of(port, llvm::isDigit))
      node = graph.findNode(name);
    if (node)
      found.insert(node);
  };
  for (const TensorAlias &alias : graph.aliases())
    if (pattern.matches(alias.key))
      add(alias.tensor);
  if (text.contains(':'))
    add(text);
  return found;
}

Expected<Matches> espalier::findNodes(const Graph &mainGraph, StringRef text,
                                      const FindOptions &options) {
  NamePattern pattern(text, options.ignoreCase);
  if (Error error = pattern.compile())
    return error;

  Matches matches;
  for (const Graph *graph : mainGraph.allGraphs()) {
    OpFilter hasOp(*graph,
                   [&](const OpInfo &op) { return pattern.matches(op.name); });
    NodeSet meant = findByTensor(*graph, pattern, text);
    bool namesValues = graph->semantics().namesValues();
    for (Node node : graph->nodes()) {
      bool isMatch = hasOp(node) || meant.contains(node) ||
                     pattern.matches(node.name()) ||
                     (namesValues &&
                      llvm::any_of(node.outputs(), [&](OutDataAnchor value) {
                        return pattern.matches(value.name());
                      }));
      if (!isMatch || node.traits().has(Trait::Capture) ||
          (node.is(Trait::NetOutput) && node.is(Trait::Implicit)))
        continue;
      if (matches.total++ < options.limit)
        matches.nodes.push_back(node);
    }
  }
  return matches;
}

void Matches::print(raw_ostream &os, Palette paint) const {
  Types types;
  Table table(paint, {Tone::Strong, Tone::Plain, Tone::Plain, Tone::Faint});
  for (Node node : nodes) {
    std::string qualifier = qualifierOf(node.graph());
    if (node.numOutputs() == 0)
      table.add({node.label() + qualifier, node.op().str()});
    for (OutDataAnchor value : node.outputs()) {
      std::string label = value.label();
      table.add(
          {label + qualifier, node.op().str(), types.spell(value),
           startsWith(label, node.name()) ? "" : "node " + node.name().str()});
    }
  }
  table.print(os, 0);
}

void Matches::printJson(raw_ostream &os) const {
  Types types;
  JsonWriter json(os);
  json.object([&] {
    json["total"].number(total);
    json["nodes"].objects(nodes, [&](Node node) {
      json["name"].string(qualifiedName(node));
      json["op"].string(node.op());
      json["inputs"].labels(node.operands());
      json["control_inputs"].labels(node.inControl());
      json["outputs"].objects(node.outputs(), [&](OutDataAnchor value) {
        json["name"].string(value.label());
        json["type"].stringOrNull(types.spell(value));
      });
    });
  });
  os << '\n';
}
