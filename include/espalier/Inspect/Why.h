/// \file
/// Why a node stays, or goes.

#ifndef ESPALIER_INSPECT_WHY_H
#define ESPALIER_INSPECT_WHY_H

#include "espalier/IR/Graph.h"
#include "espalier/Inspect/Style.h"
#include "espalier/Instrumentation/Remarks.h"
#include "espalier/Pass/PassManager.h"

namespace espalier {

/// Nodes that keep each other alive: each is needed by the next.
struct Chain {
  /// How a node needs the one before it.
  enum class Need : uint8_t { None, Reads, WaitsFor, Owns, Calls };
  /// Why the last node stays.
  enum class Root : uint8_t { Output, Target, Input, Pinned, Exported };

  struct Link {
    Node node;
    Need need = Need::None;
  };

  std::vector<Link> links;
  Root root = Root::Output;
};

/// The shortest chain that starts at `node`, through bodies and functions.
/// Nothing if the node is dead.
std::optional<Chain> findChain(Node node);

struct Explanation {
  void print(raw_ostream &os, Palette paint = Palette()) const;
  void printJson(raw_ostream &os) const;

  /// The qualified name.
  std::string name;
  std::string op;
  bool isRemoved = false;
  /// What replaced or removed the node, or an owner or function around it.
  std::vector<Remark> remarks;
  /// If it stays, and is not dead.
  std::optional<Chain> chain;
};

/// Runs `pipeline` on the model of `node`, and stops once the node is gone. The
/// chain is one of the graph as the pipeline leaves it.
Expected<Explanation> explainNode(Node node, PassManager &pipeline,
                                  RunOptions options = {});

} // namespace espalier

#endif // ESPALIER_INSPECT_WHY_H
