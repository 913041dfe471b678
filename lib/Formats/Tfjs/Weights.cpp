#include "Formats/Tfjs/Weights.h"

#include "Formats/ModelSource.h"
#include "Formats/Tfjs/ModelSchema.h"
#include "Support/Format.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace espalier;
using namespace espalier::tfjs;
using llvm::support::endian::read16le;
using llvm::support::endian::read32le;

namespace {

/// What a WeightEntry says.
struct Encoding {
  bool isQuantized() const { return stored != type.element; }

  TensorType type;
  ElementType stored = ElementType::Unknown;
  double min = 0;
  double scale = 0;
};

} // namespace

static bool isWeightType(ElementType type) {
  return type == ElementType::Float32 || type == ElementType::Int32 ||
         type == ElementType::Bool || type == ElementType::Complex64 ||
         type == ElementType::String;
}

static Error parseQuantization(StringRef message, Encoding &encoding) {
  StringRef name = wire::findBytes(message, Quantization::dtype);
  ElementType element = encoding.type.element;
  encoding.stored = parseElementType(name).value_or(ElementType::Unknown);
  if (encoding.stored == ElementType::Float16 &&
      element == ElementType::Float32)
    return Error::success();
  if ((encoding.stored != ElementType::UInt8 &&
       encoding.stored != ElementType::UInt16) ||
      (element != ElementType::Float32 && element != ElementType::Int32))
    return formatError("TF.js cannot quantize {} as {}", toString(element),
                       quote(name));
  auto min = wire::findField(message, Quantization::min);
  auto scale = wire::findField(message, Quantization::scale);
  if (!min || !scale)
    return makeError("its quantization needs 'min' and 'scale'");
  encoding.min = min->as<double>();
  encoding.scale = scale->as<double>();
  return Error::success();
}

static Expected<Encoding> parseEncoding(StringRef entry) {
  Encoding encoding{{ElementType::Unknown, Shape::scalar()}};
  StringRef dtype;
  std::optional<StringRef> quantization;
  for (wire::Field field : wire::fields(entry)) {
    if (field.key == WeightEntry::dtype)
      dtype = field.bytes;
    else if (field.key == WeightEntry::quantization)
      quantization = field.bytes;
    else if (field.key == WeightEntry::shape)
      encoding.type.shape.addDim(field.asInt());
    else if (field.key == misfitOf(numberOf(WeightEntry::shape)))
      return formatError("its shape has the size {}", quote(field.bytes));
  }
  if (!encoding.type.shape.numElements())
    return makeError("its shape is too large");
  encoding.stored = encoding.type.element =
      parseElementType(dtype).value_or(ElementType::Unknown);
  if (!isWeightType(encoding.stored))
    return formatError("TF.js has no weights of the dtype {}", quote(dtype));
  if (quantization)
    if (Error error = parseQuantization(*quantization, encoding))
      return error;
  return encoding;
}

SmallVector<StringRef, 2> WeightTable::piecesOf(uint64_t offset,
                                                uint64_t size) const {
  SmallVector<StringRef, 2> pieces;
  auto shard = llvm::partition_point(
      shards, [&](const Shard &one) { return one.end <= offset; });
  for (; size > 0; ++shard) {
    pieces.push_back(
        shard->bytes.take_back(shard->end - offset).take_front(size));
    offset += pieces.back().size();
    size -= pieces.back().size();
  }
  return pieces;
}

std::string WeightTable::join(uint64_t offset, uint64_t size) const {
  std::string bytes;
  bytes.reserve(size);
  for (StringRef piece : piecesOf(offset, size))
    bytes += piece;
  return bytes;
}

/// Stops soon after the end of the shards.
uint64_t WeightTable::measureStrings(uint64_t offset, uint64_t count) const {
  constexpr uint64_t lengthSize = 4;
  uint64_t end = offset;
  for (; count > 0 && end <= available(); --count)
    end += lengthSize + (available() - end < lengthSize
                             ? 0
                             : read32le(join(end, lengthSize).data()));
  return end - offset;
}

