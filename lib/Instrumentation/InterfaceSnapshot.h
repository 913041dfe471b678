/// \file
/// What the users of a model rely on, at one moment.

#ifndef ESPALIER_LIB_INSTRUMENTATION_INTERFACESNAPSHOT_H
#define ESPALIER_LIB_INSTRUMENTATION_INTERFACESNAPSHOT_H

#include "espalier/IR/Graph.h"
#include "espalier/Support/Diagnostics.h"

namespace espalier::detail {

/// Holds names and no handles, so it outlives any edit.
class InterfaceSnapshot {
public:
  explicit InterfaceSnapshot(const Graph &top);

  /// Fails with the first thing that `later` has lost or changed.
  Error checkKeptBy(const InterfaceSnapshot &later) const;

private:
  struct Input {
    std::string name;
    bool needed;
  };
  struct Output {
    /// Empty if the output is known only by its position.
    std::string name;
    bool connected;
  };
  /// The numbers of arguments and results.
  using Signature = std::pair<size_t, size_t>;

  void recordInputsAndOutputs(const Graph &top);
  void recordPins(const Graph &graph);

  Error checkInputs(ArrayRef<Input> later) const;
  Error checkOutputs(ArrayRef<Output> later) const;
  Error checkPins(const InterfaceSnapshot &later) const;
  Error checkExports(const InterfaceSnapshot &later) const;

  std::vector<Input> inputs;
  std::vector<Output> outputs;
  /// By each graph's serial, and then by name.
  std::map<uint64_t, std::map<std::string, Pins>> pins;
  std::map<std::string, Signature> exports;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_INSTRUMENTATION_INTERFACESNAPSHOT_H
