#include "espalier/IR/Interface.h"

#include "Support/Format.h"

#include "espalier/IR/GraphLoader.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace espalier;

namespace {

struct Location {
  Node node;
  unsigned port = 0;
};

/// Looks up a fixed set of names in one graph.
class NameFinder {
public:
  /// `specs` are the names to come, each perhaps with a type.
  NameFinder(const Graph &graph, ArrayRef<StringRef> specs);

  Expected<NamedTensor> findTensor(StringRef spec) const;
  Expected<Node> findNode(StringRef name) const;

private:
  Location locateDirectly(StringRef name) const;
  Expected<Location> locate(StringRef name) const;
  Error unknown(StringRef name, bool wantsNode) const;

  const Graph &graph;
  bool namesValues;
  llvm::StringMap<Location> values;
};

} // namespace

NameFinder::NameFinder(const Graph &graph, ArrayRef<StringRef> specs)
    : graph(graph), namesValues(graph.semantics().namesValues()) {
  if (!namesValues || specs.empty())
    return;
  for (StringRef spec : specs)
    for (StringRef name : {spec, spec.rsplit('=').first})
      values.try_emplace(name);
  for (const TensorAlias &alias : graph.aliases())
    values.try_emplace(alias.tensor);
  for (Node node : graph.nodes())
    for (OutDataAnchor value : node.outputs())
      if (auto wanted = values.find(value.name());
          wanted != values.end() && !value.name().empty())
        wanted->second = {node, value.index()};
}

Location NameFinder::locateDirectly(StringRef name) const {
  if (namesValues)
    return values.lookup(name);
  auto visible = [&](StringRef nodeName) {
    Node node = graph.findNode(nodeName);
    return node && !node.is(Trait::Implicit) ? node : Node();
  };
  if (Node node = visible(name))
    return {node, 0};
  auto [nodeName, digits] = name.rsplit(':');
  unsigned port = 0;
  if (digits.getAsInteger(10, port))
    return {};
  return {visible(nodeName), port};
}

/// Finds no node if the name is unknown.
Expected<Location> NameFinder::locate(StringRef name) const {
  Location found = locateDirectly(name);
  if (found.node)
    return found;
  StringRef meaning;
  for (const TensorAlias &alias : graph.aliases()) {
    if (alias.key != name)
      continue;
    Location other = locateDirectly(alias.tensor);
    if (found.node && (other.node != found.node || other.port != found.port))
      return formatError("the key {} stands for both {} and {}", quote(name),
                         quote(meaning), quote(alias.tensor));
    found = other;
    meaning = alias.tensor;
  }
  return found;
}

Error NameFinder::unknown(StringRef name, bool wantsNode) const {
  if (Node node = graph.findNode(name); node && namesValues && !wantsNode) {
    std::vector<std::string> outputs;
    for (OutDataAnchor value : node.outputs())
      if (!value.name().empty())
        outputs.push_back(quote(value.name()));
    if (!outputs.empty())
      return formatError("{} is a node, not a tensor; did you mean {}?",
                         quote(name), listSome(outputs));
  }

  NearestName nearest(namesValues ? name : name.rsplit(':').first);
  for (Node node : graph.nodes()) {
    if ((wantsNode || !namesValues) && !node.is(Trait::Implicit))
      nearest.consider(node.name());
    if (namesValues)
      for (OutDataAnchor value : node.outputs())
        nearest.consider(value.name());
  }
  for (const TensorAlias &alias : graph.aliases())
    nearest.consider(alias.key);
  return formatError("no {} is called {}{}", wantsNode ? "node" : "tensor",
                     quote(name), nearest.suggestion());
}

static Error checkPort(const Graph &graph, Location tensor) {
  unsigned count = graph.semantics()
                       .countOutputs(tensor.node)
                       .value_or(GraphLoader::maxOutputs);
  if (tensor.port < count)
    return Error::success();
  if (count == 0)
    return formatError("{} has no outputs; to run it, make it a target",
                       describe(tensor.node));
  return formatError("{} has no output {}{}", describe(tensor.node),
                     tensor.port,
                     count == GraphLoader::maxOutputs
                         ? ""
                         : ": it has " + counted(count, "output"));
}

