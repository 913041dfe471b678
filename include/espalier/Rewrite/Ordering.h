/// \file
/// Moving control edges when one node takes the place of another.

#ifndef ESPALIER_REWRITE_ORDERING_H
#define ESPALIER_REWRITE_ORDERING_H

#include "espalier/IR/Graph.h"

namespace espalier {

/// Whether the op set can make an Identity of `value`. Not within a Draft.
bool canMakeIdentity(OutDataAnchor value);

/// A node to wait for in place of reading `value`: its producer, or a new
/// Identity if that is a Switch, since a control edge names no output. Null if
/// the Identity cannot be made.
Node controlAnchorFor(OutDataAnchor value);
bool canAnchorOn(OutDataAnchor value);

/// Whether all that waits for `node` could wait for other nodes instead.
bool canMoveControlOutputs(Node node);

/// Makes all that waits for `from` wait for `to` too.
void copyControlOutputs(Node from, Node to);
/// Makes `to` wait for all that `from` waits for.
void copyControlInputs(Node from, Node to);

/// Erases `old`, which nothing reads. `heir` gets its name, pins and control
/// edges.
void takePlaceOf(Node old, Node heir);

/// Adds an Identity that reads `value`, has the type and device of `old` and
/// takes over its readers. Null, with nothing changed, if the op set has none.
Node forwardInstead(OutDataAnchor old, OutDataAnchor value);

/// Erases the node of `old`, none of whose other outputs may be read, for an
/// Identity of `value` that has its name, pins and control edges. Null, with
/// nothing changed, if that cannot be done.
Node replaceWithIdentity(OutDataAnchor old, OutDataAnchor value);

/// Replaces `node`, which nothing reads, by a NoOp that waits for all of its
/// inputs. Null, with nothing changed, if that cannot be done.
Node replaceWithNoOp(Node node);

} // namespace espalier

#endif // ESPALIER_REWRITE_ORDERING_H
