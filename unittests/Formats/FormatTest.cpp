#include "Formats/FormatTest.h"

#include "Formats/Wire.h"

#include "llvm/Support/MemoryBuffer.h"

using namespace espalier;
using llvm::MemoryBuffer;

void Proto::append(uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    encoded += char(value | 0x80);
  encoded += char(value);
}

Proto &Proto::varint(uint32_t number, int64_t value) {
  append(wire::varintField(number));
  append(uint64_t(value));
  return *this;
}

Proto &Proto::fixed32(uint32_t number, float value) {
  append(wire::fixed32Field(number));
  return raw({reinterpret_cast<const char *>(&value), sizeof(value)});
}

Proto &Proto::bytes(uint32_t number, const std::string &value) {
  append(wire::bytesField(number));
  append(value.size());
  return raw(value);
}

Proto &Proto::raw(const std::string &fields) {
  encoded += fields;
  return *this;
}

std::vector<std::string> espalier::fieldsAt(StringRef message,
                                            ArrayRef<uint32_t> path) {
  std::vector<std::string> found = {message.str()};
  for (uint32_t number : path)
    for (const std::string &outer : std::exchange(found, {}))
      for (wire::Field field : wire::fields(outer))
        if (field.key == wire::bytesField(number))
          found.push_back(field.bytes.str());
  return found;
}

FormatTest::FormatTest() {
  loadOptions.warn = saveOptions.warn = [this](StringRef message) {
    warnings.push_back(message.str());
  };
}

Model FormatTest::orEmpty(Expected<Model> model) {
  if (model)
    return std::move(*model);
  ADD_FAILURE() << llvm::toString(model.takeError());
  return Model(std::make_unique<Graph>());
}

Expected<Model> FormatTest::tryLoad(StringRef name, const std::string &bytes,
                                    const Files &others) {
  ModelBuffers buffers;
  buffers.push_back(MemoryBuffer::getMemBufferCopy(bytes, name));
  for (const auto &[path, contents] : others)
    buffers.push_back(MemoryBuffer::getMemBufferCopy(contents, path));
  return loadModel(std::move(buffers), loadOptions);
}

Model FormatTest::load(StringRef name, const std::string &bytes,
                       const Files &others) {
  return orEmpty(tryLoad(name, bytes, others));
}

Error FormatTest::loadError(StringRef name, const std::string &bytes,
                            const Files &others) {
  return tryLoad(name, bytes, others).takeError();
}

Files FormatTest::saveAll(const Model &model, StringRef name) {
  ModelBuffers buffers;
  EXPECT_TRUE(
      succeeds(saveModelToMemory(model, name, saveOptions).moveInto(buffers)));
  Files files;
  for (const std::unique_ptr<MemoryBuffer> &buffer : buffers)
    files[buffer->getBufferIdentifier().str()] = buffer->getBuffer().str();
  return files;
}

std::string FormatTest::save(const Model &model, StringRef name) {
  return saveAll(model, name)[name.str()];
}

Error FormatTest::saveError(const Model &model, StringRef name) {
  return saveModelToMemory(model, name, saveOptions).takeError();
}