Expected<NamedTensor> NameFinder::findTensor(StringRef spec) const {
  // A name may itself contain '='.
  StringRef name = locateDirectly(spec).node ? spec : spec.rsplit('=').first;
  Expected<Location> found = locate(name);
  if (!found)
    return found.takeError();
  if (!found->node)
    return unknown(name, /*wantsNode=*/false);
  if (Error error = checkPort(graph, *found))
    return error;

  NamedTensor tensor{name.str(), found->node, found->port, std::nullopt};
  if (name.size() < spec.size()) {
    Expected<TensorType> type = parseTensorType(spec.substr(name.size() + 1));
    if (!type)
      return addContext(type.takeError(), quote(name));
    tensor.type = std::move(*type);
  }
  return tensor;
}

Expected<Node> NameFinder::findNode(StringRef name) const {
  if (Node node = graph.findNode(name); node && !node.is(Trait::Implicit))
    return node;
  StringRef bare = name;
  if (!namesValues)
    bare.consume_front("^");
  Expected<Location> found = locate(bare);
  if (!found)
    return found.takeError();
  if (!found->node)
    return unknown(name, /*wantsNode=*/true);
  return found->node;
}

Expected<Node> espalier::resolveNode(const Graph &graph, StringRef name) {
  return NameFinder(graph, name).findNode(name);
}

Expected<ResolvedInterface> espalier::resolve(const Graph &graph,
                                              const Interface &interface) {
  std::vector<StringRef> specs;
  for (const auto *names :
       {&interface.feeds, &interface.fetches, &interface.targets})
    specs.insert(specs.end(), names->begin(), names->end());
  NameFinder finder(graph, specs);

  std::vector<std::string> problems;
  auto collect = [&](StringRef role, auto found, auto &into) {
    if (found)
      into.push_back(std::move(*found));
    else
      problems.push_back(
          formatText("{}: {}", role, llvm::toString(found.takeError())));
  };
  ResolvedInterface resolved;
  for (StringRef feed : interface.feeds)
    collect("feed", finder.findTensor(feed), resolved.feeds);
  for (StringRef fetch : interface.fetches)
    collect("fetch", finder.findTensor(fetch), resolved.fetches);
  for (StringRef target : interface.targets)
    collect("target", finder.findNode(target), resolved.targets);

  std::map<std::pair<NodeId, unsigned>, StringRef> fed;
  for (const NamedTensor &feed : resolved.feeds)
    if (auto [first, isNew] =
            fed.try_emplace({feed.node.id(), feed.port}, feed.name);
        !isNew)
      problems.push_back(
          formatText("feed: one tensor is fed twice, as {} and {}",
                     quote(first->second), quote(feed.name)));

  if (!problems.empty())
    return makeError(llvm::join(problems, "\n"));
  return resolved;
}

std::vector<Node> espalier::likelyOutputs(const Graph &graph) {
  // Results are pure and were named by hand; what a framework adds for training
  // and saving lies deep in scopes.
  std::map<std::pair<bool, size_t>, std::vector<Node>> byUnlikeliness;
  for (Node node : graph.nodes())
    if (node.numOutputs() > 0 && !node.hasUses() && node.outControl().empty() &&
        !node.is(dataflowControl |
                 OpTraits{Trait::Input, Trait::Constant, Trait::Implicit}))
      byUnlikeliness[{!node.is(Trait::Pure), node.name().count('/')}].push_back(
          node);

  std::vector<Node> ends;
  for (const auto &entry : byUnlikeliness)
    llvm::append_range(ends, entry.second);
  return ends;
}

Error espalier::requireOutputs(const Graph &graph) {
  if (!graph.netOutputs().empty())
    return Error::success();
  std::vector<std::string> likely;
  for (Node node : likelyOutputs(graph))
    likely.push_back(quote(node.output().label()));
  return makeError(
      "the graph declares no outputs; name them with --fetch or --target" +
      (likely.empty() ? ""
                      : "\nlikely outputs: " + listSome(likely) +
                            "\n'espalier info' tells them apart"));
}
