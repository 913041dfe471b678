/// \file
/// The name scopes of nodes: "a/b/c" lies in "a/b", which lies in "a".

#ifndef ESPALIER_LIB_INSPECT_SCOPES_H
#define ESPALIER_LIB_INSPECT_SCOPES_H

#include "espalier/IR/Node.h"
#include "espalier/Support/HashIndex.h"

namespace espalier::inspect {

using ScopeId = Id<struct Scope>;

struct Scope {
  ScopeId parent;
  StringRef name;
  /// With those of the scopes within it, once they are summed.
  uint32_t numNodes = 0;
};

/// A parent's id is less than its children's.
class ScopeTree {
public:
  /// A scope that no name spells, such as that of a whole graph.
  ScopeId add(ScopeId parent, StringRef name = {}) {
    return scopes.push({parent, name});
  }

  /// Counts `node` in its innermost scope under `root`, which it returns.
  ScopeId place(Node node, ScopeId root);

  /// Counts a node in `scope`, whatever its name. Returns `scope`.
  ScopeId placeDirectly(ScopeId scope) {
    ++scopes[scope].numNodes;
    return scope;
  }

  /// Adds the nodes of each scope to those of its ancestors.
  void sum();

  uint32_t size() const { return scopes.size(); }
  const Scope &operator[](ScopeId id) const { return scopes[id]; }

private:
  ScopeId findOrAdd(StringRef path, ScopeId root);

  DenseArray<ScopeId, Scope> scopes;
  /// By the parent's index and the last part of the name.
  HashIndex<ScopeId> children;
  /// Neighbours in a file mostly share their scope.
  ScopeId lastRoot;
  ScopeId last;
};

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_SCOPES_H
