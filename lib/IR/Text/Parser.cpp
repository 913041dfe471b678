#include "IR/Text/Lexer.h"

#include "Support/Format.h"

#include "espalier/IR/GraphLoader.h"
#include "espalier/IR/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

using namespace espalier;
using namespace espalier::text;

namespace {

/// A graph that is being parsed.
struct Scope {
  explicit Scope(Graph &graph) : graph(graph), loader(graph) {}

  Graph &graph;
  GraphLoader loader;
  /// The node to which a following `body` belongs.
  Node last;
  /// These go by a stand-in name until all edges are known.
  std::vector<Node> anonymous;
  /// Pinned nodes cannot be renamed, so pins come last.
  std::vector<std::pair<Node, Pin>> pins;
};

class Parser {
public:
  Parser(StringRef text, llvm::BumpPtrAllocator &strings,
         const OpSetLookup &opSets)
      : lexer(text, strings), opSets(opSets),
        outputsLeft(text.size() + size_t(8) * GraphLoader::maxOutputs) {}

  Error parse(Graph &top);

private:
  Scope &scope() { return scopes.back(); }

  void parseVersion();
  void parseStatement();
  void parseOpSet();
  void parseFunctionHeader();
  void parseNode();
  void parseInputs();
  void parseOperand(GraphLoader &loader);
  void parseOutputCount(Node node);
  void parseOutputs(Node node);
  void parseClauses(Node node);
  StringRef parseLabel();
  Error closeScope();

  Lexer lexer;
  const OpSetLookup &opSets;
  /// Keeps a short text from asking for gigabytes.
  size_t outputsLeft;
  /// Explicit, as bodies nest to any depth.
  std::deque<Scope> scopes;
};

} // namespace

/// Starts the stand-in for "%1". No name in a file that people read does.
static constexpr char anonymousMark = '\0';

StringRef Parser::parseLabel() {
  if (!lexer.accept("%"))
    return lexer.takeName("the name of a node");
  return scope().loader.save(
      formatText("{}%{}", anonymousMark, lexer.takeInteger(0, UINT32_MAX)));
}

void Parser::parseOperand(GraphLoader &loader) {
  if (lexer.acceptKeyword("_"))
    return loader.addInput(OutDataAnchor());
  StringRef producer = parseLabel();
  int64_t port =
      lexer.accept(":") ? lexer.takeInteger(0, GraphLoader::maxOutputs - 1) : 0;
  loader.addInput(producer, unsigned(port));
}

void Parser::parseInputs() {
  lexer.takeList(")", [&] {
    if (lexer.accept("^"))
      scope().loader.addControlInput(parseLabel());
    else
      parseOperand(scope().loader);
  });
}

void Parser::parseOutputCount(Node node) {
  const char *start = lexer.position();
  auto count = unsigned(lexer.takeInteger(0, GraphLoader::maxOutputs));
  if (count > outputsLeft)
    return lexer.failAt(start, "the model has too many outputs in all");
  outputsLeft -= count;
  scope().loader.fixNumOutputs(node, count);
}

void Parser::parseOutputs(Node node) {
  GraphLoader &loader = scope().loader;
  if (!lexer.accept("("))
    return parseOutputCount(node);

  SmallVector<std::pair<StringRef, std::optional<TensorType>>, 1> outputs;
  lexer.takeList(")", [&] {
    auto &[name, type] = outputs.emplace_back();
    if (!lexer.acceptKeyword("_"))
      name = lexer.takeName("the name of a value, or '_'");
    if (lexer.accept(":"))
      type = parseType(lexer);
  });
  loader.fixNumOutputs(node, unsigned(outputs.size()));
  for (auto [value, output] : llvm::zip(node.outputs(), outputs)) {
    if (!output.first.empty())
      loader.describeValue(value, output.first);
    if (output.second)
      value.setType(std::move(*output.second));
  }
}

void Parser::parseClauses(Node node) {
  if (lexer.accept("->"))
    parseOutputs(node);
  // A node keeps them sorted, so in this order each is appended.
  std::vector<NamedAttribute> attributes = parseAttributes(lexer);
  llvm::sort(attributes, [](const NamedAttribute &a, const NamedAttribute &b) {
    return a.name < b.name;
  });
  for (NamedAttribute &attribute : attributes)
    node.setAttr(attribute.name, std::move(attribute.value));
  if (lexer.acceptKeyword("on"))
    node.setDevice(lexer.takeString());
  while (lexer.acceptKeyword("pin")) {
    const char *start = lexer.position();
    const auto *pin = llvm::find(pinNames, lexer.takeWord());
    if (pin == pinNames.end())
      return lexer.failAt(start,
                          "expected 'root', 'feed', 'fetch' or 'effect'");
    scope().pins.emplace_back(node, Pin(pin - pinNames.begin()));
  }
}

