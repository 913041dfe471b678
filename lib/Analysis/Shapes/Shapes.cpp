/// \file
/// Finds the facts about values on demand, and keeps them.

#include "espalier/Analysis/Shapes.h"

#include "Analysis/Shapes/Rules.h"

#include "espalier/Analysis/Calls.h"
#include "espalier/IR/NodeSet.h"
#include "espalier/IR/Numbers.h"

#include "llvm/Support/Allocator.h"

#include <deque>
#include <map>

using namespace espalier;
using namespace espalier::shapes;

/// No runtime has tensors of a higher rank.
static constexpr size_t highestRank = 64;

/// A few bytes can declare a million outputs, whose facts would take much
/// memory.
static bool hasVastlyMoreOutputsThanReads(Node node, unsigned count) {
  constexpr unsigned mostUnread = 1024;
  auto isRead = [](OutDataAnchor value) { return value.hasUses(); };
  return count > mostUnread &&
         count - llvm::count_if(node.outputs(), isRead) > mostUnread;
}

class Shapes::Solver {
public:
  using Facts = llvm::MutableArrayRef<ValueFacts>;

  /// Nothing is known of a value that has not been solved.
  const ValueFacts &lookUp(OutDataAnchor value);
  /// Solves `node` and all before it. Sets `call` if it describes the node.
  void solve(Node node, std::optional<Invocation> &call);
  void describe(Node node, std::optional<Invocation> &call);
  void assumeFed(OutDataAnchor value, const TensorType &type);

  DimAlgebra algebra;

private:
  struct Entry {
    ValueFacts *facts = nullptr;
    unsigned count = 0;
    bool isReached = false;
  };

  Entry &entryOf(Node node);
  void forEachDependency(Node node, function_ref<void(Node)> visit);
  void solveOne(Node node, std::optional<Invocation> &call);
  void applyStructure(Node node, Facts results);
  void applyRules(const Invocation &call, Facts results);
  void followContents(const Invocation &call, Facts results);
  void completeFromModel(OutDataAnchor value, ValueFacts &facts);
  void nameElements(ValueFacts &facts);
  ValueFacts join(const ValueFacts &a, const ValueFacts &b);

  void setDims(ValueFacts &facts, ArrayRef<Dim> dims);
  void setDims(ValueFacts &facts, const Shape &shape);
  void setValue(ValueFacts &facts, Tensor value);
  void setElements(ValueFacts &facts, ArrayRef<Dim> elements);

  llvm::BumpPtrAllocator arena;
  std::deque<Tensor> constants;
  /// By the serial of the graph.
  std::map<uint64_t, NodeMap<Entry>> entries;
  std::pair<uint64_t, NodeMap<Entry> *> lastEntries;
  SmallVector<std::pair<OutDataAnchor, ValueFacts>, 0> fed;
  SmallVector<std::pair<Node, bool>, 0> pending;
};

Shapes::Solver::Entry &Shapes::Solver::entryOf(Node node) {
  uint64_t serial = node.graph().serial();
  if (!lastEntries.second || lastEntries.first != serial)
    lastEntries = {serial, &entries[serial]};
  return (*lastEntries.second)[node];
}

const ValueFacts &Shapes::Solver::lookUp(OutDataAnchor value) {
  static const ValueFacts nothing;
  if (!value)
    return nothing;
  const Entry &entry = entryOf(value.node());
  return value.index() < entry.count ? entry.facts[value.index()] : nothing;
}

void Shapes::Solver::setDims(ValueFacts &facts, ArrayRef<Dim> dims) {
  facts.hasRank = dims.size() <= highestRank;
  facts.dims =
      facts.hasRank && !dims.empty() ? dims.copy(arena) : ArrayRef<Dim>();
}

void Shapes::Solver::setDims(ValueFacts &facts, const Shape &shape) {
  Dims dims;
  for (int64_t size : shape.dims())
    dims.push_back(size < 0 ? algebra.newSize(shape.symbol(dims.size()))
                            : size);
  if (shape.hasRank())
    setDims(facts, dims);
}

