#include "Formats/ModelOutput.h"

#include "Formats/Destination.h"
#include "Support/Files.h"
#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace espalier;

ModelOutput::ModelOutput(StringRef path, Destination *destination,
                         Naming naming)
    : destination(destination), naming(naming),
      main{llvm::sys::path::filename(path).str(), {}} {}

Rope &ModelOutput::addFile(StringRef relativePath) {
  others.push_back({relativePath.str(), {}});
  return others.back().contents;
}

std::string ModelOutput::nameSideFile(StringRef suffix) const {
  std::string name = main.name + suffix.str();
  if (!destination)
    return name;
  unsigned number = 1;
  auto next = [&] {
    name = formatText("{}.{}{}", main.name, ++number, suffix);
  };
  while (destination->isReadByOthers(name))
    next();
  if (naming == Naming::Interim && destination->isReadByOldModel(name))
    while (destination->isReadByOldModel(name) || destination->exists(name))
      next();
  return name;
}

std::vector<std::string> ModelOutput::existingFiles(StringRef subfolder) const {
  std::vector<std::string> names;
  if (!destination)
    return names;
  std::string folder = joinPath(destination->folders().front(), subfolder);
  std::error_code cause;
  for (llvm::sys::fs::directory_iterator entry(folder, cause), end;
       entry != end && !cause; entry.increment(cause))
    names.push_back(
        joinPath(subfolder, llvm::sys::path::filename(entry->path())));
  llvm::sort(names);
  return names;
}

void ModelOutput::removeFile(StringRef relativePath) {
  obsolete.push_back(relativePath.str());
}

uint64_t ModelOutput::totalSize() const {
  uint64_t total = main.contents.size();
  for (const File &file : others)
    total += file.contents.size();
  return total;
}

Expected<ModelBuffers> ModelOutput::toBuffers() const {
  ModelBuffers buffers;
  for (size_t index = 0; index <= others.size(); ++index) {
    const File &file = index == 0 ? main : others[index - 1];
    auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
        file.contents.size(), file.name);
    if (!buffer)
      return formatError("not enough memory for {}", quote(file.name));
    file.contents.copyTo(buffer->getBufferStart());
    buffers.push_back(std::move(buffer));
  }
  return buffers;
}
