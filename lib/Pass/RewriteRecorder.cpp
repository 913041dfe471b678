#include "Pass/RewriteRecorder.h"

using namespace espalier;
using namespace espalier::detail;

static std::vector<Graph *> watched(Graph &graph, bool nested) {
  return nested ? graph.allGraphs() : std::vector<Graph *>{&graph};
}

RewriteRecorder::RewriteRecorder(Graph &graph, bool nested,
                                 Instrumentation &hooks)
    : graph(graph), nested(nested), hooks(hooks), before(countChanges()) {
  for (Graph *one : watched(graph, nested))
    one->addListener(*this);
}

RewriteRecorder::~RewriteRecorder() {
  for (Graph *one : watched(graph, nested))
    one->removeListener(*this);
}

bool RewriteRecorder::begin(const Pass &pass, Node newSubject,
                            const Twine &why) {
  end();
  subject = newSubject;
  record.pass = &pass;
  record.graph = subject ? &subject.graph() : &graph;
  record.subject = subject ? subject.label() : "";
  record.reason = why.str();
  return hooks.allowRewrite(pass);
}

void RewriteRecorder::end() {
  MutationCounts now = countChanges();
  record.changes = now - std::exchange(before, now);
  if (record.changes.any())
    hooks.afterRewrite(record);
  record.removed.clear();
  heirs.clear();
  lastRemoved = {};
}

void RewriteRecorder::edgeAdded(Node from, Node to) {
  auto [former, reader] = std::exchange(lastRemoved, {});
  if (reader == to)
    heirs.try_emplace({to.graph().serial(), former.id()}, from);
}

void RewriteRecorder::nodeErasing(Node node) {
  auto heir = heirs.find({node.graph().serial(), node.id()});
  bool replaced = heir != heirs.end() && !heir->second.isErased();
  // By now the subject may have handed its name to its replacement.
  record.removed.push_back({node == subject ? record.subject : node.label(),
                            node.op().str(),
                            replaced ? heir->second.label() : ""});
}
