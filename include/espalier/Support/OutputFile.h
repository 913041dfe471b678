/// \file
/// Files that appear whole or not at all.

#ifndef ESPALIER_SUPPORT_OUTPUTFILE_H
#define ESPALIER_SUPPORT_OUTPUTFILE_H

#include "espalier/Support/Diagnostics.h"

#include <memory>

namespace espalier {

/// Writes to a temporary file beside `path`, which `commit` renames to it.
/// Without a commit nothing is left behind, not even the folders made for it.
/// Where the file system allows, the temporary file has no name until `close`,
/// so that it also goes if the process dies.
class OutputFile {
public:
  /// A symbolic link at `path` is followed, even one that dangles. An existing
  /// file's mode is kept, and its owner if the process may give files away. A
  /// device or a pipe is written directly.
  static Expected<std::unique_ptr<OutputFile>> create(StringRef path);

  /// For a file that belongs with the one at `main`. A link at `path` is
  /// replaced, since others may read its target. A new file gets the mode and
  /// owner of `main`.
  static Expected<std::unique_ptr<OutputFile>> createPart(StringRef path,
                                                          StringRef main);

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
  /// Where the bytes are between `close` and `commit`.
  const std::string &temporaryPath() const { return temporary; }
  Error commit();

private:
  OutputFile(StringRef path, StringRef target) : path(path), target(target) {}

  /// `model` is the file whose mode and owner it gets, if that exists.
  std::error_code open(const std::string &model);
  std::error_code createFolders(StringRef folder);

  /// For messages.
  std::string path;
  std::string target;
  std::string temporary;
  /// Outermost first.
  std::vector<std::string> createdFolders;
  int descriptor = -1;
  bool isNameless = false;
};

/// Writes a whole OutputFile.
Error writeFile(StringRef path, StringRef bytes);

} // namespace espalier

#endif // ESPALIER_SUPPORT_OUTPUTFILE_H
