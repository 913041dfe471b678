/// \file
/// What a model's files say beside its graph.

#ifndef ESPALIER_FORMATS_METADATA_H
#define ESPALIER_FORMATS_METADATA_H

#include "espalier/Formats/Model.h"

namespace espalier {

/// Its views are valid while the model lives.
struct ModelMetadata {
  /// Such as "IR version" and "8".
  struct Fact {
    std::string name;
    std::string value;
  };

  struct Signature {
    /// Empty where a model has only one.
    StringRef name;
    std::vector<TensorAlias> inputs;
    std::vector<TensorAlias> outputs;
  };

  struct File {
    /// Within the model's folder.
    StringRef path;
    StringRef contents;
  };

  /// Such as "ONNX model".
  StringRef kind;
  std::vector<Fact> facts;
  /// As they were loaded.
  std::vector<Signature> signatures;
  /// The files whose contents the graph does not hold, such as a checkpoint.
  std::vector<File> otherFiles;
};

ModelMetadata metadataOf(const Model &model);

} // namespace espalier

#endif // ESPALIER_FORMATS_METADATA_H
