/// \file
/// First all files are written under temporary names. Then the side files take
/// their places, which the old model does not read, and renaming the main file
/// makes the switch. Where the places are prescribed and in use, exchanging the
/// whole folder does.

#include "Formats/Commit.h"

#include "Formats/Destination.h"
#include "Formats/FolderSwap.h"
#include "Formats/ModelSource.h"
#include "Formats/RopeFile.h"
#include "Support/Files.h"
#include "Support/Format.h"

#include "espalier/Support/OutputFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace espalier;
namespace fs = llvm::sys::fs;

namespace {

/// Changes to a folder that are taken back unless they are kept.
class UndoLog {
public:
  UndoLog() = default;
  UndoLog(const UndoLog &) = delete;
  UndoLog &operator=(const UndoLog &) = delete;
  ~UndoLog();

  /// Frees `path` for a new file, or for good.
  Error vacate(const std::string &path);
  void keep();

private:
  struct Entry {
    std::string path;
    /// Where the earlier file is now. Empty if there was none.
    std::string backup;
  };
  std::vector<Entry> entries;
};

class ModelCommit {
public:
  ModelCommit(Destination &destination, const ModelOutput &output,
              const SaveOptions &options)
      : destination(destination), output(output), options(options),
        sync(destination.replacesSource()) {}
  ModelCommit(const ModelCommit &) = delete;
  ModelCommit &operator=(const ModelCommit &) = delete;
  ~ModelCommit();

  Error run();

private:
  struct SideFile {
    std::string path;
    const Rope *contents;
    OutputFile *file = nullptr;
  };

  Error checkDestination() const;
  Error planFolder(StringRef folder);
  Error poll() const;
  Expected<OutputFile *> write(StringRef path, const Rope &contents,
                               bool followsLink);
  Error writeAll();

  bool changesFolderInUse() const;
  bool exchangeFolder() const;
  Error switchMainFile(bool hidesOldModel);
  void removeOldWeights() const;
  void syncFolders() const;

  Destination &destination;
  const ModelOutput &output;
  const SaveOptions &options;
  /// The only copy of a model must not give way to bytes that are not yet safe.
  bool sync;

  std::vector<std::unique_ptr<OutputFile>> files;
  OutputFile *mainFile = nullptr;
  /// Only those that are not there already.
  std::vector<SideFile> sides;
  std::vector<std::string> obsolete;
  std::set<std::string> oldWeights;
};

} // namespace

UndoLog::~UndoLog() {
  for (const Entry &entry : llvm::reverse(entries))
    std::ignore = entry.backup.empty() ? fs::remove(entry.path)
                                       : fs::rename(entry.backup, entry.path);
}

Error UndoLog::vacate(const std::string &path) {
  std::string backup;
  if (entryExists(path)) {
    backup = temporaryBeside(path);
    if (Error error = cannotWrite(path, fs::rename(path, backup)))
      return error;
  }
  entries.push_back({path, backup});
  return Error::success();
}

void UndoLog::keep() {
  for (const Entry &entry : std::exchange(entries, {}))
    if (!entry.backup.empty())
      unlink(entry.backup.c_str());
}

ModelCommit::~ModelCommit() {
  // An earlier file may have made the folder of a later one.
  while (!files.empty())
    files.pop_back();
}

Error ModelCommit::checkDestination() const {
  const std::string &path = destination.mainPath();
  if (!output.sideFiles().empty() && fs::exists(path) &&
      !fs::is_regular_file(path))
    return formatError("cannot write {}: the model has several files, and this "
                       "is no regular file",
                       quote(path));
  const ModelSource *source = destination.source();
  if (source && !output.sideFiles().empty() && !destination.replacesSource() &&
      source->includes(resolveLinks(path)))
    return formatError("cannot write {}: it is part of the model that was read",
                       quote(path));
  return Error::success();
}

/// What lies behind a link to a folder may be another model's.
static Error checkIsInFolder(const std::string &path) {
  StringRef folder = llvm::sys::path::parent_path(path);
  if (resolveLinks(folder) == folder)
    return Error::success();
  return formatError("cannot replace {}: its folder is reached through a "
                     "symbolic link, so other models may read it",
                     quote(path));
}

