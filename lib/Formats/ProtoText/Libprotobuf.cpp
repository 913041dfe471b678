/// \file
/// The only user of libprotobuf. Each call has a descriptor pool of its own, so
/// nothing can clash with the messages of the host.

#include "Formats/FormatInfo.h"
#include "Formats/ProtoText/ProtoText.h"
#include "Formats/Wire.h"
#include "Support/Format.h"

#include "llvm/ADT/SetVector.h"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <array>
#include <cmath>

using namespace espalier;
using namespace espalier::proto;
// Newer versions of protobuf have a namespace `pb` themselves.
namespace gpb = google::protobuf;

namespace {

/// An empty message of a schema, with all that it needs to live.
class DynamicRoot {
public:
  explicit DynamicRoot(const Message &schema);

  gpb::Message &operator*() const { return *message; }
  gpb::Message *operator->() const { return message; }

private:
  gpb::DescriptorPool pool;
  gpb::DynamicMessageFactory factory;
  gpb::Arena arena;
  gpb::Message *message;
};

/// Without a collector, the parser would log.
class FirstError final : public gpb::io::ErrorCollector {
public:
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int line, int column, absl::string_view text) override {
#else
  void AddError(int line, int column, const std::string &text) override {
#endif
    if (message.empty())
      message = formatText("line {}, column {}: {}", line + 1, column + 1,
                           StringRef(text.data(), text.size()).rtrim('.'));
  }

  std::string message;
};

/// Keeps the sign of a NaN.
class SignedNanPrinter final : public gpb::TextFormat::FastFieldValuePrinter {
public:
  using Generator = gpb::TextFormat::BaseTextGenerator;

  void PrintFloat(float value, Generator *out) const override {
    FastFieldValuePrinter::PrintFloat(printSign(value, *out), out);
  }
  void PrintDouble(double value, Generator *out) const override {
    FastFieldValuePrinter::PrintDouble(printSign(value, *out), out);
  }

private:
  template <typename Float>
  static Float printSign(Float value, Generator &out) {
    if (std::isnan(value) && std::signbit(value))
      out.PrintLiteral("-");
    return value;
  }
};

class RopeStream final : public gpb::io::CopyingOutputStream {
public:
  explicit RopeStream(Rope &rope) : rope(rope) {}

  bool Write(const void *bytes, int size) override {
    rope.copy({static_cast<const char *>(bytes), size_t(size)});
    return true;
  }

private:
  Rope &rope;
};

} // namespace

/// Strings are declared as bytes, which have the same text: libprotobuf logs
/// when a string is not UTF-8.
static gpb::FieldDescriptorProto::Type typeOf(Kind kind) {
  using Declared = gpb::FieldDescriptorProto;
  constexpr std::array types = {
      Declared::TYPE_BOOL,   Declared::TYPE_INT32,  Declared::TYPE_INT64,
      Declared::TYPE_UINT32, Declared::TYPE_UINT64, Declared::TYPE_FIXED64,
      Declared::TYPE_FLOAT,  Declared::TYPE_DOUBLE, Declared::TYPE_BYTES,
      Declared::TYPE_BYTES,  Declared::TYPE_ENUM,   Declared::TYPE_MESSAGE};
  static_assert(types.size() == size_t(Kind::Message) + 1);
  return types[size_t(kind)];
}

/// A map is declared as a list of entries, so that it keeps its order.
static void declareMessage(const Message &schema, gpb::DescriptorProto &into) {
  into.set_name(schema.name.str());
  bool isEntry = schema.fields.front().name == "key";
  std::optional<int> sharedOneof;
  auto addOneof = [&](const Field &first) {
    into.add_oneof_decl()->set_name("_" + first.name.str());
    return into.oneof_decl_size() - 1;
  };

  for (const Field &field : schema.fields) {
    gpb::FieldDescriptorProto &declared = *into.add_field();
    declared.set_name(field.name.str());
    declared.set_number(int(field.number));
    declared.set_type(typeOf(field.kind));
    declared.set_label(field.isRepeated()
                           ? gpb::FieldDescriptorProto::LABEL_REPEATED
                           : gpb::FieldDescriptorProto::LABEL_OPTIONAL);
    if (field.enumType)
      declared.set_type_name(field.enumType->name.str());
    if (field.messageType)
      declared.set_type_name(field.messageType->name.str());

    if (field.label == Label::Oneof) {
      sharedOneof = sharedOneof ? *sharedOneof : addOneof(field);
      declared.set_oneof_index(*sharedOneof);
    } else if (field.label == Label::Optional ||
               (isEntry && !field.messageType)) {
      // Alone in a oneof, a scalar is kept even at its default.
      declared.set_oneof_index(addOneof(field));
    }
  }
}

