/// \file
/// A plugin's versions are read from its bytes. Asking the plugin would mean
/// loading it first, and a mismatch would then show as a mangled symbol that is
/// missing, or as a crash in a static constructor.

#include "espalier/Pass/Plugin.h"

#include "Support/Compat.h"
#include "Support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <dlfcn.h>
#include <link.h>

using namespace espalier;

static Error noEntryPoint() {
  return makeError("it has no entry point; define one with ESPALIER_PLUGIN");
}

static Error checkIsLibrary(StringRef bytes) {
  ElfW(Ehdr) header = {};
  if (bytes.size() >= sizeof(header))
    std::memcpy(&header, bytes.data(), sizeof(header));
  if (!startsWith(bytes, ELFMAG) || header.e_type != ET_DYN)
    return makeError("it is not a shared library");
  // The table of sections comes last. The system's loader would map a file that
  // is cut short, and crash.
  if (header.e_shoff > bytes.size() ||
      size_t(header.e_shnum) * header.e_shentsize >
          bytes.size() - header.e_shoff)
    return makeError("the file is truncated");
  return Error::success();
}

static Error checkStamp(StringRef bytes) {
  StringRef builtFor =
      bytes.split(ESPALIER_PLUGIN_MARK).second.take_while(llvm::isPrint);
  if (builtFor.empty())
    return noEntryPoint();
  if (builtFor != ESPALIER_PLUGIN_ABI)
    return formatError("it was built for other versions, so rebuild it\n"
                       "the plugin:   {}\n"
                       "this program: {}",
                       builtFor.take_front(100),
                       StringRef(ESPALIER_PLUGIN_ABI));
  return Error::success();
}

static Error checkPluginFile(StringRef path) {
  if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
    return makeError("it is not a regular file");
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return makeError(file.getError().message());
  if (Error error = checkIsLibrary((*file)->getBuffer()))
    return error;
  return checkStamp((*file)->getBuffer());
}

static Error runPlugin(StringRef path, PassRegistry &registry) {
  if (Error error = checkPluginFile(path))
    return error;

  // Without a slash, dlopen would search the system's folders. Symbols are
  // bound now, since one that turns out to be missing later ends the process.
  std::string file = (path.contains('/') ? "" : "./") + path.str();
  void *library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    StringRef cause = dlerror();
    cause.consume_front(file + ": ");
    return makeError(cause + (startsWith(cause, "undefined symbol")
                                  ? "\nneither the plugin nor this program "
                                    "exports it"
                                  : ""));
  }
  void *entry = dlsym(library, "espalierRegisterPlugin");
  if (!entry) {
    dlclose(library);
    return noEntryPoint();
  }
  reinterpret_cast<void (*)(PassRegistry &)>(entry)(registry);
  return Error::success();
}

Error espalier::loadPlugin(StringRef path, PassRegistry &registry) {
  return addContext(runPlugin(path, registry),
                    "cannot load the plugin " + quote(path));
}
