#include "espalier/Formats/Metadata.h"

#include "Formats/FormatInfo.h"
#include "Support/Format.h"

using namespace espalier;

void Envelope::describe(const Graph &, ModelMetadata &) const {}

ModelMetadata espalier::metadataOf(const Model &model) {
  ModelMetadata metadata;
  metadata.kind = infoOf(model.format()).description.split(' ').second;
  const Graph &graph = model.graph();
  if (model.origin() && model.origin()->envelope)
    model.origin()->envelope->describe(graph, metadata);
  else
    metadata.facts.push_back(
        {"op set",
         formatText("{} {}", graph.opSet().name(), graph.opSet().version())});
  return metadata;
}
