/// \file
/// A GraphDef's library of functions.

#ifndef ESPALIER_LIB_FORMATS_TENSORFLOW_LIBRARY_H
#define ESPALIER_LIB_FORMATS_TENSORFLOW_LIBRARY_H

#include "Formats/TensorFlow/GraphDef.h"

namespace espalier::tensorflow {

/// Gives `graph` the functions of the library among the envelope's fields.
/// Those that a graph cannot stand for stay in the envelope.
void readLibrary(Graph &graph, GraphDefEnvelope &envelope);

/// Writes the GraphDef's field `library`, if there is anything to put in it.
Error writeLibrary(wire::Writer &out, const Graph &graph,
                   const GraphDefEnvelope *envelope);

/// Does nothing if no graph has that name.
void exportFunction(Graph &graph, StringRef name);

} // namespace espalier::tensorflow

#endif // ESPALIER_LIB_FORMATS_TENSORFLOW_LIBRARY_H
