/// \file
/// Conditions that are known before the graph runs.

#ifndef ESPALIER_IR_CONDITIONS_H
#define ESPALIER_IR_CONDITIONS_H

#include "espalier/IR/Node.h"

namespace espalier {

/// The only element of a tensor.
struct KnownScalar {
  /// Wide enough for any int64_t and any double.
  long double value = 0;
  ElementType type = ElementType::Bool;
  bool isRankZero = true;
};

/// Says what a node stands for, such as an argument, or gives null.
using Substitution = function_ref<OutDataAnchor(Node)>;

/// Says what a Merge gives, if that is known.
using MergeValues = function_ref<std::optional<KnownScalar>(Node)>;

/// What `value` is whenever it is live, if a few steps of forwarding, logic and
/// comparison lead to it from constants. Does no arithmetic.
///
/// `substitute` is not asked about nodes beyond an Enter, a Capture or another
/// substitution, since those belong to another frame or graph.
std::optional<KnownScalar> evaluateScalar(OutDataAnchor value,
                                          Substitution substitute = nullptr,
                                          MergeValues merges = nullptr);

} // namespace espalier

#endif // ESPALIER_IR_CONDITIONS_H
