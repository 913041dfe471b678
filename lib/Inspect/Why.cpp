#include "espalier/Inspect/Why.h"

#include "Inspect/JsonWriter.h"
#include "Inspect/Table.h"
#include "Support/Format.h"

#include "espalier/Inspect/Find.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

using namespace espalier;
using namespace espalier::inspect;

namespace {

/// Follows one node through a pipeline, and fails it once the node is gone.
class NodeWatcher final : public Instrumentation {
public:
  NodeWatcher(Node node, Explanation &explanation);

  bool watchesRewrites() const override { return true; }
  bool followsNode(Node other) const override {
    return llvm::is_contained(followed, other);
  }
  void afterRewrite(const RewriteRecord &rewrite) override;
  Error afterStep(ArrayRef<PassOutcome> outcomes, Graph &) override;
  Error poll(const Progress &) override { return stopIfGone(); }

private:
  Error stopIfGone() const {
    return explanation.isRemoved ? makeError("the node is gone")
                                 : Error::success();
  }
  void noteRemoval(const Pass &pass, StringRef reason);

  Explanation &explanation;
  Graph &mainGraph;
  /// The node, then the owners around it. They may dangle.
  SmallVector<Node> followed;
  uint64_t serial;
  /// The name of the function around these, if there is one.
  std::optional<std::string> function;
};

} // namespace

NodeWatcher::NodeWatcher(Node node, Explanation &explanation)
    : explanation(explanation), mainGraph(node.graph().mainGraph()),
      serial(node.graph().serial()) {
  for (; node; node = node.graph().owner())
    followed.push_back(node);
  if (const Graph &outermost = followed.back().graph(); outermost.isFunction())
    function = outermost.name().str();
}

void NodeWatcher::noteRemoval(const Pass &pass, StringRef reason) {
  explanation.isRemoved = true;
  explanation.remarks.push_back({.kind = Remark::Kind::Removed,
                                 .pass = pass.name().str(),
                                 .node = explanation.name,
                                 .op = explanation.op,
                                 .reason = reason.str()});
}

void NodeWatcher::afterRewrite(const RewriteRecord &rewrite) {
  if (explanation.isRemoved)
    return;
  if (function && !mainGraph.findFunction(*function))
    return noteRemoval(*rewrite.pass, rewrite.reason);
  if (rewrite.removed.empty())
    return;

  // Another instrumentation may have had other nodes recorded.
  for (Node node : llvm::reverse(followed)) {
    auto removal = llvm::find_if(
        rewrite.removed, [&](const auto &one) { return one.handle == node; });
    if (removal == rewrite.removed.end())
      continue;
    explanation.remarks.push_back(
        remarkOn(rewrite, size_t(removal - rewrite.removed.begin())));
    if ((explanation.isRemoved = removal->erased))
      return;
  }
}

/// A pass may also remove nodes of other graphs than the one that it runs on.
Error NodeWatcher::afterStep(ArrayRef<PassOutcome> outcomes, Graph &) {
  auto isHome = [&](const Graph *graph) { return graph->serial() == serial; };
  if (!explanation.isRemoved && (llvm::none_of(mainGraph.allGraphs(), isHome) ||
                                 followed.front().isErased())) {
    const PassOutcome *culprit =
        llvm::find_if(outcomes.drop_back(),
                      [](const auto &one) { return one.changes.any(); });
    noteRemoval(*culprit->pass, "");
  }
  return stopIfGone();
}

Expected<Explanation> espalier::explainNode(Node node, PassManager &pipeline,
                                            RunOptions options) {
  Explanation explanation{qualifiedName(node), node.op().str()};
  NodeWatcher watcher(node, explanation);
  options.instrumentations.push_back(&watcher);
  Error error = pipeline.run(node.graph().mainGraph(), options);
  if (explanation.isRemoved)
    llvm::consumeError(std::move(error));
  else if (error)
    return error;
  else
    explanation.chain = findChain(node);
  return explanation;
}

namespace {

struct Wording {
  const char *key;
  const char *words;
};

} // namespace

static Wording wordingOf(Chain::Need need) {
  static constexpr auto all = std::to_array<Wording>({
      {"", ""},
      {"data", "is read by"},
      {"control", "must run before"},
      {"body", "is in a body of"},
      {"call", "is in a function of"},
  });
  return all[size_t(need)];
}

static Wording wordingOf(Chain::Root root) {
  static constexpr auto all = std::to_array<Wording>({
      {"output", "is an output"},
      {"target", "is a target"},
      {"input", "is an input, and those stay unless the outputs are chosen"},
      {"pinned", "is pinned: it was asked for, or the model names it outside "
                 "its graph"},
      {"exported", "is in a function that the model exports"},
  });
  return all[size_t(root)];
}

static void printChain(raw_ostream &os, const Chain &chain, Palette paint) {
  constexpr size_t shownAtEachEnd = 20;
  ArrayRef<Chain::Link> links = chain.links;
  Table table(paint, {Tone::Faint, Tone::Strong, Tone::Plain});
  for (size_t index = 0; index < links.size(); ++index) {
    if (index == shownAtEachEnd && links.size() > 2 * shownAtEachEnd + 1) {
      table.add({"", formatText("({} more; --json lists all)",
                                grouped(links.size() - 2 * shownAtEachEnd))});
      index = links.size() - shownAtEachEnd;
    }
    auto [node, need] = links[index];
    table.add({wordingOf(need).words, qualifiedName(node), node.op().str()});
  }
  table.print(os);
  os << "  " << (links.size() > 1 ? "which " : "It ")
     << wordingOf(chain.root).words << ".\n";
}

void Explanation::print(raw_ostream &os, Palette paint) const {
  os << describeNode(name, op) << ' '
     << (isRemoved ? paint(Tone::Bad, "goes") : paint(Tone::Good, "stays"))
     << ":\n";
  for (const Remark &remark : remarks)
    os << "  " << printable(toString(remark)) << '\n';
  if (chain)
    printChain(os, *chain, paint);
  else if (!isRemoved)
    os << "  No output depends on it, but no pass removes it.\n";
}

void Explanation::printJson(raw_ostream &os) const {
  JsonWriter json(os);
  json.object([&] {
    json["node"].string(name);
    json["op"].string(op);
    json["removed"].boolean(isRemoved);
    json["rewrites"].objects(remarks, [&](const Remark &remark) {
      json["pass"].string(remark.pass);
      json["reason"].stringOrNull(remark.reason);
      json["node"].string(remark.node);
      json["replacement"].stringOrNull(remark.replacement);
    });
    json["chain"].objects(chain ? ArrayRef<Chain::Link>(chain->links)
                                : ArrayRef<Chain::Link>(),
                          [&](Chain::Link link) {
                            json["node"].string(qualifiedName(link.node));
                            json["op"].string(link.node.op());
                            json["edge"].stringOrNull(wordingOf(link.need).key);
                          });
    json["root"].stringOrNull(chain ? wordingOf(chain->root).key : "");
  });
  os << '\n';
}
