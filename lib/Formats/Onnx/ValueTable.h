/// \file
/// Finds values by name while a graph is read.

#ifndef ESPALIER_LIB_FORMATS_ONNX_VALUETABLE_H
#define ESPALIER_LIB_FORMATS_ONNX_VALUETABLE_H

#include "espalier/IR/Graph.h"
#include "espalier/Support/HashIndex.h"

namespace espalier::onnx {

struct HashedName {
  StringRef text;
  uint32_t hash;
};

/// The values of one graph, by name.
class ValueTable {
public:
  explicit ValueTable(Graph &graph) : graph(graph) {}

  void reserve(uint32_t count) { index.reserve(count); }

  /// Also starts to load the memory that a lookup will need.
  HashedName hash(StringRef name) const {
    auto hash = uint32_t(hashBytes(name));
    index.prefetch(hash);
    return {name, hash};
  }

  OutDataAnchor find(HashedName name) const {
    ValueId id = index.find(name.hash, [&](ValueId other) {
      return at(other).name() == name.text;
    });
    return id ? at(id) : OutDataAnchor();
  }

  /// Returns whether the name was free.
  bool add(HashedName name, OutDataAnchor value) {
    return !index.insert(
        name.hash, values.push({value.node().id(), value.index()}),
        [&](ValueId other) { return at(other).name() == name.text; });
  }

private:
  struct Value {
    NodeId node;
    uint32_t port;
  };
  using ValueId = Id<Value>;

  OutDataAnchor at(ValueId id) const {
    return graph.node(values[id].node).output(values[id].port);
  }

  Graph &graph;
  HashIndex<ValueId> index;
  DenseArray<ValueId, Value> values;
};

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_VALUETABLE_H
