/// \file
/// Reading and writing models.

#ifndef ESPALIER_FORMATS_MODEL_H
#define ESPALIER_FORMATS_MODEL_H

#include "espalier/IR/Graph.h"
#include "espalier/Support/Diagnostics.h"

#include "llvm/Support/MemoryBuffer.h"

namespace espalier {

enum class Format : uint8_t {
  /// Espalier's own text form.
  Text,
  GraphDef,
  GraphDefText,
  SavedModel,
  Tfjs,
  Onnx,
  GraphEngine,
};

/// The name that `--format` takes, such as "graphdef".
StringRef toString(Format format);
Expected<Format> parseFormat(StringRef name);

/// The op set of a format, or "builtin". Serves as an OpSetLookup.
std::optional<OpSet> findOpSet(StringRef name, int64_t version);

/// A model's files in memory. The identifier of each buffer is its path within
/// the model's folder; the file that holds the graph comes first.
using ModelBuffers = std::vector<std::unique_ptr<llvm::MemoryBuffer>>;

struct LoadOptions {
  /// By default the path tells, or else the contents.
  std::optional<Format> format;
  /// For a SavedModel: keep only these signatures.
  std::vector<std::string> signatures;
  /// Asked first for the op set that a text form names.
  OpSetLookup opSets;
  WarningHandler warn;
};

struct SaveOptions {
  /// By default the model's own, unless the path's extension says otherwise.
  std::optional<Format> format;
  WarningHandler warn;
  /// Asked every few megabytes. Once it says yes, saving fails and leaves
  /// nothing behind.
  std::function<bool()> shouldStop;
};

namespace detail {
struct ModelOrigin;
} // namespace detail

/// A graph, and all else that its files held. It reads those files on demand,
/// so they must not be overwritten in place while it, or a clone of its graph,
/// lives. Saving over them is safe.
class Model {
public:
  /// A model that was not loaded. Its format is the text form.
  explicit Model(std::unique_ptr<Graph> graph);
  Model(std::unique_ptr<Graph> graph,
        std::shared_ptr<const detail::ModelOrigin> origin);

  Graph &graph() const { return *mainGraph; }
  Format format() const;

  /// The total size of the files that it was loaded from.
  uint64_t sizeOnDisk() const;

  /// A copy that can be changed and saved on its own.
  Model clone() const;

  /// Null if the model was not loaded.
  const detail::ModelOrigin *origin() const { return from.get(); }

private:
  std::unique_ptr<Graph> mainGraph;
  std::shared_ptr<const detail::ModelOrigin> from;
};

/// Reads nothing outside the model's folder.
Expected<Model> loadModel(StringRef path, const LoadOptions &options = {});
Expected<Model> loadModel(ModelBuffers files, const LoadOptions &options = {});
Expected<Model> loadModel(std::unique_ptr<llvm::MemoryBuffer> file,
                          const LoadOptions &options = {});

/// Writes the model to `path`, and the files that it needs beside it. Returns
/// their total size. One rename replaces the model that was there, and after an
/// error all is as it was.
Expected<uint64_t> saveModel(const Model &model, StringRef path,
                             const SaveOptions &options = {});

/// The files that saveModel would write for the path `name`.
Expected<ModelBuffers> saveModelToMemory(const Model &model, StringRef name,
                                         const SaveOptions &options = {});

} // namespace espalier

#endif // ESPALIER_FORMATS_MODEL_H