void Shapes::Solver::setValue(ValueFacts &facts, Tensor value) {
  facts.element = value.elementType();
  setDims(facts, value.shape());
  if (facts.numElements())
    facts.value = &constants.emplace_back(std::move(value));
}

void Shapes::Solver::setElements(ValueFacts &facts, ArrayRef<Dim> elements) {
  auto fits = [&](Dim dim) {
    return fitsIn(facts.element, dim.constant().value_or(0));
  };
  if (!llvm::all_of(elements, fits))
    return;
  if (std::optional<Ints> numbers = constantsOf(elements))
    setValue(facts,
             makeIntegers({facts.element, Shape(*facts.sizes())}, *numbers));
  else
    facts.elements = elements.copy(arena);
}

static bool isSmall(const ValueFacts &facts) {
  return facts.numElements().value_or(INT64_MAX) <= ValueFacts::mostElements;
}

static bool holdsExpressions(const ValueFacts &facts) {
  return (facts.element == ElementType::Int32 ||
          facts.element == ElementType::Int64 ||
          facts.element == ElementType::Bool) &&
         isSmall(facts);
}

/// What holds whichever of the two a value is.
ValueFacts Shapes::Solver::join(const ValueFacts &a, const ValueFacts &b) {
  ValueFacts both;
  both.element = a.element == ElementType::Unknown ? b.element : a.element;
  if (!a.hasRank || !b.hasRank || a.rank() != b.rank())
    return both;
  Dims dims;
  for (auto [left, right] : llvm::zip(a.dims, b.dims))
    dims.push_back(left == right ? left : algebra.newSize());
  setDims(both, dims);
  return both;
}

/// The branches of an If, if they are its bodies and so can be looked into.
static SmallVector<Graph *, 2> branchesOf(Node node) {
  if (!node.is(Trait::If) || !node.hasBodies())
    return {};
  std::optional<CallSite> site = findCallSite(node);
  return site ? site->callees : SmallVector<Graph *, 2>();
}

void Shapes::Solver::forEachDependency(Node node,
                                       function_ref<void(Node)> visit) {
  auto visitValue = [&](OutDataAnchor value) {
    if (value && !value.node().is(Trait::NextIteration))
      visit(value.node());
  };
  llvm::for_each(node.operands(), visitValue);
  if (InDataAnchor outer = node.capturedInput())
    visitValue(outer.source());
  for (const Graph *branch : branchesOf(node))
    llvm::for_each(resultsOf(*branch).operands(), visitValue);
}

/// For the nodes that pass values on.
void Shapes::Solver::applyStructure(Node node, Facts results) {
  auto incoming = [&](OutDataAnchor value) {
    return value && !value.node().is(Trait::NextIteration) ? lookUp(value)
                                                           : ValueFacts();
  };
  if (node.is(Trait::Constant)) {
    if (std::optional<Tensor> value = node.constantValue())
      setValue(results[0], std::move(*value));
  } else if (node.is(Trait::Forwarding)) {
    for (unsigned index = 0; index < results.size(); ++index)
      results[index] = incoming(node.operand(index));
  } else if (node.is({Trait::Switch, Trait::Enter, Trait::Exit,
                      Trait::NextIteration, Trait::Debug})) {
    std::fill(results.begin(), results.end(), incoming(node.operand(0)));
  } else if (node.is(Trait::Merge)) {
    results[0] = incoming(node.operand(0));
    for (OutDataAnchor value : node.operands())
      results[0] = join(results[0], incoming(value));
  } else if (InDataAnchor outer = node.capturedInput()) {
    results[0] = incoming(outer.source());
  } else if (auto branches = branchesOf(node); !branches.empty()) {
    for (unsigned index = 0; index < results.size(); ++index) {
      results[index] = lookUp(resultsOf(*branches[0]).operand(index));
      for (const Graph *branch : branches)
        results[index] =
            join(results[index], lookUp(resultsOf(*branch).operand(index)));
    }
  }
}

