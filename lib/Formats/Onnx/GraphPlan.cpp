#include "Formats/Onnx/GraphPlan.h"

#include "Formats/Onnx/Messages.h"
#include "Formats/Onnx/Semantics.h"
#include "Support/Format.h"

#include "espalier/Support/HashIndex.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::onnx;

namespace {

/// The names that a graph and those around it have given out.
class Scopes {
public:
  void enter(uint32_t expectedNames) {
    index.reserve(names.size() + expectedNames);
    open.push_back(uint32_t(isOpen.size()));
    isOpen.push_back(true);
  }
  void leave() { isOpen.reset(open.pop_back_val()); }
  size_t depth() const { return open.size(); }

  uint32_t hash(StringRef name) const {
    auto hash = uint32_t(hashBytes(name));
    index.prefetch(hash);
    return hash;
  }

  /// Takes `name` for the innermost graph, and returns whether it was free.
  bool claim(StringRef name, uint32_t hash) {
    NameId known = index.insert(hash, names.nextId(), [&](NameId id) {
      return StringRef(names[id].text, names[id].size) == name;
    });
    if (!known)
      names.push({name.data(), uint32_t(name.size()), open.back()});
    else if (isOpen.test(names[known].scope))
      return false;
    else
      names[known].scope = open.back();
    return true;
  }
  bool claim(StringRef name) { return claim(name, hash(name)); }

private:
  struct Name {
    const char *text;
    uint32_t size;
    uint32_t scope;
  };
  using NameId = Id<Name>;

  HashIndex<NameId> index;
  DenseArray<NameId, Name> names;
  SmallVector<uint32_t> open;
  llvm::BitVector isOpen;
};

class Planner {
public:
  Planner(GraphPlans &plans, bool rewritesInitializers)
      : plans(plans), rewritesInitializers(rewritesInitializers) {}

  Error plan(const Graph &graph);

private:
  using ValueSet = llvm::DenseSet<std::pair<uint32_t, uint32_t>>;

  Error findResults(const Graph &graph, GraphPlan &plan);
  Error nameCaptures(const Graph &graph, GraphPlan &plan);
  Error claimInterface(const Graph &graph, GraphPlan &plan, ValueSet &claimed);
  Error nameValues(const Graph &graph, GraphPlan &plan);
  void addAliases(GraphPlan &plan);
  StringRef makeName(StringRef hint);

  GraphPlans &plans;
  bool rewritesInitializers;
  Scopes scopes;
  uint64_t nextSuffix = 1;
};

} // namespace

static std::pair<uint32_t, uint32_t> keyOf(OutDataAnchor value) {
  return {value.node().id().index(), value.index()};
}

bool onnx::isAbsorbed(Node node) {
  if (!node.is({Trait::Input, Trait::Constant}) || node.numOutputs() != 1)
    return false;
  OutDataAnchor value = node.output();
  if (node.is(Trait::Input))
    return node.graph().isMain() && node.operand(0) && value.name().empty() &&
           !value.hasUses() && !node.source().empty();
  return value.hasUses() && llvm::all_of(value.uses(), [](InDataAnchor use) {
           return use.node().is(Trait::Input);
         });
}

static bool hasNewOp(Node node) {
  return node.staleParts().has(Stale::Op) &&
         node.op() != OpName::ofNode(messageIn(node.source())).str();
}

/// Calls `visit` on each value that `graph` defines and that needs a name, with
/// a hint for one.
template <typename Visit>
static void forEachDefinition(const Graph &graph, Visit visit) {
  SmallVector<StringRef> loaded;
  for (Node node : graph.nodes()) {
    if (node.is({Trait::NetOutput, Trait::Capture}) || isAbsorbed(node))
      continue;
    loaded.clear();
    for (OutDataAnchor value : node.outputs()) {
      if (!value.name().empty()) {
        visit(value, value.name());
        continue;
      }
      if (loaded.empty() && hasSource(node, SourceKind::Node))
        for (Field field : wire::fields(messageIn(node.source())))
          if (field.key == NodeProto::output)
            loaded.push_back(field.bytes);
      bool wasLoaded = value.index() < loaded.size();
      if (wasLoaded && !loaded[value.index()].empty())
        visit(value, loaded[value.index()]);
      else if (!wasLoaded || value.hasUses() || hasNewOp(node))
        visit(value, node.name().empty() ? node.op().ltrim('_') : node.name());
    }
  }
}

StringRef Planner::makeName(StringRef hint) {
  StringRef name = hint;
  while (name.empty() || !scopes.claim(name))
    name =
        StringRef(formatText("{}_{}", hint, nextSuffix++)).copy(plans.newNames);
  return name;
}

Error Planner::findResults(const Graph &graph, GraphPlan &plan) {
  SmallVector<Node> netOutputs = graph.netOutputs();
  if (netOutputs.size() > 1)
    return formatError("{} has more than one NetOutput", describe(graph));
  if (netOutputs.empty())
    return Error::success();
  plan.netOutput = netOutputs.front();
  for (OutDataAnchor value : plan.netOutput.operands()) {
    if (!value)
      return formatError("output {} of {} is not connected",
                         plan.results.size(), describe(graph));
    plan.results.push_back({value, {}});
  }
  return Error::success();
}

