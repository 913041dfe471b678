#include "espalier/Pass/Timing.h"

#include "Support/Format.h"

#include "espalier/Pass/Pass.h"
#include "espalier/Support/Json.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;

static StringRef toString(Timing::Kind kind) {
  if (kind == Timing::Kind::Phase)
    return "phase";
  return kind == Timing::Kind::Pass ? "pass" : "analysis";
}

void Timing::record(Kind kind, StringRef name, Milliseconds time,
                    const MutationCounts &changes) {
  auto row = llvm::find_if(allRows, [&](const Row &old) {
    return old.kind == kind && old.name == name;
  });
  if (row == allRows.end())
    row = allRows.insert(row, {kind, name.str(), 0, {}, {}});
  ++row->runs;
  row->time += time;
  row->changes += changes;
}

Error Timing::afterStep(ArrayRef<PassOutcome> outcomes, Graph &) {
  for (const PassOutcome &outcome : outcomes)
    record(Kind::Pass, outcome.pass->name(), outcome.time, outcome.changes);
  return Error::success();
}

void Timing::afterAnalysis(StringRef name, const Graph &, Milliseconds time) {
  record(Kind::Analysis, name, time, {});
}

void Timing::print(raw_ostream &os) const {
  os << formatText("{:>10} {:>5} {:>9} {:>9} {:>9} {:>9} {:>9}  {}\n", "ms",
                   "runs", "+nodes", "-nodes", "+edges", "-edges", "updates",
                   "step");
  for (const Row &row : allRows) {
    os << formatText("{:>10.3f} {:>5} ", row.time.count(), row.runs);
    for (uint64_t count : {row.changes.nodesAdded, row.changes.nodesErased,
                           row.changes.edgesAdded, row.changes.edgesRemoved,
                           row.changes.updates})
      os << formatText("{:>9} ",
                       row.kind == Kind::Pass ? std::to_string(count) : "");
    os << ' ' << row.name << (row.kind == Kind::Analysis ? " (analysis)" : "")
       << '\n';
  }
}

void Timing::printJson(raw_ostream &os) const {
  os << "{\"steps\": [";
  for (const Row &row : allRows) {
    os << (&row == allRows.data() ? "\n" : ",\n")
       << formatText(
              R"(  {{"name": {}, "kind": "{}", "ms": {:.4f}, "runs": {})",
              jsonString(row.name), ::toString(row.kind), row.time.count(),
              row.runs);
    if (row.kind == Kind::Pass)
      os << formatText(R"(, "nodes_added": {}, "nodes_erased": {}, )"
                       R"("edges_added": {}, "edges_removed": {})",
                       row.changes.nodesAdded, row.changes.nodesErased,
                       row.changes.edgesAdded, row.changes.edgesRemoved);
    os << '}';
  }
  os << "\n]}\n";
}
