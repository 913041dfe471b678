/// \file
/// Graphs and op sets that tests in several folders use.

#ifndef ESPALIER_UNITTESTS_TESTGRAPHS_H
#define ESPALIER_UNITTESTS_TESTGRAPHS_H

#include "espalier/IR/Graph.h"

namespace espalier {

/// "values": the built-in ops, but with named values and no control edges.
inline std::optional<OpSet> findValueOpSet(StringRef name, int64_t version) {
  struct Semantics final : OpSemantics {
    bool namesValues() const override { return true; }
    bool hasControlEdges() const override { return false; }
  };
  if (name != "values")
    return std::nullopt;
  return OpSet(name.str(), version, std::make_shared<Semantics>());
}

/// The labels of nodes or values, with spaces between them.
template <typename Range>
std::string labelsOf(const Range &items) {
  std::string labels;
  for (auto item : items)
    labels += (labels.empty() ? "" : " ") + item.label();
  return labels;
}

/// Two nested loops, between `x` and `after`.
inline constexpr llvm::StringLiteral nestedLoops = R"(
  x = Data()
  enter = Enter(x) {frame_name = "outer"}
  merge = Merge(enter, next)
  limit = Const(^merge)
  less = Less(merge, limit)
  switch = Switch(merge, less)
  in/enter = Enter(switch:1) {frame_name = "inner"}
  in/merge = Merge(in/enter, in/next)
  in/switch = Switch(in/merge, in/merge)
  in/next = NextIteration(in/switch:1)
  in/exit = Exit(in/switch)
  next = NextIteration(in/exit)
  exit = Exit(switch)
  after = Add(exit, x)
  out = NetOutput(after)
)";

} // namespace espalier

#endif // ESPALIER_UNITTESTS_TESTGRAPHS_H