void Shapes::Solver::applyRules(const Invocation &call, Facts results) {
  SmallVector<InferredType, 1> types(results.size());
  inferTypes(call, types);
  for (auto [facts, type] : llvm::zip(results, types)) {
    facts.element = type.element;
    if (type.dims && call[0].hasRank &&
        call[0].dims == ArrayRef<Dim>(*type.dims))
      facts = {type.element, true, call[0].dims};
    else if (type.dims)
      setDims(facts, *type.dims);
  }
}

void Shapes::Solver::followContents(const Invocation &call, Facts results) {
  constexpr uint64_t cheap = 16 * ValueFacts::mostElements;
  if (!call.node().is(Trait::Pure) || !llvm::all_of(results, isSmall))
    return;
  if (canEvaluate(call)) {
    if (evaluationCost(call) <= cheap)
      for (auto [facts, value] : llvm::zip(results, evaluate(call)))
        setValue(facts, std::move(value));
    return;
  }
  for (unsigned index = 0; index < results.size(); ++index)
    if (results.size() <= ValueFacts::mostElements &&
        holdsExpressions(results[index]))
      if (MaybeDims elements = inferElements(call, index);
          elements && int64_t(elements->size()) == results[index].numElements())
        setElements(results[index], *elements);
}

/// Sizes that a file records are often stale, so they count only where the
/// runtime enforces them.
void Shapes::Solver::completeFromModel(OutDataAnchor value, ValueFacts &facts) {
  if (facts.element != ElementType::Unknown && facts.hasRank)
    return;
  Node node = value.node();
  const OpSemantics &semantics = node.graph().semantics();
  TensorType type = value.index() < node.numOutputs()
                        ? value.type()
                        : semantics.inferType(value);
  if (facts.element == ElementType::Unknown)
    facts.element = type.element;
  // The shape of a handle itself says nothing about its variable.
  if (facts.hasRank || !type.shape.hasRank() ||
      facts.element == ElementType::Resource)
    return;
  if (semantics.enforcesShape(node))
    setDims(facts, type.shape);
  else
    setDims(facts, newSizes(algebra, type.shape.rank()));
}

/// Gives what may be a shape unknowns for elements, so that it can be joined
/// with known ones, and be recognized again.
void Shapes::Solver::nameElements(ValueFacts &facts) {
  constexpr int64_t longestShape = 8;
  if (facts.value || !facts.elements.empty() || !holdsExpressions(facts) ||
      facts.rank() > 1 || *facts.numElements() > longestShape)
    return;
  Dims elements(size_t(*facts.numElements()));
  for (Dim &element : elements)
    element = facts.element == ElementType::Bool ? algebra.newSize()
                                                 : algebra.newInteger();
  setElements(facts, elements);
}

void Shapes::Solver::describe(Node node, std::optional<Invocation> &call) {
  std::optional<Operation> operation = describeOperation(node);
  const Entry &entry = entryOf(node);
  if (!operation || entry.count == 0)
    return;
  call = Invocation(node, std::move(*operation), algebra);
  call->resultFacts = {entry.facts, entry.count};
  for (const Operand &operand : call->operands())
    call->operandFacts.push_back(operand.value() ? &lookUp(operand.value())
                                                 : nullptr);
}

