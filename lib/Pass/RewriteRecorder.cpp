#include "Pass/RewriteRecorder.h"

#include "IR/GraphImpl.h"

using namespace espalier;
using namespace espalier::detail;

static std::vector<Graph *> watched(Graph &graph, bool nested) {
  return nested ? graph.allGraphs() : std::vector<Graph *>{&graph};
}

static std::string describeIfNested(const Graph &graph) {
  return graph.isMain() ? "" : describe(graph);
}

RewriteRecorder::RewriteRecorder(Graph &graph, bool nested, Hooks &hooks)
    : graph(graph), nested(nested), hooks(hooks),
      counts(nested ? tally : graph.mutations()), before(counts) {
  if (nested)
    outerTally = std::exchange(GraphImpl::of(graph.mainGraph()).tally, &tally);
  for (Graph *one : watched(graph, nested))
    one->addListener(*this);
}

RewriteRecorder::~RewriteRecorder() {
  for (Graph *one : watched(graph, nested))
    one->removeListener(*this);
  if (nested)
    GraphImpl::of(graph.mainGraph()).tally = outerTally;
  if (outerTally)
    *outerTally += tally;
}

bool RewriteRecorder::begin(const Pass &pass, Node newSubject,
                            const Twine &why) {
  end();
  subject = newSubject;
  record.pass = &pass;
  record.graph.clear();
  record.subject.clear();
  if (!subject || hooks.followsNode(subject)) {
    record.graph = describeIfNested(subject ? subject.graph() : graph);
    record.subject = subject ? subject.label() : "";
  }
  SmallVector<char, 128> joined;
  StringRef text = why.toStringRef(joined);
  reason.assign(text.begin(), text.end());
  return hooks.allowRewrite(pass);
}

void RewriteRecorder::report() {
  record.changes = counts - std::exchange(before, counts);
  record.reason.assign(reason.data(), reason.size());
  hooks.afterRewrite(record);
  record.removed.clear();
  fates.clear();
  lastRemoved = {};
}

RewriteRecord::Removal &RewriteRecorder::removalOf(Node node, Fate &fate) {
  if (!fate.removal) {
    fate.removal = record.removed.size();
    RewriteRecord::Removal &removal = record.removed.emplace_back();
    removal.graph = describeIfNested(node.graph());
    // By now the subject may have handed its name to its replacement.
    removal.node = node == subject ? record.subject : node.label();
    removal.op = node.op().str();
    removal.handle = node;
    for (OutDataAnchor value : node.outputs())
      if (!value.name().empty())
        removal.values.push_back(value.name().str());
  }
  RewriteRecord::Removal &removal = record.removed[*fate.removal];
  if (fate.heir && !fate.heir.isErased())
    removal.replacement = fate.heir.label();
  return removal;
}

void RewriteRecorder::edgeAdded(Node from, Node to) {
  auto [former, reader] = std::exchange(lastRemoved, {});
  if (reader != to || former == from || former.isErased() ||
      !hooks.followsNode(former))
    return;
  Fate &fate = fateOf(former);
  if (!fate.heir)
    fate.heir = from;
  if (!former.hasUses() && former.outControl().empty())
    removalOf(former, fate);
}

void RewriteRecorder::nodeErasing(Node node) {
  if (hooks.followsNode(node))
    removalOf(node, fateOf(node)).erased = true;
}
