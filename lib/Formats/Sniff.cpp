/// \file
/// Tells what a file is from its first bytes, for when its name does not.

#include "Formats/FormatInfo.h"
#include "Formats/Wire.h"
#include "Support/Compat.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>

using namespace espalier;
using namespace espalier::wire;

namespace {

struct Signature {
  size_t offset;
  llvm::StringLiteral magic;
  llvm::StringLiteral description;
};

} // namespace

static constexpr llvm::StringLiteral pickle =
    "a Python pickle, such as a PyTorch checkpoint";

static constexpr std::array<Signature, 14> strangers = {{

    {0, "\x89HDF", "a Keras HDF5 file; export it as a SavedModel"},
    {0, "PK\x03\x04", "a zip archive, such as a Keras or PyTorch file"},
    {0, "\x1f\x8b", "a gzip archive"},
    {0, "GGUF", "a GGUF file"},
    {0, "\x80\x02", pickle},
    {0, "\x80\x03", pickle},
    {0, "\x80\x04", pickle},
    {0, "\x80\x05", pickle},
    {0, "model_checkpoint_path", "the index of a TensorFlow checkpoint"},
    {0, "\xff\xfe", "UTF-16 text; save it as UTF-8"},
    {0, "\xfe\xff", "UTF-16 text; save it as UTF-8"},
    {4, "TFL3", "a TensorFlow Lite model"},
    {4, "ORTM", "an ONNX Runtime .ort model"},
    {4, llvm::StringLiteral::withInnerNUL("\0\0\0\0{\""),
     "a safetensors file, which has no graph"},
}};

static Resemblance like(Format format) {
  return {infoOf(format).description.str(), format};
}

static Resemblance sniffText(StringRef text) {
  text = withoutByteOrderMark(text).ltrim();
  while (startsWith(text, "#"))
    text = text.split('\n').second.ltrim();
  if (startsWith(text, "<"))
    return {"an HTML or XML page, perhaps from a failed download", {}};
  if (text.size() < 80 && text.contains_insensitive("not found"))
    return {"the message of a failed download: " + quote(text.rtrim()), {}};
  if (startsWith(text, "{"))
    return like(Format::Tfjs);

  StringRef word =
      text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  if (word == "espalier")
    return like(Format::Text);
  if (word == "node" || word == "library" || word == "versions")
    return like(Format::GraphDefText);
  if (word == "name" || word == "graph" || word == "version")
    return like(Format::GraphEngine);
  if (word == "ir_version")
    return {"an ONNX model in protobuf text; save it in binary", {}};
  if (word == "saved_model_schema_version" || word == "meta_graphs")
    return {"a SavedModel in protobuf text; save it in binary", {}};
  return {};
}

/// Looks at two fields only, so that a truncated file is recognized too.
static Resemblance sniffProtobuf(StringRef bytes) {
  Field first = firstField(bytes);
  StringRef rest = bytes.drop_front(first.record.size());
  if (first.key == varintField(1) && !rest.empty()) {
    if (first.varint != 1 || *rest.bytes_begin() != bytesField(2))
      return like(Format::Onnx);
    return like(Format::SavedModel);
  }
  if (first.key != bytesField(1))
    return {};
  // Both start with a nested message, but only a MetaGraphDef then has a graph.
  if (!rest.empty() && *rest.bytes_begin() == bytesField(2) &&
      !findField(first.bytes, bytesField(3)) &&
      findBytes(first.bytes, bytesField(2)).contains('\n'))
    return {"a TensorFlow MetaGraphDef, the .meta file of a checkpoint", {}};
  return findField(first.bytes, bytesField(2)) ? like(Format::GraphDef)
                                               : Resemblance();
}

bool espalier::isLfsPointer(StringRef bytes) {
  constexpr size_t largestPointer = 1024;
  return bytes.size() < largestPointer &&
         startsWith(bytes, "version https://git-lfs");
}

Resemblance espalier::sniff(StringRef bytes) {
  if (isLfsPointer(bytes))
    return {lfsPointerDescription.str(), {}};
  for (const Signature &signature : strangers)
    if (startsWith(bytes.substr(signature.offset), signature.magic))
      return {signature.description.str(), {}};
  if (endsWith(bytes, "\x57\xfb\x80\x8b\x24\x75\x47\xdb"))
    return {"the index of a TensorFlow checkpoint", {}};

  StringRef head = bytes.take_front(4096);
  if (llvm::all_of(
          head, [](char c) { return uint8_t(c) >= ' ' || llvm::isSpace(c); }))
    return sniffText(head);
  return tryDecode([&] { return sniffProtobuf(bytes); })
      .value_or(Resemblance());
}
