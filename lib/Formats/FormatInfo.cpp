#include "Formats/FormatInfo.h"

#include "Support/Format.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <array>

using namespace espalier;

Envelope::~Envelope() = default;

ArrayRef<const FormatInfo *> espalier::allFormats() {
  static constexpr std::array formats = {
      &textFormat, &graphDefFormat, &graphDefTextFormat, &savedModelFormat,
      &onnxFormat, &tfjsFormat,     &graphEngineFormat,
  };
  return formats;
}

const FormatInfo &espalier::infoOf(Format format) {
  return **llvm::find_if(allFormats(), [&](const FormatInfo *info) {
    return info->format == format;
  });
}

StringRef espalier::toString(Format format) { return infoOf(format).name; }

Expected<Format> espalier::parseFormat(StringRef name) {
  std::vector<std::string> names;
  for (const FormatInfo *info : allFormats()) {
    if (name.equals_insensitive(info->name))
      return info->format;
    names.push_back(info->name.str());
  }
  return formatError("unknown format {}; the formats are {}", quote(name),
                     listSome(names));
}

std::optional<OpSet> espalier::findOpSet(StringRef name, int64_t version) {
  if (OpSet builtin = OpSet::builtin(); name == builtin.name())
    return builtin;
  for (const FormatInfo *info : allFormats())
    if (info->makeOpSet && info->opSetName == name)
      return info->makeOpSet(version);
  return std::nullopt;
}

std::optional<Format> espalier::formatOfFile(StringRef path) {
  if (llvm::sys::path::filename(path).equals_insensitive(savedModelFile))
    return Format::SavedModel;
  std::string extension = llvm::sys::path::extension(path).lower();
  for (const FormatInfo *info : allFormats()) {
    SmallVector<StringRef> extensions;
    info->extensions.split(extensions, ' ', -1, /*KeepEmpty=*/false);
    if (llvm::is_contained(extensions, extension))
      return info->format;
  }
  return std::nullopt;
}

StringRef espalier::withoutByteOrderMark(StringRef text) {
  text.consume_front("\xef\xbb\xbf");
  return text;
}
