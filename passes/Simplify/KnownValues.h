/// \file
/// The small integer tensors that a graph has computed so far.

#ifndef ESPALIER_PASSES_SIMPLIFY_KNOWNVALUES_H
#define ESPALIER_PASSES_SIMPLIFY_KNOWNVALUES_H

#include "espalier/Analysis/Invocation.h"

#include <map>

namespace espalier::simplify {

class KnownValues {
public:
  /// `call` runs whenever the graph does.
  void add(const Invocation &call);

  /// The first value that is equal to one with these facts, or null.
  OutDataAnchor findEqual(const ValueFacts &facts) const;
  /// The first result of a Shape that has `size` as an element, or null.
  OutDataAnchor findShapeWith(Dim size) const;

private:
  using Key = std::vector<Dim>;
  static Key keyOf(const ValueFacts &facts);

  std::map<Key, OutDataAnchor> values;
  std::map<Dim, OutDataAnchor> shapesBySize;
};

} // namespace espalier::simplify

#endif // ESPALIER_PASSES_SIMPLIFY_KNOWNVALUES_H
