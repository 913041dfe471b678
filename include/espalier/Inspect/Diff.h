/// \file
/// What differs between two models.

#ifndef ESPALIER_INSPECT_DIFF_H
#define ESPALIER_INSPECT_DIFF_H

#include "espalier/Formats/Model.h"
#include "espalier/Inspect/Style.h"

#include <array>

namespace espalier {

struct Difference {
  enum class Kind : uint8_t { Added, Removed, Changed };
  enum class Part : uint8_t {
    /// A node that only one model has.
    Node,
    /// The parts of a node that both have.
    /// @{
    Name,
    Op,
    Device,
    Input,
    ControlInput,
    Output,
    Attribute,
    Weight,
    Body,
    /// @}
    /// The parts of the model.
    /// @{
    Function,
    Fact,
    Signature,
    File,
    /// @}
  };

  Kind kind;
  Part part;
  /// Of the first model if it is removed, or else of the second. Null for a
  /// part of the model.
  Node node;
  /// Which input, attribute, function and so on.
  std::string key;
  /// In words, and short. Empty on the side that lacks the part.
  std::string before;
  std::string after;
  /// How two weights of one type differ.
  std::string detail;
};

struct DiffCounts {
  /// Indexed by Difference::Kind.
  using ByKind = std::array<uint64_t, 3>;

  bool any() const;

  /// Nodes and edges include those of a body or function that comes or goes.
  ByKind nodes{};
  ByKind edges{};
  ByKind attributes{};
  ByKind weights{};
  /// Bodies, and the parts of the model.
  ByKind others{};
};

using DifferenceHandler = function_ref<void(const Difference &)>;

/// Pairs nodes by name, or by the name of their first output where the op set
/// names values; their order does not count. Hands each difference to `handle`,
/// if there is one, and those of one node in a row. Takes linear time.
DiffCounts compareGraphs(const Graph &before, const Graph &after,
                         DifferenceHandler handle = {});

/// The same, with the metadata. Of two formats, only the graphs are compared.
DiffCounts compareModels(const Model &before, const Model &after,
                         DifferenceHandler handle = {});

struct DiffPrintOptions {
  /// What to call the models.
  std::string beforeName = "before";
  std::string afterName = "after";
  bool onlyCounts = false;
  bool json = false;
  Palette paint = Palette();
};

/// Prints the differences as they are found. The text for equal models is
/// empty.
DiffCounts printDiff(const Model &before, const Model &after, raw_ostream &os,
                     const DiffPrintOptions &options = {});

/// The paths of the numbered dumps in `folder`, in order: GraphEngine's
/// "ge_proto_N_STAGE.txt", or the "N-STEP.esp" of a GraphPrinter.
Expected<std::vector<std::string>> listDumps(StringRef folder);

} // namespace espalier

#endif // ESPALIER_INSPECT_DIFF_H
