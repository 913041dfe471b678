/// \file
/// Writes tensors, and the messages that hold them, with each payload in the
/// model file or in its one data file.

#ifndef ESPALIER_LIB_FORMATS_ONNX_TENSORWRITER_H
#define ESPALIER_LIB_FORMATS_ONNX_TENSORWRITER_H

#include "Formats/Onnx/Tensors.h"

#include "llvm/ADT/DenseMap.h"

namespace espalier::onnx {

/// Runtimes need small tensors, such as shapes, in the model file.
inline constexpr size_t smallestExternalPayload = 1024;

/// Whether bytes will still be there when the files are written.
enum class Lifetime : uint8_t { Lasting, Temporary };

class TensorWriter {
public:
  /// The payloads in `moved`, and large new ones, go to `data`, the file called
  /// `location`. Without `data` they all go into `model`.
  TensorWriter(Rope &model, const PayloadIndex &moved, Rope *data = nullptr,
               StringRef location = {})
      : model(model), out(model), moved(moved), data(data), location(location) {
  }

  /// As wire::Writer's, but for fields that may hold tensors at any depth.
  void keep(StringRef records) {
    if (moved.empty())
      out.keep(records);
    else
      keepMoving(records);
  }
  void keepAs(Key key, StringRef record);

  /// Writes a loaded tensor under another name.
  void keepNamed(Key key, EncodedTensor tensor, StringRef name);

  static bool canWrite(const Tensor &tensor);
  /// `replaced` is a TensorProto whose comments carry over, as does its name
  /// unless `name` is given.
  void write(Key key, const Tensor &tensor, Lifetime lifetime,
             StringRef replaced = {}, StringRef name = {});

  bool usedDataFile() const { return used; }

private:
  void keepMoving(StringRef records);
  void keepTensor(Key key, StringRef message, std::optional<StringRef> name);
  uint64_t alignData(uint64_t size);
  void writeLocation(uint64_t offset, uint64_t size);

  Rope &model;
  wire::Writer out;
  const PayloadIndex &moved;
  Rope *data;
  StringRef location;
  bool used = false;
  /// Tensors that shared their bytes still do.
  llvm::DenseMap<std::pair<const char *, uint64_t>, uint64_t> offsets;
};

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_TENSORWRITER_H