Error Planner::nameCaptures(const Graph &graph, GraphPlan &plan) {
  for (Node capture : graph.captures()) {
    InDataAnchor outer = capture.capturedInput();
    if (!outer || !outer.source())
      return formatError("{} in {} stands for no value of an enclosing graph",
                         describe(capture), describe(graph));
    StringRef name = plans.of(*graph.parent()).nameOf(outer.source());
    if (name != capture.output().name())
      plan.rename(capture, name);
  }
  return Error::success();
}

/// Lets the values that are known by name from outside choose first.
Error Planner::claimInterface(const Graph &graph, GraphPlan &plan,
                              ValueSet &claimed) {
  auto claim = [&](OutDataAnchor value) {
    if (value.name().empty() || claimed.contains(keyOf(value)))
      return true;
    return scopes.claim(value.name()) && claimed.insert(keyOf(value)).second;
  };
  if (graph.isMain()) {
    SmallVector<OutDataAnchor> interface;
    llvm::append_range(interface, graph.inputs());
    for (const GraphPlan::Result &result : plan.results)
      interface.push_back(result.value);
    for (OutDataAnchor value : interface)
      if (!claim(value))
        return formatError("two of the model's inputs and outputs are called "
                           "{}, but are not the same value",
                           quote(value.name()));
  }
  for (Node node : graph.pinnedNodes())
    if (!node.is({Trait::NetOutput, Trait::Capture}))
      llvm::for_each(node.outputs(), claim);
  return Error::success();
}

Error Planner::nameValues(const Graph &graph, GraphPlan &plan) {
  ValueSet claimed;
  if (Error error = claimInterface(graph, plan, claimed))
    return error;

  struct Definition {
    OutDataAnchor value;
    StringRef hint;
    uint32_t hash;
  };
  // Names are claimed a batch late, when the table's memory has been loaded.
  constexpr size_t batchSize = 16;
  SmallVector<Definition, batchSize> batch;
  std::vector<Definition> nameless;
  auto claimBatch = [&] {
    for (const Definition &next : batch)
      if (next.value.name().empty() || (!scopes.claim(next.hint, next.hash) &&
                                        !claimed.contains(keyOf(next.value))))
        nameless.push_back(next);
    batch.clear();
  };
  forEachDefinition(graph, [&](OutDataAnchor value, StringRef hint) {
    batch.push_back({value, hint, scopes.hash(hint)});
    if (batch.size() == batchSize)
      claimBatch();
  });
  claimBatch();

  for (const Definition &next : nameless)
    plan.rename(next.value, makeName(next.hint));
  return Error::success();
}

/// Runtimes want each result of a body or function to be a value of its own,
/// defined there. Those that were loaded otherwise stay so.
void Planner::addAliases(GraphPlan &plan) {
  auto declaredName = [&](size_t index) {
    return index < plan.netOutput.numOutputs()
               ? plan.netOutput.output(unsigned(index)).name()
               : StringRef();
  };
  ValueSet returned;
  SmallVector<size_t> changed;
  for (size_t index = 0; index < plan.results.size(); ++index) {
    OutDataAnchor value = plan.results[index].value;
    StringRef name = declaredName(index);
    if (liesIn(name, value.node().graph().source()) && name == value.name())
      returned.insert(keyOf(value));
    else
      changed.push_back(index);
  }
  for (size_t index : changed) {
    OutDataAnchor value = plan.results[index].value;
    if ((value.node().is({Trait::Input, Trait::Capture}) ||
         !returned.insert(keyOf(value)).second) &&
        canForward(value))
      plan.results[index].alias =
          makeName(declaredName(index).empty() ? plan.nameOf(value)
                                               : declaredName(index));
  }
}

/// Whether all names in `graph` are those that it was loaded with.
static bool hasLoadedNames(const Graph &graph) {
  bool loaded = true;
  StringRef source = graph.source();
  forEachDefinition(graph, [&](OutDataAnchor value, StringRef) {
    loaded &= liesIn(value.name(), source);
  });
  return loaded;
}

Error Planner::plan(const Graph &graph) {
  if (scopes.depth() > maxNesting)
    return nestedTooDeeply();
  GraphPlan &plan = *(plans.byGraph[&graph] = std::make_unique<GraphPlan>());
  plan.isVerbatim =
      !graph.source().empty() && !graph.mutations().any() &&
      !(rewritesInitializers &&
        llvm::any_of(graph.nodesWith(Trait::Implicit), isInitializer));
  if (!graph.owner() && plan.isVerbatim && !rewritesInitializers &&
      !graph.allMutations().any())
    return Error::success();

  if (Error error = findResults(graph, plan))
    return error;
  if (Error error = nameCaptures(graph, plan))
    return error;
  std::vector<Graph *> bodies = graph.children();
  llvm::erase_if(bodies, [](Graph *child) { return child->isFunction(); });
  // The reader has seen to it that those differ.
  if (graph.isMain() && bodies.empty() && hasLoadedNames(graph))
    return Error::success();

  scopes.enter(uint32_t(graph.numNodes()));
  if (Error error = nameValues(graph, plan))
    return error;
  if (!graph.isMain())
    addAliases(plan);
  plan.isVerbatim &= plan.names.empty();
  for (const Graph *body : bodies) {
    if (Error error = this->plan(*body))
      return error;
    plan.isVerbatim &= plans.of(*body).isVerbatim;
  }
  scopes.leave();
  return Error::success();
}

Expected<GraphPlans> onnx::planGraph(const Graph &top,
                                     bool rewritesInitializers) {
  GraphPlans plans;
  if (Error error = Planner(plans, rewritesInitializers).plan(top))
    return error;
  return plans;
}
