#include "Formats/Onnx/ExternalData.h"

#include "Formats/ModelSource.h"
#include "Formats/Onnx/Tensors.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"

using namespace espalier;
using namespace espalier::onnx;

void PayloadIndex::sort() {
  llvm::sort(entries, [](const Entry &a, const Entry &b) {
    return a.tensor.data() < b.tensor.data();
  });
}

const PayloadIndex::Entry *PayloadIndex::firstIn(StringRef bytes) const {
  auto found = llvm::partition_point(entries, [&](const Entry &entry) {
    return std::less()(entry.tensor.data(), bytes.data());
  });
  return found != entries.end() && liesIn(found->tensor, bytes) ? &*found
                                                                : nullptr;
}

static Expected<StringRef> mapPayload(StringRef tensor, ModelSource &source) {
  StringRef location;
  uint64_t offset = 0;
  uint64_t length = 0;
  for (Field field : wire::fields(tensor)) {
    if (field.key != TensorProto::externalData)
      continue;
    StringRef key = wire::findBytes(field.bytes, StringEntry::key);
    StringRef value = wire::findBytes(field.bytes, StringEntry::value);
    if (key == "location")
      location = value;
    else if ((key == "offset" && value.getAsInteger(10, offset)) ||
             (key == "length" && value.getAsInteger(10, length)))
      return formatError("its {} {} is not a number of bytes", key,
                         quote(value));
  }
  if (location.empty())
    return makeError("it has no location");
  Expected<StringRef> file = source.read(location);
  if (!file)
    return file.takeError();

  std::optional<uint64_t> needed = payloadSize(decodeTensorType(tensor));
  if (length == 0)
    length = needed.value_or(file->substr(offset).size());
  if (offset > file->size() || length > file->size() - offset)
    return formatError("{} at offset {} run past the end of {}, which has {}",
                       counted(length, "byte"), offset, quote(location),
                       file->size());
  if (needed && length < *needed)
    return formatError("it has {} in {}, but its shape needs {}",
                       counted(length, "byte"), quote(location), *needed);
  return file->substr(offset, length);
}

Error onnx::findExternalData(MessageKind kind, StringRef message,
                             ModelSource &source, PayloadIndex &index) {
  SmallVector<StringRef, 2> tensors;
  forEachMessage(kind, message, [&](MessageKind found, StringRef bytes) {
    if (found == MessageKind::Tensor && isExternal(bytes))
      tensors.push_back(bytes);
  });
  for (StringRef tensor : tensors) {
    Expected<StringRef> payload = mapPayload(tensor, source);
    if (!payload)
      return addContext(payload.takeError(),
                        "the external data of the tensor " +
                            quote(wire::findBytes(tensor, TensorProto::name)));
    index.add({tensor, *payload});
  }
  return Error::success();
}

void onnx::findLocations(StringRef model, function_ref<void(StringRef)> found) {
  forEachMessage(
      MessageKind::Model, model, [&](MessageKind kind, StringRef tensor) {
        if (kind != MessageKind::Tensor || !isExternal(tensor))
          return;
        for (Field field : wire::fields(tensor))
          if (field.key == TensorProto::externalData &&
              wire::findBytes(field.bytes, StringEntry::key) == "location")
            found(wire::findBytes(field.bytes, StringEntry::value));
      });
}