static void declareEnum(const Enum &schema, gpb::EnumDescriptorProto &into) {
  into.set_name(schema.name.str());
  for (const Enumerator &value : schema.values) {
    gpb::EnumValueDescriptorProto &declared = *into.add_value();
    declared.set_name(value.name.str());
    declared.set_number(value.number);
  }
}

/// In proto3, an enum's unknown numbers pass through text as numbers.
static gpb::FileDescriptorProto declareFile(const Message &root) {
  gpb::FileDescriptorProto file;
  file.set_name("schema.proto");
  file.set_syntax("proto3");
  llvm::SetVector<const Message *> messages;
  llvm::SetVector<const Enum *> enums;
  messages.insert(&root);
  for (size_t next = 0; next < messages.size(); ++next) {
    declareMessage(*messages[next], *file.add_message_type());
    for (const Field &field : messages[next]->fields) {
      if (field.messageType)
        messages.insert(field.messageType);
      if (field.enumType && enums.insert(field.enumType))
        declareEnum(*field.enumType, *file.add_enum_type());
    }
  }
  return file;
}

DynamicRoot::DynamicRoot(const Message &schema) : factory(&pool) {
  const gpb::FileDescriptor *file = pool.BuildFile(declareFile(schema));
  assert(file && "the schema is malformed");
  message = factory.GetPrototype(file->message_type(0))->New(&arena);
}

Expected<std::string> proto::parseText(StringRef text, const Message &schema) {
  text = withoutByteOrderMark(text);
  if (text.ltrim().empty())
    return makeError("the file is empty, but for white space");
  if (text.size() > wire::maxMessageSize)
    return makeError("protobuf text cannot be larger than 2 GB");
  // Protobuf ends a comment only at a line feed, and would skip all the rest.
  std::string withLineFeeds;
  if (!text.contains('\n') && text.contains('\r')) {
    withLineFeeds = text.str();
    std::replace(withLineFeeds.begin(), withLineFeeds.end(), '\r', '\n');
    text = withLineFeeds;
  }

  DynamicRoot root(schema);
  FirstError error;
  gpb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.SetRecursionLimit(maxNesting);
  parser.AllowPartialMessage(true);
  gpb::io::ArrayInputStream stream(text.data(), int(text.size()));
  if (!parser.Parse(&stream, &*root))
    return makeError(error.message);
  // A list of numbers can be shorter as text.
  if (root->ByteSizeLong() > wire::maxMessageSize)
    return formatError("a {} cannot be larger than 2 GB", schema.name);
  std::string bytes(size_t(root->GetCachedSize()), '\0');
  auto *begin = reinterpret_cast<uint8_t *>(bytes.data());
  bytes.resize(root->SerializeWithCachedSizesToArray(begin) - begin);
  return bytes;
}

/// The items of the root's lists go one at a time, which saves memory. Any
/// other field that occurs twice must be merged.
static bool printRoot(StringRef message, const Message &schema, Rope &out) {
  DynamicRoot root(schema);
  gpb::TextFormat::Printer printer;
  printer.SetDefaultFieldValuePrinter(new SignedNanPrinter);
  RopeStream sink(out);
  gpb::io::CopyingOutputStreamAdaptor stream(&sink);
  auto print = [&](StringRef fields) {
    return root->ParsePartialFromArray(fields.data(), int(fields.size())) &&
           printer.Print(*root, &stream);
  };

  // Fields come out in the order of their numbers, as protobuf prints them.
  for (const Field &field : schema.fields) {
    std::string merged;
    for (wire::Field value : wire::fields(message)) {
      if (value.number() != field.number)
        continue;
      if (!field.isRepeated())
        merged += value.record;
      else if (!print(value.record))
        return false;
    }
    if (!print(merged))
      return false;
  }
  return stream.Flush();
}

Error proto::convertToText(Rope &file, const Message &schema,
                           const WarningHandler &warn) {
  std::string message = std::exchange(file, Rope()).str();
  if (Error error = checkPrintable(message, schema, warn))
    return error;
  if (!printRoot(message, schema, file))
    return formatError("not a valid {}: the protobuf encoding is malformed",
                       schema.name);
  if (file.size() > wire::maxMessageSize)
    return makeError("the text would be larger than 2 GB, which protobuf "
                     "cannot read back");
  return Error::success();
}