Error WeightTable::addWeight(StringRef entry, uint32_t group) {
  StringRef name = wire::findBytes(entry, WeightEntry::name);
  Expected<Encoding> encoding = parseEncoding(entry);
  if (!encoding)
    return addContext(encoding.takeError(), "the weight " + quote(name));
  auto count = uint64_t(encoding->type.shape.numElements().value_or(0));
  uint64_t size = encoding->stored == ElementType::String
                      ? measureStrings(needed, count)
                      : llvm::SaturatingMultiply<uint64_t>(
                            count, byteWidth(encoding->stored));
  WeightId id = all.push({name, entry, needed, size, group});
  byName.assign(uint32_t(hashBytes(name)), id, [&](WeightId other) {
    all[other].isClaimed |= all[other].name == name;
    return all[other].name == name;
  });
  needed = llvm::SaturatingAdd(needed, size);
  return Error::success();
}

Expected<StringRef> WeightTable::addShards(StringRef group,
                                           ModelSource &source) {
  // A shard that is listed many times would make small files into vast weights.
  constexpr uint64_t mostRepeats = 16;
  StringRef lastShard;
  for (wire::Field path : wire::fields(group)) {
    if (path.key != WeightGroup::paths)
      continue;
    Expected<StringRef> bytes = source.read(path.bytes);
    if (!bytes)
      return bytes.takeError();
    shards.push_back({*bytes, available() + bytes->size()});
    if (available() / mostRepeats > source.totalSize())
      return formatError("the manifest lists the shard {} again and again",
                         quote(path.bytes));
    lastShard = path.bytes;
  }
  return lastShard;
}

Error WeightTable::read(StringRef model, ModelSource &source,
                        const WarningHandler &warn) {
  struct GroupEnd {
    StringRef lastShard;
    uint64_t offset;
  };
  std::vector<GroupEnd> ends;
  for (wire::Field group : wire::fields(model)) {
    if (group.key != ModelJson::manifest)
      continue;
    Expected<StringRef> lastShard = addShards(group.bytes, source);
    if (!lastShard)
      return lastShard.takeError();
    manifest.push_back(group.bytes);
    ends.push_back({*lastShard, available()});
  }

  // TF.js joins all shards, so a short group shows only at the very end.
  std::string shortage;
  for (uint32_t group = 0; group < manifest.size(); ++group) {
    for (wire::Field entry : wire::fields(manifest[group]))
      if (entry.key == WeightGroup::weights)
        if (Error error = addWeight(entry.bytes, group))
          return error;
    auto [lastShard, offset] = ends[group];
    if (needed > offset && shortage.empty())
      shortage =
          lastShard.empty()
              ? "a group of weights has no shards"
              : formatText("the shards up to {} hold {}, but their "
                           "weights take at least {}",
                           quote(lastShard), counted(offset, "byte"), needed);
  }
  if (needed > available())
    return makeError(shortage);
  if (needed < available() && warn)
    warn(formatText("the shards end in {} that no weight accounts for, which "
                    "will not be written",
                    counted(available() - needed, "byte")));
  return Error::success();
}

WeightTable::WeightId WeightTable::idOf(StringRef name) const {
  return byName.find(uint32_t(hashBytes(name)),
                     [&](WeightId id) { return all[id].name == name; });
}

const Weight *WeightTable::find(StringRef name) const {
  WeightId id = idOf(name);
  return id ? &all[id] : nullptr;
}

void WeightTable::claim(const Graph &model) {
  for (const Graph *graph : model.allGraphs())
    for (Node constant : graph->nodesWith(Trait::Constant))
      if (WeightId id = idOf(constant.name()))
        all[id].isClaimed = true;
}

StringRef tfjs::loadedName(Node node) {
  return node.source().empty()
             ? StringRef()
             : wire::findBytes(wire::firstField(node.source()).bytes,
                               tensorflow::NodeDef::name);
}

const Weight *WeightTable::weightOf(Node constant) const {
  return constant.source().empty() ? nullptr : find(loadedName(constant));
}

template <typename T>
static void appendElement(std::string &bytes, T value) {
  bytes.append(reinterpret_cast<const char *>(&value), sizeof(value));
}

/// Math.round, and then what storing in an Int32Array does.
static int32_t roundAsJavaScript(double value) {
  if (!std::isfinite(value))
    return 0;
  double below = std::floor(value);
  double rounded = value - below >= 0.5 ? below + 1 : below;
  return int32_t(int64_t(std::fmod(rounded, 0x1p32)));
}