Error ModelCommit::planFolder(StringRef folder) {
  for (const ModelOutput::File &file : output.sideFiles()) {
    std::string path = joinPath(folder, file.name);
    if (Error error = checkIsInFolder(path))
      return error;
    oldWeights.erase(path);
    if (!destination.holds(path, file.contents))
      sides.push_back({path, &file.contents});
  }
  for (StringRef name : output.obsoleteFiles()) {
    std::string path = joinPath(folder, name);
    if (!fs::is_regular_file(path))
      continue;
    if (Error error = checkIsInFolder(path))
      return error;
    obsolete.push_back(path);
  }
  return Error::success();
}

Error ModelCommit::poll() const {
  if (options.shouldStop && options.shouldStop())
    return cannotWrite(destination.mainPath(),
                       std::make_error_code(std::errc::operation_canceled));
  return Error::success();
}

Expected<OutputFile *> ModelCommit::write(StringRef path, const Rope &contents,
                                          bool followsLink) {
  auto created = followsLink
                     ? OutputFile::create(path)
                     : OutputFile::createPart(path, destination.mainPath());
  if (!created)
    return created.takeError();
  OutputFile &file = *files.emplace_back(std::move(*created));
  if (Error error = writeRope(contents, file, destination.source(),
                              [&] { return poll(); }))
    return error;
  if (Error error = file.close(sync))
    return error;
  return &file;
}

Error ModelCommit::writeAll() {
  if (Error error = write(destination.mainPath(), output.mainFile(),
                          /*followsLink=*/!destination.isFolder())
                        .moveInto(mainFile))
    return error;
  for (SideFile &side : sides)
    if (Error error = write(side.path, *side.contents, /*followsLink=*/false)
                          .moveInto(side.file))
      return error;
  return poll();
}

/// Whether a model that is a folder has to change in more than its main file.
/// The one that was loaded can do without what its successor does without.
bool ModelCommit::changesFolderInUse() const {
  return destination.isFolder() && fs::exists(destination.mainPath()) &&
         (!sides.empty() ||
          (!obsolete.empty() && !destination.replacesSource()));
}

bool ModelCommit::exchangeFolder() const {
  const std::string &folder = destination.folders().front();
  FolderChanges changes;
  changes[joinPath(folder, llvm::sys::path::filename(destination.mainPath()))] =
      mainFile->temporaryPath();
  for (const SideFile &side : sides)
    changes[side.path] = side.file->temporaryPath();
  for (const std::string &path : obsolete)
    changes[path] = "";
  return swapFolder(folder, changes, sync);
}

Error ModelCommit::switchMainFile(bool hidesOldModel) {
  UndoLog undo;
  // No model at all is better than one with another's weights.
  if (hidesOldModel)
    if (Error error = undo.vacate(destination.mainPath()))
      return error;
  for (const std::string &path : obsolete)
    if (Error error = undo.vacate(path))
      return error;
  for (const SideFile &side : sides) {
    if (Error error = undo.vacate(side.path))
      return error;
    if (Error error = side.file->commit())
      return error;
  }
  if (!sides.empty())
    syncFolders();
  if (Error error = mainFile->commit())
    return error;
  syncFolders();
  undo.keep();
  return Error::success();
}

void ModelCommit::removeOldWeights() const {
  for (const std::string &path : oldWeights)
    if (std::error_code cause = fs::remove(path); cause && options.warn)
      options.warn(formatText("cannot remove {}, which is no longer needed: {}",
                              quote(path), cause.message()));
}

void ModelCommit::syncFolders() const {
  if (sync)
    llvm::for_each(destination.folders(), syncFolder);
}

Error ModelCommit::run() {
  if (Error error = checkDestination())
    return error;
  oldWeights = destination.weightsOfOldModel();
  for (StringRef folder : destination.folders())
    if (Error error = planFolder(folder))
      return error;
  if (Error error = writeAll())
    return error;
  if (const ModelSource *source = destination.source())
    if (Error error = source->checkUnchanged())
      return error;

  bool isInUse = changesFolderInUse();
  if (isInUse && exchangeFolder())
    return Error::success();
  if (Error error = switchMainFile(/*hidesOldModel=*/isInUse))
    return error;
  removeOldWeights();
  return Error::success();
}

Error espalier::commitModel(Destination &destination, const ModelOutput &output,
                            const SaveOptions &options) {
  return ModelCommit(destination, output, options).run();
}
