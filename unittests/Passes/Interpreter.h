/// \file
/// Runs a random program by TensorFlow's rules for dead tensors and frames. It
/// picks no schedule: it finds the order of events that holds in all of them.

#ifndef ESPALIER_UNITTESTS_PASSES_INTERPRETER_H
#define ESPALIER_UNITTESTS_PASSES_INTERPRETER_H

#include "espalier/IR/Graph.h"

#include "llvm/ADT/BitVector.h"

#include <gtest/gtest.h>

#include <map>

namespace espalier {

/// What can be seen of one run.
struct Behaviour {
  struct Event {
    unsigned count = 0;
    bool isDroppable = false;
    /// The events that are sure to come before it.
    llvm::BitVector history;
  };

  /// Nothing for an output that is dead or never arrives.
  std::vector<std::optional<int32_t>> outputs;
  std::map<unsigned, Event> events;
};

/// Numbers the events, so that runs of one Interpreter can be compared.
class Interpreter {
public:
  Behaviour run(Graph &program, ArrayRef<int32_t> inputs);

  /// Whether `after` has the same outputs and effects, in no looser an order.
  ::testing::AssertionResult refines(const Behaviour &after,
                                     const Behaviour &before) const;

private:
  std::map<std::string, unsigned> eventNumbers;
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_PASSES_INTERPRETER_H
