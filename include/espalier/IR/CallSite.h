/// \file
/// How a node runs other graphs, in terms that hold for every format.

#ifndef ESPALIER_IR_CALLSITE_H
#define ESPALIER_IR_CALLSITE_H

#include "espalier/Support/LLVM.h"

#include <optional>

namespace espalier {

class Graph;

/// Values travel in lanes. Lane K enters at the node's input `firstInput + K`
/// and arrives at each callee's argument `firstArgument + K`. It leaves a
/// callee as its result `firstResult + K` and comes out at the node's output K.
/// In a loop the two halves are one lane, which goes round.
struct CallSite {
  enum class Kind : uint8_t {
    /// Runs its one callee once.
    Call,
    /// Runs the callee that input 0 selects: false is 0, and any index out of
    /// range is the last.
    Branch,
    /// Runs its callee again and again.
    Loop,
  };

  Kind kind = Kind::Call;
  SmallVector<Graph *, 2> callees;
  unsigned firstInput = 0;
  unsigned firstArgument = 0;
  unsigned firstResult = 0;
  /// So many lanes at the front must stay, even if nothing uses them.
  unsigned fixedLanes = 0;
  /// If not, a selector or a condition counts only as a scalar.
  bool ignoresRank = false;

  /// What ends a loop: a graph that takes the lanes and gives a condition, or
  /// inputs of the node that hold the most trips and the first condition.
  /// @{
  Graph *condition = nullptr;
  std::optional<unsigned> tripCountInput;
  std::optional<unsigned> conditionInput;
  /// @}
};

} // namespace espalier

#endif // ESPALIER_IR_CALLSITE_H
