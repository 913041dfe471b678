#include "IR/Text/Lexer.h"

#include "Support/Format.h"

#include "espalier/IR/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>

using namespace espalier;
using namespace espalier::text;

void text::printString(raw_ostream &os, StringRef string) {
  const llvm::UTF8 *start = string.bytes_begin();
  bool isUtf8 = llvm::isLegalUTF8String(&start, string.bytes_end());
  os << '"';
  for (char c : string) {
    if (c == '"' || c == '\\')
      os << '\\' << c;
    else if (c == '\n' || c == '\t')
      os << (c == '\n' ? "\\n" : "\\t");
    else if (llvm::isPrint(c) || (isUtf8 && !llvm::isASCII(c)))
      os << c;
    else
      os << formatText("\\x{:02x}", uint8_t(c));
  }
  os << '"';
}

void text::printName(raw_ostream &os, StringRef name) {
  if (!name.empty() && name != "_" && wordLength(name) == name.size())
    os << name;
  else
    printString(os, name);
}

static void printDims(raw_ostream &os, const Shape &shape) {
  os << (shape.hasRank() ? "[" : "[*");
  for (size_t axis = 0; axis < shape.rank(); ++axis) {
    os << (axis ? "," : "");
    if (!shape.symbol(axis).empty())
      printName(os, shape.symbol(axis));
    else if (shape.dims()[axis] < 0)
      os << '?';
    else
      os << shape.dims()[axis];
  }
  os << ']';
}

void text::printType(raw_ostream &os, const TensorType &type) {
  os << toString(type.element);
  if (type.shape.hasRank())
    printDims(os, type.shape);
}

/// The shortest digits that read back as `value`; a NaN by its bits.
template <typename Bits, typename Float>
static std::string spellFloat(Float value) {
  if (std::isnan(value))
    return formatText("nan(0x{:x})", std::bit_cast<Bits>(value));
  return formatText("{}", value);
}

static std::string spellElement(const Tensor &tensor, int64_t index) {
  ElementType type = tensor.elementType();
  if (type == ElementType::Float32)
    return spellFloat<uint32_t>(tensor.at<float>(index));
  if (type == ElementType::Float64)
    return spellFloat<uint64_t>(tensor.at<double>(index));
  uint64_t bits = 0;
  std::memcpy(&bits, tensor.elementBytes(index).data(), byteWidth(type));
  if (type == ElementType::Bool && bits <= 1)
    return bits ? "true" : "false";
  if (isSignedInteger(type))
    return std::to_string(llvm::SignExtend64(bits, 8 * byteWidth(type)));
  return std::to_string(bits);
}

static void printPayload(raw_ostream &os, const Tensor &tensor) {
  constexpr size_t mostListed = 64;
  ElementType type = tensor.elementType();
  llvm::ListSeparator comma;
  if (type == ElementType::String) {
    for (StringRef string : tensor.strings())
      printString(os << comma, string);
    return;
  }
  bool hasDigits = type == ElementType::Float32 ||
                   type == ElementType::Float64 || type == ElementType::Bool ||
                   isSignedInteger(type) || isUnsignedInteger(type);
  StringRef bytes = tensor.bytes();
  if (!hasDigits || bytes.size() > mostListed * byteWidth(type)) {
    os << "hex \"" << llvm::toHex(bytes, /*LowerCase=*/true) << '"';
    return;
  }
  for (size_t index = 0; index < bytes.size() / byteWidth(type); ++index)
    os << comma << spellElement(tensor, int64_t(index));
}

namespace {

struct ValuePrinter {
  void operator()(std::monostate) const { os << "none"; }
  void operator()(bool value) const { os << (value ? "true" : "false"); }
  void operator()(int64_t value) const { os << value; }
  void operator()(float value) const {
    std::string digits = spellFloat<uint32_t>(value);
    os << digits
       << (digits.find_first_of(".en") == std::string::npos ? ".0" : "");
  }
  void operator()(const std::string &value) const { printString(os, value); }
  void operator()(ElementType value) const { os << toString(value); }
  void operator()(const Shape &value) const { printDims(os << "shape", value); }
  void operator()(const Tensor &value) const {
    printDims(os << toString(value.elementType()), value.shape());
    if (!value.hasPayload() ||
        uint64_t(value.numElements()) > options.mostElements)
      return;
    printPayload(os << '(', value);
    os << ')';
  }
  void operator()(const FunctionRef &value) const {
    printName(os << '@', value.name);
    if (!value.attributes.empty())
      printAttributes(os, value.attributes, options);
  }
  void operator()(const AttributeList &items) const {
    llvm::ListSeparator comma;
    os << '[';
    for (const Attribute &item : items) {
      os << comma;
      item.visit(*this);
    }
    os << ']';
  }
  void operator()(const OpaqueValue &value) const {
    printString(os << "opaque ", value.bytes);
  }

  raw_ostream &os;
  PrintOptions options;
};

} // namespace

void text::printAttributes(raw_ostream &os, ArrayRef<NamedAttribute> attributes,
                           const PrintOptions &options) {
  llvm::ListSeparator comma;
  os << '{';
  for (const NamedAttribute &attribute : attributes) {
    printName(os << comma, attribute.name);
    attribute.value.visit(ValuePrinter{os << " = ", options});
  }
  os << '}';
}

std::string espalier::toString(const Attribute &attribute) {
  std::string spelling;
  llvm::raw_string_ostream os(spelling);
  attribute.visit(ValuePrinter{os, {}});
  return spelling;
}
