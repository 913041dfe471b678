#include "Formats/FormatInfo.h"
#include "Formats/ModelSource.h"
#include "Formats/Wire.h"
#include "Support/Format.h"

#include "espalier/IR/GraphLoader.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace espalier;

Model::Model(std::unique_ptr<Graph> graph) : mainGraph(std::move(graph)) {}

Model::Model(std::unique_ptr<Graph> graph,
             std::shared_ptr<const detail::ModelOrigin> origin)
    : mainGraph(std::move(graph)), from(std::move(origin)) {}

Format Model::format() const { return from ? from->format : Format::Text; }

uint64_t Model::sizeOnDisk() const {
  return from ? from->source->totalSize() : 0;
}

Model Model::clone() const { return {mainGraph->clone(), from}; }

/// A reader's complaint about a file of another kind would only mislead.
static Error explainFailure(Error error, Format tried, StringRef bytes) {
  Resemblance seeming = sniff(bytes);
  if (seeming.description.empty() || seeming.format == tried)
    return error;
  std::string complaint = llvm::toString(std::move(error));
  if (!seeming.format)
    return formatError("this is not {}: it looks like {}",
                       infoOf(tried).description, seeming.description);
  return formatError("{}\nthe file looks like {}; if it is, use --format {}",
                     complaint, seeming.description, toString(*seeming.format));
}

static Expected<Format> chooseFormat(const ModelSource &source,
                                     const LoadOptions &options) {
  if (std::optional<Format> told =
          options.format ? options.format : formatOfFile(source.mainName()))
    return *told;
  Resemblance seeming = sniff(source.mainBytes());
  if (seeming.format)
    return *seeming.format;
  if (seeming.description.empty())
    return makeError("cannot tell the format of this file; give it with "
                     "--format");
  return makeError("this is not a model that can be read: it looks like " +
                   seeming.description);
}

static Expected<Model> load(Expected<std::shared_ptr<ModelSource>> opened,
                            StringRef shownName, const LoadOptions &options) {
  if (!opened)
    return opened.takeError();
  ModelSource &source = **opened;
  auto fail = [&](Error error) {
    return addContext(std::move(error), shownName);
  };
  if (source.mainBytes().empty())
    return fail(makeError("the file is empty"));
  Expected<Format> format = chooseFormat(source, options);
  if (!format)
    return fail(format.takeError());
  const FormatInfo &info = infoOf(*format);
  if (!options.signatures.empty() && *format != Format::SavedModel)
    return fail(formatError("only a SavedModel has signatures to choose from, "
                            "and this is {}",
                            info.description));

  ReadResult result;
  if (Error error = wire::guard(info.description.split(' ').second, [&] {
        return info.read(source, options).moveInto(result);
      }))
    return fail(explainFailure(std::move(error), *format, source.mainBytes()));
  GraphLoader::retain(*result.graph, *opened);
  GraphLoader::markPristine(*result.graph);
  return Model(std::move(result.graph),
               std::make_shared<detail::ModelOrigin>(detail::ModelOrigin{
                   *format, *opened, std::move(result.envelope)}));
}

/// A checkpoint goes by its folder, by a prefix that is no file, or by its data
/// file, whose bytes could be anything.
static bool namesCheckpoint(StringRef path) {
  namespace fs = llvm::sys::fs;
  if (fs::is_directory(path))
    return fs::exists(path + "/checkpoint");
  auto [prefix, shard] = path.rsplit(".data-");
  return (!shard.empty() || !fs::exists(path)) && !shard.contains('/') &&
         fs::exists(prefix + ".index");
}

static Error refuseCheckpoint(StringRef path) {
  return formatError("{} is a TensorFlow checkpoint, which holds only weights; "
                     "export the model as a SavedModel",
                     quote(path));
}

Expected<Model> espalier::loadModel(StringRef path,
                                    const LoadOptions &options) {
  if (!llvm::sys::fs::is_directory(path)) {
    if (namesCheckpoint(path))
      return refuseCheckpoint(path);
    return load(ModelSource::open(path), path, options);
  }
  for (StringRef name : {StringRef(savedModelFile), StringRef("model.json")}) {
    llvm::SmallString<256> file = path;
    llvm::sys::path::append(file, name);
    if (llvm::sys::fs::exists(file))
      return load(ModelSource::open(file), file, options);
  }
  if (namesCheckpoint(path))
    return refuseCheckpoint(path);
  return formatError("{} is a folder with neither {} nor 'model.json' in it",
                     quote(path), quote(savedModelFile));
}

Expected<Model> espalier::loadModel(ModelBuffers files,
                                    const LoadOptions &options) {
  Expected<std::shared_ptr<ModelSource>> source =
      ModelSource::adopt(std::move(files));
  std::string name = source ? (*source)->mainName().str() : "";
  return load(std::move(source), name.empty() ? "buffer" : name, options);
}

Expected<Model> espalier::loadModel(std::unique_ptr<llvm::MemoryBuffer> file,
                                    const LoadOptions &options) {
  ModelBuffers files;
  files.push_back(std::move(file));
  return loadModel(std::move(files), options);
}
