#include "Formats/SavedModel/TensorInfo.h"

#include "Formats/TensorFlow/Tensors.h"
#include "Support/Format.h"

using namespace espalier;
using namespace espalier::savedmodel;
using wire::Field;

namespace {

/// The messages on the way to a name. TensorFlow reads only dense components,
/// so that way is short.
enum class Level : uint8_t { Info, Sparse, Composite, Component };

} // namespace

static bool isName(Level level, Key key) {
  if (level == Level::Sparse)
    return key == CooSparse::values || key == CooSparse::indices ||
           key == CooSparse::denseShape;
  return level != Level::Composite && key == TensorInfo::name;
}

static std::optional<Level> levelWithin(Level level, Key key) {
  if (level == Level::Info && key == TensorInfo::composite)
    return Level::Composite;
  if (level == Level::Composite && key == CompositeTensor::component)
    return Level::Component;
  if ((level == Level::Info || level == Level::Component) &&
      key == TensorInfo::sparse)
    return Level::Sparse;
  return std::nullopt;
}

static void mapNames(wire::Writer &out, StringRef message, Level level,
                     function_ref<StringRef(StringRef)> rename) {
  for (Field field : wire::fields(message)) {
    if (isName(level, field.key))
      out.bytes(field.key, rename(field.bytes));
    else if (std::optional<Level> inner = levelWithin(level, field.key))
      out.message(field.key,
                  [&] { mapNames(out, field.bytes, *inner, rename); });
    else
      out.keep(field.record);
  }
}

SmallVector<StringRef, 1> savedmodel::tensorNames(StringRef info) {
  SmallVector<StringRef, 1> names;
  Rope discarded;
  wire::Writer out(discarded);
  mapNames(out, info, Level::Info,
           [&](StringRef name) { return names.emplace_back(name); });
  return names;
}

void savedmodel::renameTensors(wire::Writer &out, StringRef info,
                               ArrayRef<std::string> names) {
  const std::string *next = names.begin();
  mapNames(out, info, Level::Info,
           [&](StringRef) { return StringRef(*next++); });
}

std::string savedmodel::tensorName(OutDataAnchor value) {
  return formatText("{}:{}", value.node().name(), value.index());
}

void savedmodel::describeTensor(wire::Writer &out, OutDataAnchor value,
                                const TensorType &type) {
  out.bytes(TensorInfo::name, tensorName(value));
  out.varint(TensorInfo::dtype, tensorflow::encodeDataType(type.element));
  out.message(TensorInfo::shape,
              [&] { tensorflow::encodeShape(out, type.shape); });
}
