#include "Formats/Tfjs/ModelSchema.h"

#include "Formats/TensorFlow/GraphDefSchema.h"
#include "Formats/TensorFlow/Schema.h"

#include <array>

using namespace espalier;
using namespace espalier::tfjs;

namespace espalier::tfjs::schema {

using namespace proto;
using namespace tensorflow::schema;

// NOLINTBEGIN(modernize-avoid-c-arrays): each table sets its own size.

static constexpr Field tensorInfoFields[] = {
    {numberOf(TensorInfo::name), "name", Kind::String},
    {numberOf(TensorInfo::dtype), "dtype", dataType},
    {numberOf(TensorInfo::shape), "tensor_shape", tensorShape},
    {numberOf(TensorInfo::resourceId), "resource_id", Kind::Int32},
};
static constexpr Message tensorInfo{"TensorInfo", tensorInfoFields};

static constexpr Field tensorEntryFields[] = {
    {1, "key", Kind::String},
    {2, "value", tensorInfo},
};
static constexpr Message tensorEntry{"TensorEntry", tensorEntryFields};

static constexpr Field signatureFields[] = {
    {numberOf(SignatureDef::inputs), "inputs", tensorEntry, Label::Map},
    {numberOf(SignatureDef::outputs), "outputs", tensorEntry, Label::Map},
};
static constexpr Message signature{"SignatureDef", signatureFields};

static constexpr Field metadataFields[] = {
    {numberOf(Metadata::signature), "signature", signature},
    {numberOf(Metadata::outputKeys), "structured_output_keys", Kind::String,
     Label::Repeated},
};
static constexpr Message metadata{"Metadata", metadataFields};

static constexpr Field quantizationFields[] = {
    {numberOf(Quantization::dtype), "dtype", Kind::String},
    {numberOf(Quantization::min), "min", Kind::Double},
    {numberOf(Quantization::scale), "scale", Kind::Double},
};
static constexpr Message quantization{"Quantization", quantizationFields};

static constexpr Field weightFields[] = {
    {numberOf(WeightEntry::name), "name", Kind::String},
    {numberOf(WeightEntry::shape), "shape", Kind::UInt32, Label::Repeated},
    {numberOf(WeightEntry::dtype), "dtype", Kind::String},
    {numberOf(WeightEntry::quantization), "quantization", quantization},
};
static constexpr Message weight{"WeightEntry", weightFields};

static constexpr Field groupFields[] = {
    {numberOf(WeightGroup::paths), "paths", Kind::String, Label::Repeated},
    {numberOf(WeightGroup::weights), "weights", weight, Label::Repeated},
};
static constexpr Message group{"WeightGroup", groupFields};

static constexpr Field modelFields[] = {
    {numberOf(ModelJson::format), "format", Kind::String},
    {numberOf(ModelJson::topology), "model_topology", graphDef},
    {numberOf(ModelJson::signature), "signature", signature},
    {numberOf(ModelJson::metadata), "user_defined_metadata", metadata},
    {numberOf(ModelJson::initializer), "model_initializer", graphDef},
    {numberOf(ModelJson::initializerSignature), "initializer_signature",
     signature},
    {numberOf(ModelJson::manifest), "weights_manifest", group, Label::Repeated},
};
static constexpr Message model{"Model", modelFields};

// NOLINTEND(modernize-avoid-c-arrays)

static constexpr std::array copied = {&nodeDef, &weight, &graphDef, &metadata};

/// TF.js iterates over these without looking whether they are there.
static constexpr std::array<RequiredList, 7> required = {{
    {"Model", numberOf(ModelJson::manifest)},
    {"WeightGroup", numberOf(WeightGroup::paths)},
    {"WeightGroup", numberOf(WeightGroup::weights)},
    {"WeightEntry", numberOf(WeightEntry::shape)},
    {"GraphDef", numberOf(tensorflow::GraphDef::node)},
    {"OpDef", numberOf(tensorflow::OpDef::inputArg)},
    {"OpDef", numberOf(tensorflow::OpDef::outputArg)},
}};

} // namespace espalier::tfjs::schema

const JsonDialect &tfjs::modelDialect() {
  static const JsonDialect dialect{schema::model, schema::copied,
                                   &schema::metadata, schema::required};
  return dialect;
}

void tfjs::replaceFields(wire::Writer &out, StringRef message,
                         ArrayRef<Key> replaced,
                         function_ref<void(Key)> write) {
  SmallVector<Key, 8> pending(replaced.begin(), replaced.end());
  for (wire::Field field : wire::fields(message)) {
    if (!llvm::is_contained(replaced, field.key)) {
      out.keep(field.record);
    } else if (auto *first = llvm::find(pending, field.key);
               first != pending.end()) {
      pending.erase(first);
      write(field.key);
    }
  }
  for (Key key : pending)
    write(key);
}
