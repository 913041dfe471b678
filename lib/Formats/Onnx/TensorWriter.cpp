#include "Formats/Onnx/TensorWriter.h"

#include "Formats/Onnx/Types.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <array>

using namespace espalier;
using namespace espalier::onnx;

void TensorWriter::keepAs(Key key, StringRef record) {
  if (moved.empty())
    out.keepAs(key, record);
  else if (hasKey(record, key))
    keep(record);
  else
    out.message(key, [&] { keep(messageIn(record)); });
}

/// Opens only the messages on the way to a moved tensor, so it needs no schema.
void TensorWriter::keepMoving(StringRef records) {
  // Each open message, and the fields that follow it.
  SmallVector<std::pair<wire::Writer::OpenMessage, StringRef>> path;
  while (true) {
    const PayloadIndex::Entry *next = moved.firstIn(records);
    if (!next) {
      out.keep(records);
      if (path.empty())
        return;
      out.close(path.back().first);
      records = path.pop_back_val().second;
      continue;
    }
    Field field = wire::firstField(records);
    records = records.drop_front(field.record.size());
    if (!liesIn(next->tensor, field.bytes)) {
      out.keep(field.record);
    } else if (field.bytes.data() == next->tensor.data()) {
      keepTensor(field.key, field.bytes, std::nullopt);
    } else {
      path.emplace_back(out.open(field.key), records);
      records = field.bytes;
    }
  }
}

/// Whether `field` of a TensorProto says where the payload was.
static bool locatesPayload(const Field &field) {
  if (field.key != TensorProto::externalData)
    return field.key == TensorProto::rawData ||
           field.key == TensorProto::dataLocation;
  // The checksum is that of the whole file.
  StringRef key = wire::findBytes(field.bytes, StringEntry::key);
  return key == "location" || key == "offset" || key == "length" ||
         key == "checksum";
}

void TensorWriter::keepTensor(Key key, StringRef message,
                              std::optional<StringRef> name) {
  const PayloadIndex::Entry *entry = moved.firstIn(message);
  wire::Writer::OpenMessage tensor = out.open(key);
  for (Field field : wire::fields(message))
    if ((!name || field.key != TensorProto::name) &&
        (!entry || !locatesPayload(field)))
      out.keep(field.record);
  if (name && !name->empty())
    out.bytes(TensorProto::name, *name);

  if (entry && data) {
    StringRef payload = entry->payload;
    auto [place, isNew] = offsets.try_emplace({payload.data(), payload.size()});
    if (isNew) {
      place->second = alignData(payload.size());
      data->borrow(payload);
    }
    writeLocation(place->second, payload.size());
  } else if (entry) {
    out.view(TensorProto::rawData, entry->payload);
  }
  out.close(tensor);
}

void TensorWriter::keepNamed(Key key, EncodedTensor tensor, StringRef name) {
  if (!tensor.isSparse)
    return keepTensor(key, tensor.message, name);
  out.message(key, [&] {
    for (Field field : wire::fields(tensor.message))
      if (field.key == SparseTensorProto::values)
        keepTensor(field.key, field.bytes, name);
      else
        keep(field.record);
  });
}

/// Returns the offset for a payload of this size. A large one starts a page, so
/// that it can be mapped; any other is aligned enough for its elements.
uint64_t TensorWriter::alignData(uint64_t size) {
  static constexpr std::array<char, 4096> page{};
  uint64_t alignment =
      size >= 64 * page.size() ? page.size() : llvm::MinAlign(size, 16);
  data->borrow(
      {page.data(), llvm::alignTo(data->size(), alignment) - data->size()});
  used = true;
  return data->size();
}

void TensorWriter::writeLocation(uint64_t offset, uint64_t size) {
  auto writeEntry = [&](StringRef key, StringRef value) {
    // Both keys and the key's length take a byte each.
    out.varint(TensorProto::externalData,
               3 + key.size() +
                   size_t(protozero::length_of_varint(value.size())) +
                   value.size());
    out.bytes(StringEntry::key, key);
    out.bytes(StringEntry::value, value);
  };
  writeEntry("location", location);
  writeEntry("offset", std::to_string(offset));
  writeEntry("length", std::to_string(size));
  out.varint(TensorProto::dataLocation, TensorProto::externalLocation);
}

bool TensorWriter::canWrite(const Tensor &tensor) {
  // The rope needs memory for each megabyte that a short payload stands for.
  constexpr uint64_t largest = uint64_t(1) << 40;
  return encodeDataType(tensor.elementType()) != 0 && tensor.hasPayload() &&
         tensor.isWellFormed() &&
         payloadSize(tensor.type()).value_or(0) <= largest;
}

/// Appends `size` bytes of `element` over and over, without holding them all.
static void appendRepeated(Rope &rope, StringRef element, uint64_t size) {
  std::string block;
  while (block.size() < std::min<uint64_t>(size, 1 << 20))
    block += element;
  size_t blockSize = block.size();
  rope.adopt(std::move(block));
  StringRef held = rope.ranges().back().take_back(blockSize);
  for (size -= blockSize; size > 0; size -= std::min<uint64_t>(size, blockSize))
    rope.borrow(held.take_front(size));
}

void TensorWriter::write(Key key, const Tensor &tensor, Lifetime lifetime,
                         StringRef replaced, StringRef name) {
  wire::Writer::OpenMessage message = out.open(key);
  for (int64_t size : tensor.shape().dims())
    out.varint(TensorProto::dims, uint64_t(size));
  out.varint(TensorProto::dataType, encodeDataType(tensor.elementType()));
  if (tensor.elementType() == ElementType::String)
    for (StringRef value : tensor.strings())
      out.bytes(TensorProto::stringData, value);
  if (!name.empty())
    out.bytes(TensorProto::name, name);
  for (Field field : wire::fields(replaced))
    if (field.key == TensorProto::docString ||
        field.key == TensorProto::metadata ||
        (field.key == TensorProto::name && name.empty()))
      out.keep(field.record);

  if (std::optional<uint64_t> size = payloadSize(tensor.type())) {
    bool isLarge = *size >= smallestExternalPayload;
    Rope &file = data && isLarge ? *data : model;
    if (&file == data)
      writeLocation(alignData(*size), *size);
    else
      out.varint(TensorProto::rawData, *size);

    StringRef bytes = tensor.bytes();
    if (isLarge && lifetime == Lifetime::Lasting)
      file.borrow(bytes);
    else
      file.copy(bytes);
    if (bytes.size() < *size)
      appendRepeated(file, bytes.take_back(byteWidth(tensor.elementType())),
                     *size - bytes.size());
  }
  out.close(message);
}
