/// \file
/// Protobuf text. It turns into wire bytes and back, so that a format needs
/// only a binary reader and writer.

#ifndef ESPALIER_LIB_FORMATS_PROTOTEXT_PROTOTEXT_H
#define ESPALIER_LIB_FORMATS_PROTOTEXT_PROTOTEXT_H

#include "Formats/ProtoText/Schema.h"
#include "Formats/Rope.h"

#include "espalier/Support/Diagnostics.h"

namespace espalier::proto {

/// How deeply messages may nest. Protobuf's binary parser has the same limit.
inline constexpr unsigned maxNesting = 100;

/// The wire bytes of `text`. The error gives a line and a column.
Expected<std::string> parseText(StringRef text, const Message &schema);

/// Replaces the wire bytes in `file` by their text, unless checkPrintable
/// objects. Runs under wire::guard.
Error convertToText(Rope &file, const Message &schema,
                    const WarningHandler &warn);

/// Refuses a field that `schema` lacks, and warns of NaNs that would lose their
/// payload. Runs under wire::guard.
Error checkPrintable(StringRef message, const Message &schema,
                     const WarningHandler &warn);

} // namespace espalier::proto

#endif // ESPALIER_LIB_FORMATS_PROTOTEXT_PROTOTEXT_H
