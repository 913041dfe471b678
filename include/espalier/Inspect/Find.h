/// \file
/// Finding nodes by name, in any graph of a model.

#ifndef ESPALIER_INSPECT_FIND_H
#define ESPALIER_INSPECT_FIND_H

#include "espalier/IR/Graph.h"
#include "espalier/Inspect/Style.h"
#include "espalier/Support/Diagnostics.h"

namespace espalier {

/// The node's label, followed by "@FUNCTION" if it is in a function, or by
/// "@ROLE@OWNER" if it is in a body.
std::string qualifiedName(Node node);

/// As resolveNode, but goes on to bodies and functions. There, a name that is
/// not qualified must be unique.
Expected<Node> locateNode(const Graph &graph, StringRef name);

struct FindOptions {
  bool ignoreCase = false;
  /// Further matches are only counted.
  uint64_t limit = UINT64_MAX;
};

struct Matches {
  void print(raw_ostream &os, Palette paint = Palette()) const;
  void printJson(raw_ostream &os) const;

  /// In node order, the main graph first.
  std::vector<Node> nodes;
  uint64_t total = 0;
};

/// The nodes whose name or op matches, or a name or signature key of one of
/// their outputs. A pattern with '*' or '?' is a glob for the whole text; any
/// other may occur anywhere in it.
Expected<Matches> findNodes(const Graph &graph, StringRef pattern,
                            const FindOptions &options = {});

} // namespace espalier

#endif // ESPALIER_INSPECT_FIND_H
