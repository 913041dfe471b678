#include "Formats/GraphEngine/Descriptors.h"

#include "Formats/GraphEngine/Attributes.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

using namespace espalier;
using namespace espalier::ge;

/// Indexed by DataType.
static constexpr auto elementTypes = [] {
  using enum ElementType;
  return std::array{Unknown, Float32, Float16, Int8,    UInt8,     Int16,
                    UInt16,  Int32,   Int64,   UInt32,  UInt64,    Bool,
                    Float64, String,  Unknown, Unknown, Complex64, Complex128,
                    QInt8,   QInt16,  QInt32,  QUInt8,  QUInt16,   Resource,
                    Unknown, Unknown, Variant, BFloat16};
}();

/// The only dimension of a shape whose rank is unknown.
static constexpr int64_t unknownRank = -2;

static Shape decodeShape(StringRef message) {
  SmallVector<int64_t> dims;
  for (wire::Field field : wire::fields(message))
    wire::forEachVarint(field,
                        [&](uint64_t dim) { dims.push_back(int64_t(dim)); });
  bool ranked =
      llvm::all_of(dims, [](int64_t dim) { return dim > unknownRank; });
  return ranked ? Shape(dims) : Shape();
}

TensorType ge::decodeDescriptor(StringRef descriptor) {
  auto dataType = uint64_t(wire::findInt(descriptor, TensorDescriptor::dtype));
  return {dataType < elementTypes.size() ? elementTypes[dataType]
                                         : ElementType::Unknown,
          decodeShape(wire::findBytes(descriptor, TensorDescriptor::shape))};
}

static void encodeType(wire::Writer &out, const TensorType &type) {
  if (type.element != ElementType::Unknown)
    out.varint(TensorDescriptor::dtype,
               llvm::find(elementTypes, type.element) - elementTypes.begin());
  out.message(TensorDescriptor::shape, [&] {
    if (!type.shape.hasRank())
      out.varint(ShapeDef::dim, uint64_t(unknownRank));
    for (int64_t dim : type.shape.dims())
      out.varint(ShapeDef::dim, uint64_t(dim));
  });
}

std::string ge::makeDescriptor(const TensorType &type) {
  return encodeFields([&](wire::Writer &out) {
    encodeType(out, type);
    out.bytes(TensorDescriptor::layout, "ND");
    out.varint(TensorDescriptor::hasOutAttr, true);
    out.bytes(TensorDescriptor::deviceType, "NPU");
  });
}

static bool followsFromType(const wire::Field &field) {
  if (field.key != TensorDescriptor::attr)
    return field.key == TensorDescriptor::shape ||
           field.key == TensorDescriptor::size;
  StringRef name = wire::findBytes(field.bytes, AttrEntry::key);
  return name == "origin_shape" || name == "origin_shape_initialized" ||
         name == "origin_data_type" || name == "shape_range" ||
         name == "origin_shape_range";
}

std::string ge::withType(StringRef descriptor, const TensorType &type) {
  TensorType old = decodeDescriptor(descriptor);
  bool keepsElement =
      type.element == ElementType::Unknown || type.element == old.element;
  if (keepsElement && type.shape.hasRank() == old.shape.hasRank() &&
      type.shape.dims() == old.shape.dims())
    return descriptor.str();
  return encodeFields([&](wire::Writer &out) {
    for (wire::Field field : wire::fields(descriptor))
      if (!followsFromType(field) &&
          (keepsElement || field.key != TensorDescriptor::dtype))
        out.keep(field.record);
    encodeType(
        out, {keepsElement ? ElementType::Unknown : type.element, type.shape});
  });
}

bool ge::haveSameLayout(StringRef descriptor, StringRef other) {
  // These lay the dimensions out in their own order, without tiles.
  auto tiling = [](StringRef message) {
    StringRef layout = wire::findBytes(message, TensorDescriptor::layout);
    return layout == "NCHW" || layout == "NHWC" ? "ND" : layout;
  };
  return tiling(descriptor) == tiling(other);
}

std::optional<std::string> ge::recordedDescriptor(OutDataAnchor value) {
  if (!value.source().empty())
    return wire::firstField(value.source()).bytes.str();
  std::string fields = otherFieldsOf(value.node());
  SmallVector<StringRef> all = findAll(fields, OpDef::outputDesc);
  if (value.index() >= all.size())
    return std::nullopt;
  return all[value.index()].str();
}

/// A fed tensor keeps the layout that its readers expect.
static std::string describeNewInput(OutDataAnchor value) {
  TensorType type = value.type();
  for (InDataAnchor use : value.uses()) {
    SmallVector<StringRef> expected =
        findAll(use.node().source(), OpDef::inputDesc);
    if (use.node().is(Trait::NetOutput) ||
        expected.size() != use.node().numInputs())
      continue;
    StringRef descriptor = expected[use.index()];
    if (decodeDescriptor(descriptor).shape.rank() == type.shape.rank())
      return withType(descriptor, type);
    break;
  }
  return makeDescriptor(type);
}

std::string ge::descriptorOf(OutDataAnchor value) {
  Node node = value.node();
  std::optional<std::string> recorded = recordedDescriptor(value);
  if (!recorded)
    return node.is(Trait::Input) ? describeNewInput(value)
                                 : makeDescriptor(value.type());
  if (std::optional<TensorType> type = value.editedType())
    return withType(*recorded, *type);
  for (const NamedAttribute &edit : node.editedAttrs())
    if (const auto *tensor = edit.value.getIf<Tensor>();
        tensor && node.is(Trait::Constant) && edit.name == "value")
      return withType(*recorded, tensor->type());
  return *recorded;
}
