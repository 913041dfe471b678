#include "Inspect/Collapse.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace espalier;
using namespace espalier::inspect;

namespace {

/// Opens scopes level by level, so that like parts of a model look alike.
class ScopeOpener {
public:
  ScopeOpener(const ScopeTree &tree, uint64_t maxBoxes);

  void openWithAncestors(ScopeId id);
  void openIfItFits(ScopeId id);
  /// Returns the next level.
  std::vector<ScopeId> openLevel(std::vector<ScopeId> level);

  std::vector<uint32_t> runLengths;

private:
  struct Members {
    uint32_t count = 0;
    ScopeId firstChild;
    ScopeId nextSibling;
  };

  void open(ScopeId id);
  uint64_t costOf(ScopeId id) const {
    return runLengths[id.index()] ? 0 : members[id].count - 1;
  }

  const ScopeTree &tree;
  DenseArray<ScopeId, Members> members;
  uint64_t maxBoxes;
  uint64_t numBoxes = 1;
};

} // namespace

ScopeOpener::ScopeOpener(const ScopeTree &tree, uint64_t maxBoxes)
    : runLengths(tree.size()), tree(tree), members(tree.size()),
      maxBoxes(maxBoxes) {
  for (uint32_t index = tree.size(); index-- > 0;) {
    ScopeId id(index);
    const Scope &scope = tree[id];
    members[id].count += scope.numNodes;
    if (!scope.parent || scope.numNodes == 0)
      continue;
    // To its parent, a scope is one member in place of its nodes.
    members[scope.parent].count -= scope.numNodes - 1;
    members[id].nextSibling =
        std::exchange(members[scope.parent].firstChild, id);
  }
}

void ScopeOpener::open(ScopeId id) {
  if (runLengths[id.index()])
    return;
  uint64_t count = std::max<uint32_t>(members[id].count, 1);
  uint64_t length =
      count > maxBoxes ? llvm::divideCeil(count, maxBoxes / 3 + 1) : 1;
  runLengths[id.index()] = uint32_t(length);
  numBoxes += llvm::divideCeil(count, length) - 1;
}

void ScopeOpener::openWithAncestors(ScopeId id) {
  for (; id && !runLengths[id.index()]; id = tree[id].parent)
    open(id);
}

void ScopeOpener::openIfItFits(ScopeId id) {
  if (tree[id].numNodes > 0 && numBoxes + costOf(id) <= maxBoxes)
    open(id);
}

std::vector<ScopeId> ScopeOpener::openLevel(std::vector<ScopeId> level) {
  uint64_t cost = 0;
  for (ScopeId id : level)
    cost += costOf(id);
  bool allFit = numBoxes + cost <= maxBoxes;
  llvm::sort(level, [&](ScopeId a, ScopeId b) {
    return std::pair(tree[b].numNodes, a) < std::pair(tree[a].numNodes, b);
  });

  std::vector<ScopeId> next;
  for (ScopeId id : level) {
    bool showsLittle = numBoxes < maxBoxes / 8;
    bool isMostOfIt = tree[id].numNodes > tree[ScopeId(0)].numNodes / 2;
    if (allFit || tree[id].numNodes == 1 || (showsLittle && isMostOfIt))
      open(id);
    else if (showsLittle)
      openIfItFits(id);
    if (runLengths[id.index()])
      for (ScopeId child = members[id].firstChild; child;
           child = members[child].nextSibling)
        next.push_back(child);
  }
  return next;
}

std::vector<uint32_t> inspect::chooseRunLengths(const ScopeTree &tree,
                                                ArrayRef<ScopeId> wanted,
                                                uint64_t maxBoxes) {
  ScopeOpener opener(tree, maxBoxes);
  std::vector<ScopeId> level = {ScopeId(0)};
  opener.openWithAncestors(level.front());
  for (ScopeId id : wanted)
    opener.openWithAncestors(id);
  while (!level.empty())
    level = opener.openLevel(std::move(level));
  return std::move(opener.runLengths);
}