static std::string dequantize(StringRef stored, const Encoding &encoding) {
  size_t width = byteWidth(encoding.stored);
  std::string bytes;
  bytes.reserve(stored.size() / width * sizeof(float));
  for (; !stored.empty(); stored = stored.drop_front(width)) {
    uint16_t code =
        width == 1 ? *stored.bytes_begin() : read16le(stored.data());
    if (encoding.stored == ElementType::Float16) {
      appendElement(
          bytes, llvm::APFloat(llvm::APFloat::IEEEhalf(), llvm::APInt(16, code))
                     .convertToFloat());
      continue;
    }
    // Two statements, so that the product is rounded before the sum.
    double scaled = code * encoding.scale;
    double value = scaled + encoding.min;
    if (encoding.type.element == ElementType::Int32)
      appendElement(bytes, roundAsJavaScript(value));
    else
      appendElement(bytes, float(value));
  }
  return bytes;
}

static std::string widen(StringRef narrow) {
  std::string bytes;
  bytes.reserve(2 * narrow.size());
  for (; !narrow.empty(); narrow = narrow.drop_front(sizeof(int32_t)))
    appendElement(bytes, int64_t(int32_t(read32le(narrow.data()))));
  return bytes;
}

std::optional<Tensor> WeightTable::decode(const Weight &weight,
                                          ElementType wanted) const {
  Encoding encoding = llvm::cantFail(parseEncoding(weight.entry));
  TensorType type = encoding.type;
  bool widens =
      wanted == ElementType::Int64 && type.element == ElementType::Int32;
  if (widens)
    type.element = wanted;
  if (wanted != ElementType::Unknown && wanted != type.element)
    return std::nullopt;

  SmallVector<StringRef, 2> pieces = piecesOf(weight.offset, weight.size);
  if (pieces.size() <= 1 && !widens && !encoding.isQuantized())
    return Tensor::view(std::move(type), pieces.empty() ? "" : pieces[0]);
  return Tensor::lazy(std::move(type), [this, &weight, encoding, widens] {
    std::string bytes = join(weight.offset, weight.size);
    if (encoding.isQuantized())
      bytes = dequantize(bytes, encoding);
    if (widens)
      bytes = widen(bytes);
    return bytes;
  });
}

ElementType tfjs::storageTypeOf(const Tensor &value) {
  ElementType type = value.elementType();
  // No typed array is larger, and a short payload may stand for a vast one.
  constexpr int64_t mostElements = INT32_MAX / 4;
  if (!value.hasPayload() || !value.isWellFormed() ||
      value.numElements() > mostElements)
    return ElementType::Unknown;
  if (type != ElementType::Int64)
    return isWeightType(type) ? type : ElementType::Unknown;
  auto count = int64_t(value.bytes().size() / sizeof(int64_t));
  for (int64_t index = 0; index < count; ++index)
    if (!llvm::isInt<32>(value.at<int64_t>(index)))
      return ElementType::Unknown;
  return ElementType::Int32;
}

Attribute WeightDecoder::attribute(Node node, StringRef name) const {
  if (name != valueAttribute || !node.is(Trait::Constant))
    return NodeDefDecoder::attribute(node, name);
  if (const Weight *weight = weights->weightOf(node))
    if (std::optional<Tensor> value =
            weights->decode(*weight, NodeDefDecoder::attribute(node, "dtype")
                                         .as<ElementType>()
                                         .value_or(ElementType::Unknown)))
      return std::move(*value);

  // The node's own tensor would read as zeros, and equal that of any other.
  Rope identity;
  wire::Writer(identity).bytes(tensorflow::AttrValue::s, loadedName(node));
  return OpaqueValue{identity.str()};
}

/// A constant's bytes say nothing of its weight.
std::optional<StringRef> WeightDecoder::settings(Node node) const {
  return node.is(Trait::Constant) ? std::nullopt
                                  : NodeDefDecoder::settings(node);
}

std::vector<NamedAttribute> WeightDecoder::attributes(Node node) const {
  std::vector<NamedAttribute> all = NodeDefDecoder::attributes(node);
  // A later entry overrides an earlier one.
  if (node.is(Trait::Constant))
    all.push_back({valueAttribute.str(), attribute(node, valueAttribute)});
  return all;
}
