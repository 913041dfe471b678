/// \file
/// How large a model is, as its file would show it.

#ifndef ESPALIER_IR_SIZE_H
#define ESPALIER_IR_SIZE_H

#include <cstddef>

namespace espalier {

class Graph;

struct GraphSize {
  size_t nodes = 0;
  size_t edges = 0;
};

/// Counts `graph` and all within it, without Implicit nodes and the edges into
/// them.
GraphSize measure(const Graph &graph);

} // namespace espalier

#endif // ESPALIER_IR_SIZE_H
