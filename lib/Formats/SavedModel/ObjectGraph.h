/// \file
/// The Python objects of a TensorFlow 2 model, from which tf.saved_model.load
/// takes its signatures.

#ifndef ESPALIER_LIB_FORMATS_SAVEDMODEL_OBJECTGRAPH_H
#define ESPALIER_LIB_FORMATS_SAVEDMODEL_OBJECTGRAPH_H

#include "Formats/SavedModel/Roots.h"
#include "Formats/SavedModel/Signatures.h"

namespace espalier::savedmodel {

/// Exports the functions that `objectGraph` names, and pins the nodes.
void readObjectGraph(StringRef objectGraph, Graph &graph, Roots &roots);

/// Writes the fields of `objectGraph` without the signatures that are dropped.
void writeObjectGraph(wire::Writer &out, StringRef objectGraph,
                      const Signatures &signatures);

} // namespace espalier::savedmodel

#endif // ESPALIER_LIB_FORMATS_SAVEDMODEL_OBJECTGRAPH_H
