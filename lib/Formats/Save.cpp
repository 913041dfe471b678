#include "Formats/Commit.h"
#include "Formats/Destination.h"
#include "Formats/ModelSource.h"
#include "Formats/Wire.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace espalier;

static bool isGraphDef(Format format) {
  return format == Format::GraphDef || format == Format::GraphDefText;
}

static Format formatToSave(const Model &model, StringRef path,
                           const SaveOptions &options) {
  if (options.format)
    return *options.format;
  // A SavedModel is a folder, whose name may be anything.
  std::optional<Format> promised = formatOfFile(path);
  if (!promised || (model.format() == Format::SavedModel &&
                    llvm::sys::fs::is_directory(path)))
    return model.format();
  // People do give frozen graphs this name.
  if (isGraphDef(model.format()) && *promised == Format::SavedModel)
    return Format::GraphDef;
  return *promised;
}

static Error checkConversion(const Model &model, const FormatInfo &to,
                             const WarningHandler &warn) {
  const FormatInfo &from = infoOf(model.format());
  if (from.format == to.format ||
      (isGraphDef(from.format) && isGraphDef(to.format)))
    return Error::success();
  if (to.format == Format::Text) {
    warn(formatText("the text form holds only the graph, not all else that "
                    "{} records",
                    from.description));
    return Error::success();
  }
  if (from.format != Format::Text)
    return formatError("cannot write {} as {}: formats are not converted",
                       from.description, to.description);
  if (model.graph().opSet().name() != to.opSetName)
    return formatError("cannot write a graph of the op set {} as {}, which "
                       "needs {}",
                       quote(model.graph().opSet().name()), to.description,
                       quote(to.opSetName));
  return Error::success();
}

/// The path of the file with the graph, given what the user called the model.
static std::string mainPathFor(StringRef path, Format format, bool onDisk) {
  llvm::SmallString<256> file = path;
  if (format == Format::SavedModel && formatOfFile(path) != Format::SavedModel)
    llvm::sys::path::append(file, savedModelFile);
  if (format == Format::Tfjs && formatOfFile(path) != Format::Tfjs &&
      (llvm::sys::path::filename(path) == "." ||
       (onDisk && llvm::sys::fs::is_directory(path))))
    llvm::sys::path::append(file, "model.json");
  return std::string(file);
}

static const ModelSource *sourceOf(const Model &model) {
  return model.origin() ? model.origin()->source.get() : nullptr;
}

/// Lets the format's writer fill `output`.
static Error encodeModel(const Model &model, const FormatInfo &info,
                         ModelOutput &output, const WarningHandler &handler) {
  // Reading what has been cut off a mapped file would raise a signal.
  if (const ModelSource *source = sourceOf(model))
    if (Error error = source->checkUnchanged())
      return error;
  WarningHandler warn = handler ? handler : [](StringRef) {};
  if (Error error = checkConversion(model, info, warn))
    return error;
  const detail::ModelOrigin *origin = model.origin();
  WriteRequest request{model.graph(), origin ? origin->envelope.get() : nullptr,
                       output, warn};
  return wire::guard("model that was loaded",
                     [&] { return info.write(request); });
}

/// Frees the names that `output` needs by first saving under others, so that
/// the result does not depend on what was there. Hard links would spare the
/// second copy, but after a kill ONNX's own loader would refuse them.
static Error commitViaInterim(const Model &model, const FormatInfo &info,
                              Destination &destination,
                              const ModelOutput &output,
                              const SaveOptions &options) {
  const std::string &path = destination.mainPath();
  ModelOutput interim(path, &destination, ModelOutput::Naming::Interim);
  if (Error error = encodeModel(model, info, interim, nullptr))
    return addContext(std::move(error), path);
  if (Error error = commitModel(destination, interim, options))
    return error;

  Destination freed(path, info, sourceOf(model));
  std::string failure = llvm::toString(commitModel(freed, output, options));
  if (!failure.empty() && options.warn)
    options.warn("the model is saved, but its weights keep numbered names: " +
                 failure);
  return Error::success();
}

Expected<uint64_t> espalier::saveModel(const Model &model, StringRef path,
                                       const SaveOptions &options) {
  if (path.empty())
    return makeError("the path to write to is empty");
  const FormatInfo &info = infoOf(formatToSave(model, path, options));
  std::string mainPath = mainPathFor(path, info.format, /*onDisk=*/true);
  Destination destination(mainPath, info, sourceOf(model));
  ModelOutput output(mainPath, &destination);
  if (Error error = encodeModel(model, info, output, options.warn))
    return addContext(std::move(error), path);

  bool needsInterim =
      llvm::any_of(output.sideFiles(), [&](const ModelOutput::File &file) {
        return destination.isInTheWay(file.name, file.contents);
      });
  if (Error error = needsInterim ? commitViaInterim(model, info, destination,
                                                    output, options)
                                 : commitModel(destination, output, options))
    return error;
  return output.totalSize();
}

Expected<ModelBuffers> espalier::saveModelToMemory(const Model &model,
                                                   StringRef name,
                                                   const SaveOptions &options) {
  const FormatInfo &info = infoOf(formatToSave(model, name, options));
  ModelOutput output(mainPathFor(name, info.format, /*onDisk=*/false));
  if (Error error = encodeModel(model, info, output, options.warn))
    return addContext(std::move(error), name);
  return output.toBuffers();
}
