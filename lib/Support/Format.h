/// \file
/// fmt, for the library's own messages. Private, so that a host needs no fmt.

#ifndef ESPALIER_LIB_SUPPORT_FORMAT_H
#define ESPALIER_LIB_SUPPORT_FORMAT_H

#include "espalier/Support/Diagnostics.h"

#include <fmt/core.h>

#include <string_view>

namespace espalier {
namespace detail {

/// fmt does not know StringRef, and a formatter for it could clash with the
/// host's.
template <typename T>
using Formattable = std::conditional_t<std::is_base_of_v<StringRef, T>,
                                       std::string_view, const T &>;

} // namespace detail

template <typename... Args>
std::string formatText(fmt::format_string<detail::Formattable<Args>...> pattern,
                       const Args &...args) {
  return fmt::format(pattern, static_cast<detail::Formattable<Args>>(args)...);
}

template <typename... Args>
Error formatError(fmt::format_string<detail::Formattable<Args>...> pattern,
                  const Args &...args) {
  return makeError(formatText<Args...>(pattern, args...));
}

/// "1 node", "2 nodes".
inline std::string counted(uint64_t number, StringRef noun) {
  return formatText("{} {}{}", number, noun, number == 1 ? "" : "s");
}

} // namespace espalier

#endif // ESPALIER_LIB_SUPPORT_FORMAT_H
