/// \file
/// What a format provides: a reader, a writer and an op set.

#ifndef ESPALIER_LIB_FORMATS_FORMATINFO_H
#define ESPALIER_LIB_FORMATS_FORMATINFO_H

#include "espalier/Formats/Metadata.h"

namespace espalier {

class ModelOutput;
class ModelSource;

/// What a reader keeps for its writer beside the graph. Clones of the model
/// share it, so it refers to nodes by name or id, never by handle.
struct Envelope {
  virtual ~Envelope();

  /// Adds what it knows. `graph` is the model's.
  virtual void describe(const Graph &graph, ModelMetadata &metadata) const;
};

struct ReadResult {
  std::unique_ptr<Graph> graph;
  std::shared_ptr<const Envelope> envelope;
};

struct WriteRequest {
  const Graph &graph;
  /// From this format's reader, or one with the same encoding. Null if the
  /// graph was built, or parsed from the text form.
  const Envelope *envelope;
  ModelOutput &output;
  const WarningHandler &warn;
};

struct FormatInfo {
  Format format;
  /// For `--format`.
  llvm::StringLiteral name;
  /// For messages, with its article.
  llvm::StringLiteral description;
  /// Separated by spaces, each with its dot.
  llvm::StringLiteral extensions;

  /// The op set whose graphs it can write; empty for any.
  llvm::StringLiteral opSetName;
  OpSet (*makeOpSet)(int64_t version);

  /// The graph need not retain the source: loadModel sees to that, and marks
  /// the graph pristine. Both run under wire::guard.
  Expected<ReadResult> (*read)(ModelSource &source, const LoadOptions &options);
  Error (*write)(const WriteRequest &request);

  /// Calls `found` with each relative path in a main file, which need not be
  /// valid. Null unless the format names its side files there.
  void (*findSideFiles)(StringRef main,
                        function_ref<void(StringRef)> found) = nullptr;
};

namespace detail {

struct ModelOrigin {
  Format format;
  std::shared_ptr<const ModelSource> source;
  std::shared_ptr<const Envelope> envelope;
};

} // namespace detail

extern const FormatInfo textFormat;
extern const FormatInfo graphDefFormat;
extern const FormatInfo graphDefTextFormat;
extern const FormatInfo savedModelFormat;
extern const FormatInfo tfjsFormat;
extern const FormatInfo onnxFormat;
extern const FormatInfo graphEngineFormat;

ArrayRef<const FormatInfo *> allFormats();
const FormatInfo &infoOf(Format format);

/// The file in a SavedModel's folder that holds the graph.
inline constexpr llvm::StringLiteral savedModelFile = "saved_model.pb";

/// The format that the name of a file promises, if any.
std::optional<Format> formatOfFile(StringRef path);

/// What a file seems to be, going by its bytes.
struct Resemblance {
  /// With its article. Empty if it looks like nothing in particular.
  std::string description;
  std::optional<Format> format;
};
Resemblance sniff(StringRef bytes);

/// Reads nothing of a large file.
bool isLfsPointer(StringRef bytes);
inline constexpr llvm::StringLiteral lfsPointerDescription =
    "a Git LFS pointer; fetch the real file with 'git lfs pull'";

/// `text` without a UTF-8 byte-order mark.
StringRef withoutByteOrderMark(StringRef text);

} // namespace espalier

#endif // ESPALIER_LIB_FORMATS_FORMATINFO_H