void Parser::parseNode() {
  bool anonymous = lexer.peek() == '%';
  if (anonymous && !scope().graph.semantics().namesValues())
    lexer.fail("the nodes of this op set need names");
  StringRef name = parseLabel();
  lexer.expect("=");
  const char *start = lexer.position();
  StringRef op = lexer.takeName("an op");
  bool captures = op == "capture" && lexer.peek() != '(';
  if (captures && !scope().graph.owner())
    lexer.failAt(start, "only a body can capture a value");
  if (!lexer.ok())
    return;

  Node node = scope().loader.addNode(
      name, captures ? StringRef(structural::capture) : op);
  scope().last = node;
  if (anonymous)
    scope().anonymous.push_back(node);
  if (captures) {
    GraphLoader &outer = scopes.end()[-2].loader;
    parseOperand(outer);
    outer.bindCapture(node);
  }
  if (lexer.accept("("))
    parseInputs();
  else if (!captures)
    lexer.expect("(");
  parseClauses(node);
}

void Parser::parseOpSet() {
  const char *start = lexer.position();
  StringRef name = lexer.takeName("the name of an op set");
  int64_t number = lexer.takeInteger(INT64_MIN, INT64_MAX);
  std::optional<OpSet> opSet = opSets ? opSets(name, number) : std::nullopt;
  if (!opSet && name == OpSet::builtin().name())
    opSet = OpSet::builtin();
  if (!opSet)
    lexer.failAt(start, "unknown op set " + quote(name));
  else if (scope().graph.nodeIdLimit() != 0)
    lexer.failAt(start, "the op set must come before the nodes");
  else
    scope().graph.setOpSet(std::move(*opSet));
}

void Parser::parseFunctionHeader() {
  const char *start = lexer.position();
  StringRef name = lexer.takeName("the name of a function");
  if (scopes.size() > 1)
    return lexer.failAt(start, "functions belong at the top level");
  Graph *function = scope().graph.addFunction(name);
  if (!function)
    return lexer.failAt(start, "two functions are named " + quote(name));
  function->setExported(lexer.acceptKeyword("exported"));
  lexer.expect("{");
  scopes.emplace_back(*function);
}

void Parser::parseStatement() {
  Graph &graph = scope().graph;
  if (Node owner = std::exchange(scope().last, {});
      owner && lexer.acceptKeyword("body")) {
    scope().last = owner;
    scopes.emplace_back(owner.addBody(lexer.takeName("the role of the body")));
    lexer.expect("{");
  } else if (lexer.acceptKeyword("function")) {
    parseFunctionHeader();
  } else if (lexer.acceptKeyword("opset")) {
    parseOpSet();
  } else if (!graph.isFunction() && lexer.acceptKeyword("name")) {
    graph.setName(lexer.takeName("the name of the graph"));
  } else if (lexer.acceptKeyword("cut")) {
    graph.setCut(true);
  } else if (lexer.acceptKeyword("alias")) {
    StringRef key = lexer.takeName("a key");
    graph.addAlias({key.str(), lexer.takeName("a tensor").str()});
  } else {
    parseNode();
  }
}

Error Parser::closeScope() {
  Graph &graph = scope().graph;
  if (Error error = scope().loader.finish())
    return graph.isMain()
               ? std::move(error)
               : addContext(std::move(error), "in " + describe(graph));
  // Where nodes may be anonymous, the loader takes no offence at a repeat.
  for (Node node : graph.nodes())
    if (node.name().empty())
      return formatError("two nodes of {} have the same name; the second is "
                         "node {}, {}",
                         describe(graph), node.id().index() + 1,
                         describe(node));
  for (Node node : scope().anonymous)
    node.setName({});
  for (auto [node, pin] : scope().pins)
    node.pin(pin);
  scopes.pop_back();
  return Error::success();
}

void Parser::parseVersion() {
  if (!lexer.acceptKeyword("espalier"))
    return lexer.fail(formatText("expected 'espalier {}', the mark of the text "
                                 "form",
                                 version));
  const char *start = lexer.position();
  if (int64_t found = lexer.takeInteger(1, INT64_MAX); found > version)
    lexer.failAt(start, formatText("this is version {} of the text form; this "
                                   "release reads up to version {}",
                                   found, version));
}

Error Parser::parse(Graph &top) {
  scopes.emplace_back(top);
  parseVersion();
  while (!lexer.atEnd()) {
    if (scopes.size() == 1 || !lexer.accept("}"))
      parseStatement();
    else if (Error error = closeScope())
      return error;
  }
  if (scopes.size() > 1)
    lexer.expect("}");
  return lexer.ok() ? closeScope() : lexer.takeError();
}

Expected<std::unique_ptr<Graph>>
espalier::parseGraph(StringRef text, const OpSetLookup &opSets) {
  auto graph = std::make_unique<Graph>();
  auto strings = std::make_shared<llvm::BumpPtrAllocator>();
  GraphLoader::retain(*graph, strings);
  if (Error error = Parser(text.copy(*strings), *strings, opSets).parse(*graph))
    return error;
  GraphLoader::markPristine(*graph);
  return graph;
}