void Shapes::Solver::solveOne(Node node, std::optional<Invocation> &call) {
  unsigned count =
      std::max(node.numOutputs(),
               node.graph().semantics().countOutputs(node).value_or(0));
  if (count == 0 || hasVastlyMoreOutputsThanReads(node, count))
    return;
  Facts results(arena.Allocate<ValueFacts>(count), count);
  std::uninitialized_fill(results.begin(), results.end(), ValueFacts());
  entryOf(node) = {results.data(), count, true};

  describe(node, call);
  if (call)
    applyRules(*call, results);
  else if (!node.mayBeFed())
    applyStructure(node, results);
  for (unsigned index = 0; index < count; ++index)
    completeFromModel({node, index}, results[index]);
  if (call)
    followContents(*call, results);

  for (const auto &[value, facts] : fed)
    if (value.node() == node && value.index() < count)
      results[value.index()] = facts;
  // What a reference holds may differ from one reader to the next.
  if (!node.is(Trait::ReferenceOutput))
    for (ValueFacts &facts : results)
      nameElements(facts);
}

void Shapes::Solver::solve(Node node, std::optional<Invocation> &call) {
  // A node comes off twice: to add its dependencies, and after them.
  pending.emplace_back(node, false);
  while (!pending.empty()) {
    auto [next, isReady] = pending.pop_back_val();
    if (isReady) {
      call.reset();
      solveOne(next, call);
    } else if (!std::exchange(entryOf(next).isReached, true)) {
      pending.emplace_back(next, true);
      size_t first = pending.size();
      forEachDependency(next, [&](Node earlier) {
        if (!entryOf(earlier).isReached)
          pending.emplace_back(earlier, false);
      });
      std::reverse(pending.begin() + first, pending.end());
    }
  }
}

void Shapes::Solver::assumeFed(OutDataAnchor value, const TensorType &type) {
  ValueFacts facts{type.element};
  if (type.element != ElementType::Resource)
    setDims(facts, type.shape);
  fed.emplace_back(value, facts);
}

Shapes::Shapes() : solver(std::make_unique<Solver>()) {}
Shapes::~Shapes() = default;

const ValueFacts &Shapes::of(OutDataAnchor value) {
  std::optional<Invocation> unused;
  if (value)
    solver->solve(value.node(), unused);
  return solver->lookUp(value);
}

std::optional<Invocation> Shapes::describe(Node node) {
  // An edit may have given a solved node new operands.
  for (OutDataAnchor operand : node.operands())
    of(operand);
  std::optional<Invocation> call;
  solver->solve(node, call);
  if (!call)
    solver->describe(node, call);
  return call;
}

void Shapes::assumeFed(OutDataAnchor value, const TensorType &type) {
  solver->assumeFed(value, type);
}

DimAlgebra &Shapes::algebra() { return solver->algebra; }

TensorType Shapes::toType(const ValueFacts &facts) const {
  if (facts.element == ElementType::Resource)
    return {facts.element};
  TensorType type{facts.element, facts.hasRank ? Shape::scalar() : Shape()};
  for (Dim dim : facts.dims)
    if (StringRef name = solver->algebra.nameOf(dim); !name.empty())
      type.shape.addSymbolicDim(name);
    else
      type.shape.addDim(dim.constant().value_or(Shape::dynamic));
  return type;
}

TensorType Shapes::typeOf(OutDataAnchor value) {
  TensorType inferred = toType(of(value));
  if (value.index() >= value.node().numOutputs())
    return inferred;
  TensorType declared = value.type();
  const Shape &known = inferred.shape;
  if (!declared.shape.hasRank() ||
      (known.hasRank() && known.rank() != declared.shape.rank()))
    return inferred;

  Shape shape = Shape::scalar();
  for (size_t axis = 0; axis < declared.shape.rank(); ++axis) {
    int64_t size = declared.shape.dims()[axis];
    StringRef name = declared.shape.symbol(axis);
    // A size that follows an input's is not constant, whatever the file says.
    if (known.hasRank() && (known.dims()[axis] >= 0 ||
                            (name.empty() && !known.symbol(axis).empty()))) {
      size = known.dims()[axis];
      name = known.symbol(axis);
    }
    if (name.empty())
      shape.addDim(size);
    else
      shape.addSymbolicDim(name);
  }
  return {inferred.element, std::move(shape)};
}
