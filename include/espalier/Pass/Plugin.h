/// \file
/// Shared libraries that add to a PassRegistry, described in docs/plugins.md.

#ifndef ESPALIER_PASS_PLUGIN_H
#define ESPALIER_PASS_PLUGIN_H

#include "espalier/Pass/PassRegistry.h"
#include "espalier/Version.h"

#include "llvm/Config/abi-breaking.h"
#include "llvm/Config/llvm-config.h"

/// Defines the entry point of a plugin. Use it once, outside any namespace.
///
/// \code
///   ESPALIER_PLUGIN(registry) {
///     registry.add<StripPrints>("strip-prints", "Remove debug prints");
///   }
/// \endcode
#define ESPALIER_PLUGIN(registry)                                              \
  ESPALIER_PLUGIN_EXPORT const char *const espalierPluginStamp =               \
      ESPALIER_PLUGIN_MARK ESPALIER_PLUGIN_ABI;                                \
  ESPALIER_PLUGIN_EXPORT void espalierRegisterPlugin(                          \
      ::espalier::PassRegistry                                                 \
          &registry) // NOLINT(bugprone-macro-parentheses)

#define ESPALIER_PLUGIN_EXPORT extern "C" [[gnu::visibility("default")]]

/// In a plugin's file, this comes before what the plugin was built for.
#define ESPALIER_PLUGIN_MARK "Espalier plugin for "

/// All that a plugin and its host must agree on. The number of the API changes
/// whenever the entry point does.
#define ESPALIER_PLUGIN_ABI                                                    \
  "plugin API 1, Espalier " ESPALIER_VERSION                                   \
  ", LLVM " ESPALIER_STRINGIFY(LLVM_VERSION_MAJOR) ESPALIER_PLUGIN_LLVM_CHECKS

#if LLVM_ENABLE_ABI_BREAKING_CHECKS
#define ESPALIER_PLUGIN_LLVM_CHECKS " with assertions"
#else
#define ESPALIER_PLUGIN_LLVM_CHECKS ""
#endif

#define ESPALIER_STRINGIFY(macro) ESPALIER_STRINGIFY_TOKEN(macro)
#define ESPALIER_STRINGIFY_TOKEN(token) #token

namespace espalier {

/// Loads the plugin at `path`, for good, and hands it `registry`. One that was
/// built for other versions is refused before any of its code runs. The program
/// must be linked with espalier_export_to_plugins().
Error loadPlugin(StringRef path, PassRegistry &registry);

} // namespace espalier

#endif // ESPALIER_PASS_PLUGIN_H
