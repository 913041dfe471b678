/// \file
/// Giving a graph other inputs and outputs.

#ifndef ESPALIER_REWRITE_CUT_H
#define ESPALIER_REWRITE_CUT_H

#include "espalier/IR/Interface.h"

namespace espalier {

/// Makes the readers of each feed read a new input. With fetches or targets,
/// replaces the graph's outputs by those. Pins them all and removes nothing
/// else: `prune` does that.
///
/// Checks everything first, so an error leaves the graph as it was. `note`
/// hears of each feed whose input could not get the fed tensor's name.
Error applyInterface(Graph &graph, const Interface &interface,
                     const WarningHandler &note = {});

} // namespace espalier

#endif // ESPALIER_REWRITE_CUT_H
