/// \file
/// A summary, for a script.

#include "Inspect/JsonWriter.h"
#include "Inspect/Types.h"

#include "espalier/Inspect/Find.h"
#include "espalier/Inspect/Summary.h"

using namespace espalier;
using namespace espalier::inspect;

static void writeTensors(JsonWriter &json, ArrayRef<Summary::Tensor> tensors) {
  json.objects(tensors, [&](const Summary::Tensor &tensor) {
    json["name"].string(tensor.value.label());
    json["type"].stringOrNull(spell(tensor.type));
  });
}

static void writeOps(JsonWriter &json, ArrayRef<Summary::OpCount> ops) {
  json.object([&] {
    for (auto [op, count] : ops)
      json[op].number(count);
  });
}

static void writeMetadata(JsonWriter &json, const ModelMetadata &metadata) {
  json["versions"].object([&] {
    for (const ModelMetadata::Fact &fact : metadata.facts)
      json[fact.name].string(fact.value);
  });
  auto writeAlias = [&](const TensorAlias &alias) {
    json["key"].string(alias.key);
    json["tensor"].string(alias.tensor);
  };
  json["signatures"].objects(
      metadata.signatures, [&](const ModelMetadata::Signature &signature) {
        json["name"].stringOrNull(signature.name);
        json["inputs"].objects(signature.inputs, writeAlias);
        json["outputs"].objects(signature.outputs, writeAlias);
      });
}

static void writeInterface(JsonWriter &json, const Summary &summary) {
  writeTensors(json["inputs"], summary.inputs);
  writeTensors(json["outputs"], summary.outputs);
  json["targets"].labels(summary.targets);
  if (!summary.ends)
    return json["ends"].null();
  json["ends"].object([&] {
    for (size_t index = 0; index < Ends::numPurposes; ++index)
      json[toString(Purpose(index))].labels((*summary.ends)[Purpose(index)]);
  });
}

static void writeParts(JsonWriter &json, const Summary &summary) {
  json["scopes"].objects(summary.scopes, [&](const Summary::Scope &scope) {
    json["name"].string(scope.name);
    json["nodes"].number(scope.numNodes);
    writeTensors(json["results"], scope.results);
  });
  json["weights"].object([&] {
    json["count"].number(summary.numWeights);
    json["bytes"].number(summary.weightBytes);
    json["largest"].objects(summary.weights, [&](const auto &weight) {
      json["name"].string(qualifiedName(weight.node));
      json["type"].stringOrNull(spell(weight.type));
      json["bytes"].number(weight.bytes);
    });
  });
  json["frames"].object([&] {
    json["count"].number(summary.numFrames);
    json["outermost"].objects(summary.loops, [&](const Summary::Loop &loop) {
      json["name"].string(loop.frame);
      json["nodes"].number(loop.numNodes);
    });
    json["error"].stringOrNull(summary.frameError);
  });
}

static void writeAsynchrony(JsonWriter &json, const Summary &summary) {
  if (!summary.asynchronousOps)
    return json.null();
  json.object([&] {
    json["synchronous"].boolean(summary.asynchronousOps->empty());
    writeOps(json["asynchronous_ops"], *summary.asynchronousOps);
    if (!summary.synchronousPart)
      return json["synchronous_part"].null();
    json["synchronous_part"].object([&] {
      json["feeds"].labels(summary.synchronousPart->feeds);
      json["fetches"].labels(summary.synchronousPart->fetches);
    });
  });
}

void Summary::printJson(raw_ostream &os) const {
  JsonWriter json(os);
  json.object([&] {
    json["format"].string(toString(format));
    writeMetadata(json, metadata);
    json["bytes"].number(bytes);
    json["nodes"].number(size.nodes);
    json["edges"].number(size.edges);
    json["functions"].number(numFunctions);
    json["bodies"].number(numBodies);
    json["dead"].number(numDead);
    writeInterface(json, *this);
    writeOps(json["ops"], ops);
    writeParts(json, *this);
    writeAsynchrony(json["tfjs"], *this);
    json["commands"].objects(suggestions, [&](const Suggestion &suggestion) {
      json["purpose"].string(suggestion.purpose);
      json["command"].string(suggestion.command);
    });
  });
  os << '\n';
}
