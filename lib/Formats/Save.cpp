#include "Formats/FormatInfo.h"
#include "Formats/ModelOutput.h"
#include "Formats/Wire.h"
#include "Support/Format.h"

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
    if (warn)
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

/// Lets the format's writer fill an output, and hands that to `finish`.
template <typename Finish>
static auto save(const Model &model, StringRef path, bool onDisk,
                 const SaveOptions &options, Finish finish)
    -> std::invoke_result_t<Finish, const ModelOutput &> {
  const FormatInfo &info = infoOf(formatToSave(model, path, options));
  if (Error error = checkConversion(model, info, options.warn))
    return addContext(std::move(error), path);

  const detail::ModelOrigin *origin = model.origin();
  ModelOutput output(mainPathFor(path, info.format, onDisk), onDisk,
                     origin ? origin->source.get() : nullptr);
  WarningHandler warn = options.warn ? options.warn : [](StringRef) {};
  WriteRequest request{model.graph(), origin ? origin->envelope.get() : nullptr,
                       output, warn};
  if (Error error = wire::guard("model that was loaded",
                                [&] { return info.write(request); }))
    return addContext(std::move(error), path);
  return std::invoke(finish, output);
}

Expected<uint64_t> espalier::saveModel(const Model &model, StringRef path,
                                       const SaveOptions &options) {
  if (path.empty())
    return makeError("the path to write to is empty");
  return save(model, path, /*onDisk=*/true, options, &ModelOutput::commit);
}

Expected<ModelBuffers> espalier::saveModelToMemory(const Model &model,
                                                   StringRef name,
                                                   const SaveOptions &options) {
  return save(model, name, /*onDisk=*/false, options, &ModelOutput::toBuffers);
}
