/// \file
/// Files that appear whole or not at all.

#ifndef ESPALIER_SUPPORT_OUTPUTFILE_H
#define ESPALIER_SUPPORT_OUTPUTFILE_H

#include "espalier/Support/Diagnostics.h"

#include <memory>

namespace espalier {

/// Writes to a temporary file beside `path`, which `commit` renames to it.
/// Without a commit nothing is left behind, not even the folders made for it.
///
/// A symbolic link at `path` is followed, and an existing file's mode is kept.
/// A device or a pipe is written directly.
class OutputFile {
public:
  static Expected<std::unique_ptr<OutputFile>> create(StringRef path);
  OutputFile(const OutputFile &) = delete;
  OutputFile &operator=(const OutputFile &) = delete;
  ~OutputFile();

  /// Announces the final size, which makes writing faster.
  void reserve(uint64_t size);

  Error write(StringRef bytes);

  /// Appends from the open file `source` without reading it into this process.
  /// Returns how many bytes that copied: not every pair of files allows it.
  uint64_t copyFrom(int source, uint64_t offset, uint64_t size);

  /// Ends writing. With `sync`, waits until the bytes are on the disk.
  Error close(bool sync = false);
  Error commit();

private:
  explicit OutputFile(StringRef path) : path(path), target(path) {}

  Error open();
  std::error_code createFolders(StringRef folder);
  Error failure(std::error_code cause) const;

  std::string path;
  /// `path`, with links resolved.
  std::string target;
  std::string temporary;
  /// Outermost first.
  std::vector<std::string> createdFolders;
  int descriptor = -1;
};

/// Writes a whole OutputFile.
Error writeFile(StringRef path, StringRef bytes);

} // namespace espalier

#endif // ESPALIER_SUPPORT_OUTPUTFILE_H
