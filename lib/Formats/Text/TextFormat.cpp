/// \file
/// The text form as a file format.

#include "Formats/FormatInfo.h"
#include "Formats/ModelOutput.h"
#include "Formats/ModelSource.h"

#include "espalier/IR/Text.h"

using namespace espalier;

static Expected<ReadResult> readText(ModelSource &source,
                                     const LoadOptions &options) {
  auto lookup = [&](StringRef name, int64_t version) {
    std::optional<OpSet> own =
        options.opSets ? options.opSets(name, version) : std::nullopt;
    return own ? own : findOpSet(name, version);
  };
  auto graph = parseGraph(source.mainBytes(), lookup);
  if (!graph)
    return graph.takeError();
  return ReadResult{std::move(*graph), nullptr};
}

static Error writeText(const WriteRequest &request) {
  request.output.mainFile().adopt(toString(request.graph));
  return Error::success();
}

const FormatInfo espalier::textFormat = {
    Format::Text, "text",   "an Espalier text graph", ".esp", "", nullptr,
    readText,     writeText};
