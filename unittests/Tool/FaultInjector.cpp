/// \file
/// Preloaded into the tool, this counts the calls that change the disk, and
/// upsets one of them. The environment says how:
///
/// - FAULT_AT: the number of the call, from 1. Each call is logged to standard
///   error, up to that one.
/// - FAULT_SIGNAL: the signal to raise before it. With 0 the call fails.
/// - FAULT_PLAIN: if not 0, the file system has no nameless files, hard links
///   or exchanges.

// The checked versions of these functions are inline, and cannot be replaced.
#undef _FORTIFY_SOURCE

#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static long setting(const char *name) {
  const char *value = std::getenv(name);
  return value ? std::strtol(value, nullptr, 10) : 0;
}

/// Counts a call, and returns whether it is to fail.
static bool strikes(const char *name) {
  static long callsLeft = setting("FAULT_AT");
  if (callsLeft == 0)
    return false;
  dprintf(STDERR_FILENO, "%s %s\n", --callsLeft ? "call" : "fault in", name);
  if (callsLeft > 0)
    return false;
  if (auto number = int(setting("FAULT_SIGNAL")))
    return std::raise(number) != 0;
  errno = ENOSPC;
  return true;
}

static bool isUnsupported() {
  errno = EOPNOTSUPP;
  return setting("FAULT_PLAIN") != 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))
#define COUNTED(name, ...) (strikes(#name) ? -1 : REAL(name)(__VA_ARGS__))

#pragma GCC visibility push(default)
extern "C" {

int open(const char *path, int flags, ...) {
  if ((flags & O_ACCMODE) == O_RDONLY)
    return REAL(open)(path, flags);
  if ((flags & O_TMPFILE) == O_TMPFILE && isUnsupported())
    return -1;
  va_list rest;
  va_start(rest, flags);
  mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return COUNTED(open, path, flags, mode);
}

ssize_t write(int file, const void *bytes, size_t size) {
  return file <= STDERR_FILENO ? REAL(write)(file, bytes, size)
                               : COUNTED(write, file, bytes, size);
}

ssize_t copy_file_range(int from, off64_t *fromOffset, int to,
                        off64_t *toOffset, size_t size, unsigned flags) {
  return isUnsupported() ? -1
                         : COUNTED(copy_file_range, from, fromOffset, to,
                                   toOffset, size, flags);
}

int fsync(int file) { return COUNTED(fsync, file); }

int mkdir(const char *path, mode_t mode) noexcept {
  return COUNTED(mkdir, path, mode);
}

int link(const char *from, const char *to) noexcept {
  return isUnsupported() ? -1 : COUNTED(link, from, to);
}

int linkat(int fromFolder, const char *from, int toFolder, const char *to,
           int flags) noexcept {
  return COUNTED(linkat, fromFolder, from, toFolder, to, flags);
}

int rename(const char *from, const char *to) noexcept {
  return COUNTED(rename, from, to);
}

int renameat2(int fromFolder, const char *from, int toFolder, const char *to,
              unsigned flags) noexcept {
  return isUnsupported()
             ? -1
             : COUNTED(renameat2, fromFolder, from, toFolder, to, flags);
}

int remove(const char *path) noexcept { return COUNTED(remove, path); }

} // extern "C"
#pragma GCC visibility pop

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
