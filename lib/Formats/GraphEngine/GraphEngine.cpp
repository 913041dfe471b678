#include "Formats/GraphEngine/GraphEngine.h"

#include "Formats/GraphEngine/Semantics.h"
#include "Formats/ModelOutput.h"
#include "Formats/ModelSource.h"
#include "Formats/ProtoText/ProtoText.h"

using namespace espalier;
using namespace espalier::ge;

static Expected<ReadResult> readDump(ModelSource &source, const LoadOptions &) {
  Expected<std::string> message =
      proto::parseText(source.mainBytes(), schema::modelDef);
  if (!message)
    return message.takeError();
  return readModelDef(source.keep(std::move(*message)));
}

static Error writeDump(const WriteRequest &request) {
  Rope &file = request.output.mainFile();
  wire::Writer out(file);
  if (Error error =
          writeModelDef(out, request.graph,
                        static_cast<const ModelDefEnvelope *>(request.envelope),
                        request.warn))
    return error;
  return proto::convertToText(file, schema::modelDef, request.warn);
}

const FormatInfo espalier::graphEngineFormat = {Format::GraphEngine,
                                                "ge",
                                                "a GraphEngine dump",
                                                ".txt",
                                                opSetName,
                                                makeOpSet,
                                                readDump,
                                                writeDump};
