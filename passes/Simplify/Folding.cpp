/// \file
/// The rules that replace a value by a constant, or by one that is there.

#include "Budget.h"
#include "KnownValues.h"
#include "Simplification.h"

#include <array>

using namespace espalier;
using namespace espalier::simplify;

/// A weight that is stored in a narrow type was made so on purpose.
static bool widensWeight(const Invocation &call) {
  constexpr int64_t smallestWeight = 1024;
  return call.kind() == OpKind::Cast &&
         !call.value(0).node().source().empty() &&
         call.result().numElements() >= smallestWeight &&
         byteWidth(call.result().element) > byteWidth(call[0].element);
}

static void foldConstants(Simplification &s) {
  const Invocation &call = s.root;
  bool isKnown = llvm::all_of(
      call.results(), [](const ValueFacts &result) { return result.value; });
  if (!isKnown && (!canEvaluate(call) || widensWeight(call)))
    return;
  int64_t bytes = 0;
  for (const ValueFacts &result : call.results())
    bytes += denseBytes(result);
  SmallVector<OutDataAnchor> operands(call.node().operands());
  if (!s.budget.allows(bytes, isKnown ? 0 : evaluationCost(call), call.node(),
                       operands))
    return;

  std::vector<Tensor> results;
  if (!isKnown)
    results = evaluate(call);
  else
    for (const ValueFacts &result : call.results())
      results.push_back(*result.value);
  SmallVector<OutDataAnchor> constants;
  for (const Tensor &result : results)
    constants.push_back(s.rewriter.constant(result));
  s.rewriter.replaceOutputs(constants);
}

static void reuseValue(Simplification &s) {
  const ValueFacts &result = s.root.result();
  if (result.elements.empty())
    return;
  if (s.root[0].element == result.element && s.root[0].hasShapeOf(result) &&
      s.root[0].elements == result.elements)
    s.replace(s.root.value(0));
  else if (s.knownValues)
    s.replace(s.knownValues->findEqual(result));
}

static void readFromShape(Simplification &s) {
  const ValueFacts &wanted = s.root.result();
  const Dim *unknown = llvm::find_if(
      wanted.elements, [](Dim element) { return !element.isConstant(); });
  // An output that repeats an earlier value stays an Identity of that.
  if (!s.knownValues || unknown == wanted.elements.end() ||
      s.knownValues->findEqual(wanted))
    return;
  OutDataAnchor shape = s.knownValues->findShapeWith(*unknown);
  const ValueFacts &sizes = s.shapes.of(shape);
  if (sizes.element != wanted.element || s.root.value(0) == shape)
    return;
  Ints places;
  for (Dim element : wanted.elements)
    places.push_back(llvm::find(sizes.elements, element) -
                     sizes.elements.begin());
  if (llvm::is_contained(places, sizes.elements.size()) || wanted.rank() > 1)
    return;
  s.replace(s.make(
      OpKind::Gather,
      {shape, wanted.rank() ? Operand::ints(places) : places.front(), 0}));
}

ArrayRef<Rule> simplify::foldingRules() {
  static constexpr auto isAny = [](OpKind) { return true; };
  static constexpr auto isNoShape = [](OpKind kind) {
    return kind != OpKind::Shape;
  };
  static constexpr auto rules = std::to_array<Rule>({
      {"fold", "its value is known", isAny, foldConstants},
      {"reuse-value", "an earlier value is the same expression", isAny,
       reuseValue},
      {"read-shape", "an earlier shape has the same sizes", isNoShape,
       readFromShape},
  });
  return rules;
}
