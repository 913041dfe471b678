#include "Inspect/Scopes.h"

using namespace espalier;
using namespace espalier::inspect;

ScopeId ScopeTree::findOrAdd(StringRef path, ScopeId root) {
  auto holdsPath = [&](ScopeId id) {
    StringRef rest = path;
    return rest.consume_front(scopes[id].name) &&
           (rest.empty() || rest.front() == '/');
  };
  ScopeId id = lastRoot == root ? last : root;
  if (id != root && !holdsPath(id))
    id = scopes[id].parent;
  if (id != root && !holdsPath(id))
    id = root;

  size_t end = id == root ? 0 : scopes[id].name.size();
  while (end < path.size()) {
    // So a slash at the very start belongs to the first part.
    size_t start =
        std::exchange(end, std::min(path.find('/', end + 1), path.size()));
    StringRef part = path.slice(start, end);
    auto hash = uint32_t(hashBytes(part)) + id.index() * 0x9e3779b1U;
    ScopeId known = children.insert(hash, scopes.nextId(), [&](ScopeId child) {
      return scopes[child].parent == id &&
             scopes[child].name.substr(start) == part;
    });
    id = known ? known : add(id, path.take_front(end));
  }
  return id;
}

ScopeId ScopeTree::place(Node node, ScopeId root) {
  StringRef name = node.name();
  if (name.empty() && node.numOutputs() > 0)
    name = node.output().name();
  size_t slash = name.rfind('/');
  last = findOrAdd(name.take_front(slash == StringRef::npos ? 0 : slash), root);
  lastRoot = root;
  return placeDirectly(last);
}

void ScopeTree::sum() {
  for (uint32_t index = size(); index-- > 0;)
    if (const Scope &scope = scopes[ScopeId(index)]; scope.parent)
      scopes[scope.parent].numNodes += scope.numNodes;
}
