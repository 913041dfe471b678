#include "IR/Text/Lexer.h"

#include "espalier/IR/NodeSet.h"
#include "espalier/IR/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace espalier;
using namespace espalier::text;

namespace {

/// A graph that is being printed.
struct PrintedGraph {
  explicit PrintedGraph(const Graph &graph);

  const Graph *graph;
  decltype(graph->nodes().begin()) nextNode, endOfNodes;
  /// What anonymous nodes are called. Not their ids, which parsing changes.
  NodeMap<uint32_t> numbers;
  /// Bodies or functions that are yet to be opened, the next one last.
  SmallVector<Graph *, 2> children;
  bool reachedFunctions = false;
};

class Printer {
public:
  Printer(raw_ostream &os, const PrintOptions &options)
      : os(os), options(options) {}

  void print(const Graph &top);

private:
  raw_ostream &startLine(size_t depth);
  void open(const Graph &graph);
  void printChildHeader(const Graph &child);
  void printNode(Node node);
  void printOutputs(Node node);
  void printLabel(Node node, const PrintedGraph &scope);
  void printOperand(OutDataAnchor value, const PrintedGraph &scope);

  raw_ostream &os;
  PrintOptions options;
  /// Explicit, as bodies nest to any depth.
  std::vector<PrintedGraph> scopes;
};

} // namespace

PrintedGraph::PrintedGraph(const Graph &graph)
    : graph(&graph), nextNode(graph.nodes().begin()),
      endOfNodes(graph.nodes().end()) {
  uint32_t count = 0;
  if (graph.semantics().namesValues())
    for (Node node : graph.nodes())
      if (node.name().empty())
        numbers[node] = count++;
}

raw_ostream &Printer::startLine(size_t depth) {
  constexpr size_t deepestIndent = 32;
  return (os << '\n').indent(unsigned(2 * std::min(depth, deepestIndent)));
}

void Printer::printLabel(Node node, const PrintedGraph &scope) {
  if (node.name().empty())
    os << '%' << scope.numbers.lookup(node);
  else
    printName(os, node.name());
}

void Printer::printOperand(OutDataAnchor value, const PrintedGraph &scope) {
  if (!value) {
    os << '_';
    return;
  }
  printLabel(value.node(), scope);
  if (value.index() != 0)
    os << ':' << value.index();
}

/// A captured input is left out of the text once its Capture node is gone.
static bool isOperand(InDataAnchor use) {
  return use.index() < use.node().numInputs() - use.node().numCaptures();
}

void Printer::printOutputs(Node node) {
  unsigned implied = node.is(Trait::NoOutputs) ? 0 : 1;
  bool described = false;
  for (OutDataAnchor value : node.outputs()) {
    if (llvm::any_of(value.uses(), isOperand))
      implied = value.index() + 1;
    described |= !value.name().empty() || value.declaredType();
  }
  if (!described) {
    if (implied != node.numOutputs())
      os << " -> " << node.numOutputs();
    return;
  }

  llvm::ListSeparator comma;
  os << " -> (";
  for (OutDataAnchor value : node.outputs()) {
    os << comma;
    if (value.name().empty())
      os << '_';
    else
      printName(os, value.name());
    if (std::optional<TensorType> type = value.declaredType())
      printType(os << ": ", *type);
  }
  os << ')';
}

void Printer::printNode(Node node) {
  const PrintedGraph &scope = scopes.back();
  startLine(scopes.size() - 1);
  printLabel(node, scope);
  os << " = ";

  InDataAnchor captured =
      scopes.size() > 1 ? node.capturedInput() : InDataAnchor();
  llvm::ListSeparator comma;
  if (captured) {
    os << "capture ";
    printOperand(captured.source(), scopes.end()[-2]);
  } else {
    printName(os, node.op());
  }
  if (!captured || !node.inControl().empty()) {
    os << '(';
    for (unsigned index = 0; index < node.numInputs() - node.numCaptures();
         ++index) {
      os << comma;
      printOperand(node.operand(index), scope);
    }
    for (Node predecessor : node.inControl()) {
      os << comma << '^';
      printLabel(predecessor, scope);
    }
    os << ')';
  }

  printOutputs(node);
  if (std::vector<NamedAttribute> attributes = node.attrs();
      !attributes.empty())
    printAttributes(os << ' ', attributes, options);
  if (!node.device().empty())
    printString(os << " on ", node.device());
  for (size_t pin = 0; pin < pinNames.size(); ++pin)
    if (node.pins().has(Pin(pin)))
      os << " pin " << pinNames[pin];
}

void Printer::printChildHeader(const Graph &child) {
  if (child.isFunction()) {
    printName(startLine(scopes.size() - 1) << "function ", child.name());
    os << (child.isExported() ? " exported {" : " {");
  } else {
    printName(os << " body ", child.role());
    os << " {";
  }
}

void Printer::open(const Graph &graph) {
  const OpSet &own = graph.opSet();
  OpSet outer =
      scopes.empty() ? OpSet::builtin() : scopes.back().graph->opSet();
  size_t depth = scopes.size();
  if (own.name() != outer.name() || own.version() != outer.version()) {
    printName(startLine(depth) << "opset ", own.name());
    os << ' ' << own.version();
  }
  if (!graph.name().empty() && (depth == 0 || !graph.isFunction()))
    printName(startLine(depth) << "name ", graph.name());
  if (graph.isCut())
    startLine(depth) << "cut";
  for (const TensorAlias &alias : graph.aliases()) {
    printName(startLine(depth) << "alias ", alias.key);
    printName(os << ' ', alias.tensor);
  }
  scopes.emplace_back(graph);
}

void Printer::print(const Graph &top) {
  os << "espalier " << version;
  open(top);
  while (!scopes.empty()) {
    PrintedGraph &scope = scopes.back();
    if (!scope.children.empty()) {
      const Graph &child = *scope.children.pop_back_val();
      printChildHeader(child);
      open(child);
    } else if (scope.nextNode != scope.endOfNodes) {
      Node node = *scope.nextNode++;
      printNode(node);
      llvm::append_range(scope.children, node.bodies());
      std::reverse(scope.children.begin(), scope.children.end());
    } else if (!std::exchange(scope.reachedFunctions, true)) {
      llvm::append_range(scope.children, scope.graph->functions());
      std::reverse(scope.children.begin(), scope.children.end());
    } else {
      scopes.pop_back();
      if (!scopes.empty())
        startLine(scopes.size() - 1) << '}';
    }
  }
  os << '\n';
}

void espalier::printGraph(const Graph &graph, raw_ostream &os,
                          const PrintOptions &options) {
  Printer(os, options).print(graph);
}

std::string espalier::toString(const Graph &graph,
                               const PrintOptions &options) {
  std::string text;
  llvm::raw_string_ostream os(text);
  os.SetBuffered();
  printGraph(graph, os, options);
  os.flush();
  return text;
}
