#include "IR/Text/Lexer.h"

#include "Support/Format.h"

#include "espalier/IR/Text.h"

#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <charconv>

using namespace espalier;
using namespace espalier::text;

/// After the '['.
static Shape parseDims(Lexer &lexer) {
  if (lexer.accept("*")) {
    lexer.expect("]");
    return {};
  }
  Shape shape = Shape::scalar();
  lexer.takeList("]", [&] {
    if (lexer.accept("?"))
      shape.addDim(Shape::dynamic);
    else if (llvm::isDigit(lexer.peek()))
      shape.addDim(lexer.takeInteger(0, INT64_MAX));
    else
      shape.addSymbolicDim(lexer.takeName("a size, a name or '?'"));
  });
  return shape;
}

TensorType text::parseType(Lexer &lexer) {
  const char *start = lexer.position();
  Expected<TensorType> type = parseTensorType(lexer.takeWord());
  if (!type) {
    lexer.failAt(start, llvm::toString(type.takeError()));
    return {};
  }
  if (lexer.accept("["))
    type->shape = parseDims(lexer);
  return std::move(*type);
}

/// `digits` is the token that was just taken.
template <typename Float, typename Bits>
static Bits parseFloatBits(Lexer &lexer, StringRef digits) {
  if (digits == "nan" && lexer.accept("(")) {
    Bits bits = 0;
    if (lexer.takeNumber().getAsInteger(0, bits))
      lexer.failAt(digits.begin(), "expected the bits of a NaN");
    lexer.expect(")");
    return bits;
  }
  Float value = 0;
  auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value);
  if (problem != std::errc() || end != digits.end())
    lexer.failAt(
        digits.begin(),
        formatText("expected a number that fits float{}", 8 * sizeof(Float)));
  return std::bit_cast<Bits>(value);
}

static uint64_t parseElement(Lexer &lexer, ElementType type) {
  unsigned bits = 8 * byteWidth(type);
  if (isSignedInteger(type))
    return uint64_t(
        lexer.takeInteger(llvm::minIntN(bits), llvm::maxIntN(bits)));
  StringRef digits = lexer.takeNumber();
  if (type == ElementType::Float32)
    return parseFloatBits<float, uint32_t>(lexer, digits);
  if (type == ElementType::Float64)
    return parseFloatBits<double, uint64_t>(lexer, digits);
  if (type == ElementType::Bool && (digits == "true" || digits == "false"))
    return digits == "true";

  uint64_t value = 0;
  if (type != ElementType::Bool && !isUnsignedInteger(type))
    lexer.failAt(digits.begin(),
                 "values of " + toString(type) + " are written as hex \"...\"");
  else if (digits.getAsInteger(10, value) || value > llvm::maxUIntN(bits))
    lexer.failAt(digits.begin(), "expected a value of " + toString(type));
  return value;
}

/// After the '('.
static Tensor parsePayload(Lexer &lexer, TensorType type) {
  if (type.element == ElementType::String) {
    std::vector<StringRef> strings;
    lexer.takeList(")", [&] { strings.push_back(lexer.takeString()); });
    return Tensor::ofStrings(type.shape.dims(), strings);
  }
  std::string bytes;
  if (lexer.acceptKeyword("hex")) {
    const char *start = lexer.position();
    StringRef digits = lexer.takeString();
    if (digits.size() % 2 != 0 || !llvm::tryGetFromHex(digits, bytes))
      lexer.failAt(start, "expected pairs of hexadecimal digits");
    lexer.expect(")");
  } else {
    lexer.takeList(")", [&] {
      uint64_t element = parseElement(lexer, type.element);
      bytes.append(reinterpret_cast<const char *>(&element),
                   std::min<size_t>(byteWidth(type.element), sizeof(element)));
    });
  }
  return {std::move(type), std::move(bytes)};
}

static Attribute parseTypeOrTensor(Lexer &lexer) {
  const char *start = lexer.position();
  StringRef text = lexer.upcoming();
  bool hasDims = text.substr(wordLength(text)).ltrim().take_front() == "[";
  TensorType type = parseType(lexer);
  if (!hasDims)
    return type.element;
  if (!lexer.accept("("))
    return Tensor(std::move(type));
  Tensor tensor = parsePayload(lexer, type);
  if (tensor.type() != type || !tensor.isWellFormed())
    lexer.failAt(start, "the values do not fit the type " + toString(type));
  return tensor;
}

static Attribute parseNumber(Lexer &lexer) {
  StringRef digits = lexer.takeNumber();
  if (digits.find_first_not_of("-0123456789") != StringRef::npos)
    return std::bit_cast<float>(parseFloatBits<float, uint32_t>(lexer, digits));
  int64_t number = 0;
  if (digits.getAsInteger(10, number))
    lexer.failAt(digits.begin(), digits.empty() ? "expected a value"
                                                : "expected a 64-bit integer");
  return number;
}

static Attribute parseValue(Lexer &lexer, unsigned depth) {
  constexpr unsigned deepest = 64;
  if (depth > deepest)
    lexer.fail("values are nested too deeply");
  if (lexer.peek() == '"')
    return lexer.takeString();
  if (lexer.accept("[")) {
    AttributeList items;
    lexer.takeList("]", [&] { items.push_back(parseValue(lexer, depth + 1)); });
    return items;
  }
  if (lexer.accept("@")) {
    StringRef name = lexer.takeName("the name of a function");
    return FunctionRef{name.str(), parseAttributes(lexer, depth + 1)};
  }

  StringRef word = lexer.upcoming().take_front(wordLength(lexer.upcoming()));
  if (word.empty() || word == "inf" || word == "nan")
    return parseNumber(lexer);
  if (word == "true" || word == "false")
    return lexer.takeWord() == "true";
  if (lexer.acceptKeyword("none"))
    return {};
  if (lexer.acceptKeyword("opaque"))
    return OpaqueValue{lexer.takeString().str()};
  if (lexer.acceptKeyword("shape")) {
    lexer.expect("[");
    return parseDims(lexer);
  }
  return parseTypeOrTensor(lexer);
}

std::vector<NamedAttribute> text::parseAttributes(Lexer &lexer,
                                                  unsigned depth) {
  std::vector<NamedAttribute> attributes;
  llvm::SmallSet<StringRef, 8> names;
  if (lexer.accept("{"))
    lexer.takeList("}", [&] {
      const char *start = lexer.position();
      StringRef name = lexer.takeName("the name of an attribute");
      if (!names.insert(name).second)
        lexer.failAt(start, "attribute " + quote(name) + " is given twice");
      lexer.expect("=");
      attributes.push_back({name.str(), parseValue(lexer, depth)});
    });
  return attributes;
}

Expected<Attribute> espalier::parseAttribute(StringRef text) {
  llvm::BumpPtrAllocator strings;
  Lexer lexer(text, strings);
  Attribute value = parseValue(lexer, 0);
  if (!lexer.atEnd())
    lexer.fail("expected the end of the value");
  if (!lexer.ok())
    return lexer.takeError();
  return value;
}
