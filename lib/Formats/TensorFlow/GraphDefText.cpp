/// \file
/// A GraphDef in protobuf text.

#include "Formats/ModelOutput.h"
#include "Formats/ModelSource.h"
#include "Formats/ProtoText/ProtoText.h"
#include "Formats/TensorFlow/Attributes.h"
#include "Formats/TensorFlow/GraphDef.h"
#include "Formats/TensorFlow/GraphDefSchema.h"
#include "Formats/TensorFlow/Semantics.h"

using namespace espalier;
using namespace espalier::tensorflow;

static Expected<ReadResult> readPbtxt(ModelSource &source,
                                      const LoadOptions &) {
  Expected<std::string> message =
      proto::parseText(source.mainBytes(), schema::graphDef);
  if (!message)
    return message.takeError();
  if (message->empty())
    return makeError("the file is empty but for blanks and comments");
  auto graph = std::make_unique<Graph>();
  auto envelope = std::make_shared<GraphDefEnvelope>();
  if (Error error =
          readGraphDef(source.keep(std::move(*message)), *graph, *envelope,
                       makeOpSet, std::make_shared<NodeDefDecoder>()))
    return error;
  return ReadResult{std::move(graph), std::move(envelope)};
}

static Error writePbtxt(const WriteRequest &request) {
  if (Error error = graphDefFormat.write(request))
    return error;
  return proto::convertToText(request.output.mainFile(), schema::graphDef,
                              request.warn);
}

const FormatInfo espalier::graphDefTextFormat = {Format::GraphDefText,
                                                 "pbtxt",
                                                 "a text GraphDef",
                                                 ".pbtxt .pbtext .prototxt",
                                                 opSetName,
                                                 makeOpSet,
                                                 readPbtxt,
                                                 writePbtxt};
