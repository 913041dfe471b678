/// \file
/// Reading and writing the NodeDefs of a graph or a function.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_NODEDEFS_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_NODEDEFS_H

#include "Formats/Wire.h"

#include "espalier/IR/GraphLoader.h"

namespace espalier::tensorflow {

/// Lists the nodes that must share a device with this one, as "loc:@name".
inline constexpr llvm::StringLiteral colocationAttribute = "_class";

/// The node and the port in "node" or "node:1".
std::pair<StringRef, unsigned> splitTensorName(StringRef name);

/// Adds a data input, spelled as in a NodeDef, to the loader's newest node.
using InputReader = function_ref<void(GraphLoader &loader, StringRef input)>;

/// Reads "node" and "node:1".
void readGraphInput(GraphLoader &loader, StringRef input);

/// Adds the node that `field` holds.
Node readNodeDef(GraphLoader &loader, const wire::Field &field,
                 InputReader readInput = readGraphInput);

/// Appends the spelling of a data input to `text`.
using InputSpeller = function_ref<void(OutDataAnchor value, std::string &text)>;

/// Spells "node" and "node:1".
void spellGraphInput(OutDataAnchor value, std::string &text);

/// Not so for an output of an unknown op that a function reads by its name.
bool hasKnownPosition(OutDataAnchor value);

/// Writes each node of `graph` as a field `key`, copying all that has not
/// changed. Leaves out the Implicit nodes, and the entries of `_class` that
/// name a node that is gone. `redone` is stale in every node.
Error writeNodeDefs(wire::Writer &out, wire::Key key, const Graph &graph,
                    InputSpeller spellInput = spellGraphInput,
                    StaleParts redone = {});

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_NODEDEFS_H
