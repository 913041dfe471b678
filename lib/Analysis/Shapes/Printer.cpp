/// \file
/// Shows the facts about values to a person or a script.

#include "espalier/Analysis/Shapes.h"
#include "espalier/IR/Graph.h"
#include "espalier/IR/Numbers.h"
#include "espalier/Support/Json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace espalier;

/// Nothing unless the elements are followed.
static std::optional<Dims> elementsOf(const ValueFacts &facts) {
  if (!facts.elements.empty())
    return Dims(facts.elements.begin(), facts.elements.end());
  if (!facts.value || facts.value->numElements() > ValueFacts::mostElements)
    return std::nullopt;
  auto numbers = readIntegers(*facts.value);
  return numbers ? std::optional(Dims(numbers->begin(), numbers->end()))
                 : std::nullopt;
}

static std::string spellDims(ArrayRef<Dim> dims, const DimAlgebra &algebra,
                             bool asJson) {
  std::vector<std::string> items;
  for (Dim dim : dims)
    items.push_back(asJson && !dim.isConstant()
                        ? jsonString(algebra.toString(dim))
                        : algebra.toString(dim));
  return "[" + llvm::join(items, asJson ? ", " : ",") + "]";
}

template <typename Visit>
static void forEachValue(const Graph &graph, Visit visit) {
  for (Node node : graph.nodes())
    if (!node.is(Trait::NetOutput))
      llvm::for_each(node.outputs(), visit);
}

void espalier::printShapes(const Graph &top, raw_ostream &os) {
  Shapes shapes;
  for (const Graph *graph : top.allGraphs()) {
    if (graph != &top)
      os << "\nIn " << describe(*graph) << ":\n";
    forEachValue(*graph, [&](OutDataAnchor value) {
      const ValueFacts &facts = shapes.of(value);
      os << value.label() << ": " << toString(facts.element);
      if (facts.hasRank)
        os << spellDims(facts.dims, shapes.algebra(), false);
      if (std::optional<Dims> elements = elementsOf(facts))
        os << " = " << spellDims(*elements, shapes.algebra(), false);
      os << '\n';
    });
  }
}

void espalier::printShapesAsJson(const Graph &top, raw_ostream &os) {
  Shapes shapes;
  auto spell = [&](ArrayRef<Dim> dims) {
    return spellDims(dims, shapes.algebra(), true);
  };
  llvm::ListSeparator betweenGraphs;
  os << R"({"graphs": [)";
  for (const Graph *graph : top.allGraphs()) {
    os << betweenGraphs << R"({"graph": )" << jsonString(describe(*graph))
       << R"(, "values": [)";
    llvm::ListSeparator betweenValues(",");
    forEachValue(*graph, [&](OutDataAnchor value) {
      const ValueFacts &facts = shapes.of(value);
      std::optional<Dims> elements = elementsOf(facts);
      os << betweenValues << "\n  {\"name\": " << jsonString(value.label())
         << R"(, "type": ")" << toString(facts.element) << R"(", "shape": )"
         << (facts.hasRank ? spell(facts.dims) : "null") << R"(, "elements": )"
         << (elements ? spell(*elements) : "null") << '}';
    });
    os << "]}";
  }
  os << "]}\n";
}
