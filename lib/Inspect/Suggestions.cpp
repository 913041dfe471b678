#include "Inspect/Suggestions.h"

#include "Support/Compat.h"
#include "Support/Format.h"
#include "Support/Shell.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace espalier;
using namespace espalier::inspect;

/// A path that cannot be taken for an option.
static std::string pathWord(const std::string &path) {
  return shellWord(startsWith(path, "-") ? "./" + path : path);
}

/// The model's name: that of its folder, for a format that has one.
static std::string nameOfModel(Format format, StringRef path) {
  namespace paths = llvm::sys::path;
  if (format != Format::SavedModel && format != Format::Tfjs)
    return paths::stem(path).str();
  llvm::SmallString<256> folder;
  if (llvm::sys::fs::real_path(path, folder))
    return "model";
  if (!llvm::sys::fs::is_directory(folder))
    paths::remove_filename(folder);
  return paths::filename(folder).trim('/').str();
}

/// A path in the current folder at which there is nothing yet.
static std::string freshPath(const std::string &stem, StringRef extension) {
  std::string path = stem + extension.str();
  for (unsigned number = 2; llvm::sys::fs::exists(path); ++number)
    path = formatText("{}{}{}", stem, number, extension);
  return path;
}

static std::string outputPath(Format format, StringRef path, StringRef tag) {
  std::string stem = nameOfModel(format, path) + "-" + tag.str();
  if (format == Format::Tfjs)
    return freshPath(stem, "") + "/model.json";
  return freshPath(stem, format == Format::SavedModel
                             ? ""
                             : llvm::sys::path::extension(path));
}

static std::string flagsFor(StringRef flag, ArrayRef<OutDataAnchor> values) {
  std::string flags;
  for (OutDataAnchor value : values)
    flags += " " + shellOption(flag, value.label());
  return flags;
}

/// As an example: the result of the first scope that has just one, if the
/// format can declare it.
static std::vector<OutDataAnchor> choosePart(const Summary &summary) {
  if (summary.ends || summary.synchronousPart)
    return {};
  for (const Summary::Scope &scope : summary.scopes) {
    if (scope.numResults != 1)
      continue;
    const auto &[value, type] = scope.results.front();
    if (value.node().graph().semantics().canDeclareOutput(value, type))
      return std::vector<OutDataAnchor>(1, value);
  }
  return {};
}

std::vector<Summary::Suggestion>
inspect::suggestCommands(const Summary &summary,
                         const SummaryOptions &options) {
  std::string model = pathWord(options.path);
  if (options.namesFormat)
    model += " " + shellOption("--format", toString(summary.format));
  auto opt = [&](StringRef tag) {
    return formatText("espalier opt {} -o {}", model,
                      pathWord(outputPath(summary.format, options.path, tag)));
  };

  std::vector<Summary::Suggestion> suggestions = {
      {"To draw it",
       formatText("espalier draw {} -o {}", model,
                  pathWord(freshPath(nameOfModel(summary.format, options.path),
                                     ".svg")))}};
  if (std::vector<OutDataAnchor> part = choosePart(summary); !part.empty())
    suggestions.push_back({"To keep only a part, fetch the results of a scope",
                           opt("part") + flagsFor("--fetch", part)});

  std::vector<OutDataAnchor> outputs;
  for (const Summary::Tensor &output : summary.outputs)
    outputs.push_back(output.value);
  if (!summary.ends)
    suggestions.push_back({"To optimize it", opt("opt")});
  else if (!outputs.empty())
    suggestions.push_back({"To keep what the likely outputs need, optimized",
                           opt("opt") + flagsFor("--fetch", outputs)});
  else
    suggestions.push_back({"To list the tensors that --fetch takes",
                           formatText("espalier find {} '*'", model)});

  if (summary.setUp)
    suggestions.push_back(
        {"The same, with the op that gives the variables their values",
         suggestions.back().command + " " +
             shellOption("--target", summary.setUp.label())});
  if (const std::optional<SynchronousPart> &part = summary.synchronousPart)
    suggestions.push_back(
        {formatText("To get a synchronous model, with {} of the {} "
                    "convolutions and matrix products",
                    part->numLayers, part->numAllLayers),
         opt("sync") + flagsFor("--feed", part->feeds) +
             flagsFor("--fetch", part->fetches)});
  return suggestions;
}
