#include "espalier/Pass/PassRegistry.h"

#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

namespace {

class NodeFunctionPass final : public NodePass {
public:
  using Function = std::function<void(Node, PassContext &)>;
  explicit NodeFunctionPass(Function function)
      : function(std::move(function)) {}

  void run(Node node, PassContext &context) override {
    function(node, context);
  }

private:
  Function function;
};

class GraphFunctionPass final : public GraphPass {
public:
  using Function = std::function<Error(Graph &, PassContext &)>;
  explicit GraphFunctionPass(Function function)
      : function(std::move(function)) {}

  Error run(Graph &graph, PassContext &context) override {
    return function(graph, context);
  }

private:
  Function function;
};

} // namespace

void PassRegistry::add(StringRef name, StringRef description,
                       PassFactory create, ArrayRef<StringRef> aliases) {
  allEntries.push_back(
      {name.str(),
       description.str(),
       std::vector<std::string>(aliases.begin(), aliases.end()),
       std::move(create),
       {}});
}

void PassRegistry::addNodePass(StringRef name, StringRef description,
                               NodeFunctionPass::Function run) {
  add(name, description, [run = std::move(run)] {
    return std::make_unique<NodeFunctionPass>(run);
  });
}

void PassRegistry::addGraphPass(StringRef name, StringRef description,
                                GraphFunctionPass::Function run) {
  add(name, description, [run = std::move(run)] {
    return std::make_unique<GraphFunctionPass>(run);
  });
}

void PassRegistry::addPipeline(StringRef name, StringRef description,
                               StringRef pipeline) {
  allEntries.push_back({name.str(), description.str(), {}, {}, pipeline.str()});
}

void PassRegistry::addAnalysis(AnalysisEntry analysis) {
  allAnalyses.push_back(std::move(analysis));
}

void PassRegistry::defineOp(StringRef opSet, StringRef op, OpTraits traits) {
  opDefinitions.push_back({opSet.str(), [op = op.str(), traits](OpSet &ops) {
                             ops.define(op, traits);
                           }});
}

void PassRegistry::defineOp(StringRef opSet, OpMapping mapping) {
  opDefinitions.push_back(
      {opSet.str(),
       [mapping = std::move(mapping)](OpSet &ops) { ops.define(mapping); }});
}

void PassRegistry::applyOpDefinitions(Graph &graph) const {
  if (opDefinitions.empty())
    return;
  for (Graph *one : graph.allGraphs()) {
    OpSet extended = one->opSet();
    for (const OpDefinition &definition : opDefinitions)
      if (definition.opSet == extended.name())
        definition.apply(extended);
    one->setOpSet(std::move(extended));
  }
}

void PassRegistry::addOpSet(OpSet opSet) {
  allOpSets.push_back(std::move(opSet));
}

OpSetLookup PassRegistry::opSets(OpSetLookup others) const {
  return [own = allOpSets, others = std::move(others)](
             StringRef name, int64_t version) -> std::optional<OpSet> {
    for (const OpSet &opSet : llvm::reverse(own))
      if (opSet.name() == name && opSet.version() == version)
        return opSet;
    return others ? others(name, version) : std::nullopt;
  };
}

static SmallVector<StringRef> namesOf(const PassRegistry::Entry &entry) {
  SmallVector<StringRef> names = {entry.name};
  names.append(entry.aliases.begin(), entry.aliases.end());
  return names;
}

static SmallVector<StringRef>
namesOf(const PassRegistry::AnalysisEntry &entry) {
  return {entry.name};
}

template <typename Entry>
static Expected<const Entry &> findIn(ArrayRef<Entry> entries, StringRef name,
                                      StringRef kind) {
  const Entry *found = nullptr;
  for (const Entry &entry : entries)
    for (StringRef candidate : namesOf(entry))
      if (candidate == name && std::exchange(found, &entry))
        return formatError("the {} {} is registered twice", kind, quote(name));
  if (found)
    return *found;

  NearestName nearest(name);
  for (const Entry &entry : entries)
    for (StringRef candidate : namesOf(entry))
      nearest.consider(candidate);
  return formatError("unknown {} {}{}", kind, quote(name),
                     nearest.suggestion());
}

Expected<const PassRegistry::Entry &> PassRegistry::find(StringRef name) const {
  return findIn(entries(), name, "pass");
}

Expected<const PassRegistry::AnalysisEntry &>
PassRegistry::findAnalysis(StringRef name) const {
  return findIn(analyses(), name, "analysis");
}
