#include "Passes/Simplify/FormulaTest.h"

#include "espalier/Analysis/Shapes.h"
#include "espalier/IR/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace espalier;

namespace {

class FormulaParser {
public:
  FormulaParser(Graph &graph, StringRef text) : graph(graph), rest(text) {}

  void parseProgram() {
    while (rest.contains(';')) {
      std::string name = takeWord().str();
      if (take(":"))
        named[name] = graph.semantics().createInput(
            graph, llvm::cantFail(parseTensorType(takeUntil(";"))), name);
      else if (take("="))
        named[name] = parseValue();
      take(";");
    }
    SmallVector<OutDataAnchor> outputs = parseList();
    EXPECT_EQ(rest.str(), "");
    graph.addNode(structural::netOutput, outputs);
  }

private:
  bool take(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }
  StringRef takeUntil(StringRef stops) {
    rest = rest.ltrim();
    StringRef taken = rest.substr(0, rest.find_first_of(stops));
    rest = rest.drop_front(taken.size());
    return taken;
  }
  StringRef takeWord() { return takeUntil(" \n:;=,()[]{}"); }

  OutDataAnchor constant(const Twine &literal) {
    return graph.semantics().createConstant(
        graph, *llvm::cantFail(parseAttribute(literal.str())).as<Tensor>(), {});
  }

  SmallVector<OutDataAnchor> parseList() {
    if (rest.take_front() == ")")
      return {};
    SmallVector<OutDataAnchor> values = {parseValue()};
    while (take(","))
      values.push_back(parseValue());
    return values;
  }

  Node parseNode(StringRef op) {
    Node node = graph.addNode(op, parseList());
    take(")");
    if (take("{"))
      while (!take("}")) {
        StringRef name = takeWord();
        take("=");
        node.setAttr(name, llvm::cantFail(parseAttribute(takeUntil(" }"))));
      }
    if (take("->"))
      node.setNumOutputs(unsigned(std::stoi(takeWord().str())));
    return node;
  }

  OutDataAnchor parseValue() {
    StringRef index = toString(graph.semantics().indexType());
    StringRef word = takeWord();
    if (take("[")) {
      StringRef items = takeUntil("]");
      take("]");
      if (word.empty())
        return constant(index + "[" + Twine(items.count(',') + !items.empty()) +
                        "](" + items + ")");
      StringRef values = takeUntil(")");
      take(")");
      return constant(word + "[" + items + "]" + values + ")");
    }
    if (word == "_")
      return {};
    if (llvm::isDigit(word.ltrim('-').front()))
      return constant((word.contains('.') ? "float32" : index) + "[](" + word +
                      ")");
    Node node = take("(") ? parseNode(word) : named.at(word.str()).node();
    return node.output(take(":") ? unsigned(std::stoi(takeWord().str())) : 0);
  }

  Graph &graph;
  StringRef rest;
  std::map<std::string, OutDataAnchor> named;
};

} // namespace

static std::string withoutSpaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

static std::string spellConstant(Node node) {
  Tensor value = *node.constantValue();
  std::string text =
      withoutSpaces(toString(Tensor(value.type(), value.denseBytes())));
  std::string items = StringRef(text).split('(').second.drop_back().str();
  size_t rank = value.shape().rank();
  if (value.elementType() == node.graph().semantics().indexType() && rank < 2)
    return rank == 0 ? items : "[" + items + "]";
  if (value.elementType() == ElementType::Float32 && rank == 0)
    return toString(Attribute(value.at<float>(0)));
  return text;
}

static std::string spellOperands(Node node);

static std::string spellValue(OutDataAnchor value) {
  Node node = value.node();
  if (!value || node.is(Trait::Input))
    return value ? value.label() : "_";
  if (node.is(Trait::Constant))
    return spellConstant(node);
  std::vector<std::string> attributes;
  for (const NamedAttribute &attribute : node.attrs())
    if (!attribute.value.getIf<ElementType>())
      attributes.push_back(attribute.name + "=" +
                           withoutSpaces(toString(attribute.value)));
  std::string text = node.op().str() + "(" + spellOperands(node) + ")";
  if (!attributes.empty())
    text += "{" + llvm::join(attributes, " ") + "}";
  return value.index() ? text + ":" + std::to_string(value.index()) : text;
}

static std::string spellOperands(Node node) {
  std::vector<std::string> operands;
  for (OutDataAnchor operand : node.operands())
    operands.push_back(spellValue(operand));
  return llvm::join(operands, ", ");
}

std::unique_ptr<Graph> FormulaTest::build(StringRef program) const {
  auto graph = std::make_unique<Graph>(ops);
  FormulaParser(*graph, program).parseProgram();
  return graph;
}

std::string FormulaTest::spell(const Graph &graph) {
  return spellOperands(graph.netOutputs().front());
}

std::string FormulaTest::simplified(StringRef program, StringRef pipeline) {
  std::unique_ptr<Graph> graph = build(program);
  EXPECT_TRUE(succeeds(run(pipeline, *graph))) << program.str();
  uint64_t revision = graph->revision();
  EXPECT_TRUE(succeeds(run(pipeline, *graph)));
  EXPECT_EQ(graph->revision(), revision) << program.str();
  return spell(*graph);
}

void FormulaTest::expectResults(
    StringRef inputs, ArrayRef<std::pair<StringRef, StringRef>> cases) {
  for (auto [program, result] : cases)
    EXPECT_EQ(simplified((inputs + program).str()), result) << program.str();
}

::testing::AssertionResult FormulaTest::stays(StringRef program) {
  std::string after = simplified(program);
  if (after == spell(*build(program)))
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it became " << after;
}

std::string FormulaTest::inferred(StringRef program) const {
  std::unique_ptr<Graph> graph = build(program);
  Shapes shapes;
  const ValueFacts &facts = shapes.of(graph->netOutputs().front().operand(0));
  auto spellDims = [&](ArrayRef<Dim> dims) {
    std::vector<std::string> items;
    for (Dim dim : dims)
      items.push_back(shapes.algebra().toString(dim));
    for (std::string &item : items)
      item = StringRef(item).contains('?') ? "?" : item;
    return "[" + llvm::join(items, ",") + "]";
  };
  std::string text = toString(facts.element).str();
  if (facts.hasRank)
    text += spellDims(facts.dims);
  return facts.elements.empty() ? text
                                : text + " = " + spellDims(facts.elements);
}
