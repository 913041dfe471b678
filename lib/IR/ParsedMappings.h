/// \file
/// What an OpMappings holds.

#ifndef ESPALIER_LIB_IR_PARSEDMAPPINGS_H
#define ESPALIER_LIB_IR_PARSEDMAPPINGS_H

#include "espalier/IR/Attribute.h"
#include "espalier/IR/OpMapping.h"

#include "llvm/ADT/StringMap.h"

#include <array>
#include <deque>

namespace espalier::detail {

/// One word of OpMapping::operands.
struct MappingWord {
  enum class Role : uint8_t {
    Input,
    Inputs,
    Attribute,
    Literal,
    Ignored,
    Default,
    Required,
    TypeOf,
    NumInputs,
    NumOutputs,
  };

  Role role = Role::Literal;
  int index = 0;
  StringRef name;
  Attribute value;
};

struct ParsedMapping {
  bool holdsFor(int64_t version) const {
    return isValid && source.since <= version && version <= source.until;
  }

  OpMapping source;
  std::vector<MappingWord> operands;
  std::vector<MappingWord> others;
  /// How many inputs are counted from the back.
  unsigned numTrailing = 0;
  bool allowsAnything = false;
  bool canCreate = true;
  bool isValid = true;
  bool overrides = false;
};

struct ParsedMappings {
  std::deque<ParsedMapping> all;
  llvm::StringMap<SmallVector<const ParsedMapping *, 2>> byOp;
  /// By kind: those from which nodes are made.
  std::array<SmallVector<const ParsedMapping *, 2>, size_t(OpKind::Custom) + 1>
      creating;
};

} // namespace espalier::detail

#endif // ESPALIER_LIB_IR_PARSEDMAPPINGS_H
