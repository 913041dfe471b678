/// \file
/// Tensors whose payloads lie in other files.

#ifndef ESPALIER_LIB_FORMATS_ONNX_EXTERNALDATA_H
#define ESPALIER_LIB_FORMATS_ONNX_EXTERNALDATA_H

#include "Formats/Onnx/Messages.h"

namespace espalier {
class ModelSource;
} // namespace espalier

namespace espalier::onnx {

/// The payloads of some TensorProtos of a model file, by their place in it.
class PayloadIndex {
public:
  struct Entry {
    StringRef tensor;
    StringRef payload;
  };

  void add(Entry entry) { entries.push_back(entry); }
  /// Must come between `add` and the lookups.
  void sort();

  bool empty() const { return entries.empty(); }
  /// The first tensor that lies in `bytes`, or null.
  const Entry *firstIn(StringRef bytes) const;

private:
  std::vector<Entry> entries;
};

/// Maps the external payloads of the tensors in `message` and adds them to
/// `index`. It is an error if one is missing, too short or outside the folder.
Error findExternalData(MessageKind kind, StringRef message, ModelSource &source,
                       PayloadIndex &index);

/// Calls `found` with the location of each external tensor of a ModelProto.
void findLocations(StringRef model, function_ref<void(StringRef)> found);

} // namespace espalier::onnx

#endif // ESPALIER_LIB_FORMATS_ONNX_EXTERNALDATA_H
