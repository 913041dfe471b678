/// \file
/// The tables that tie a format's ops to OpKinds, described in docs/shapes.md.

#ifndef ESPALIER_IR_OPMAPPING_H
#define ESPALIER_IR_OPMAPPING_H

#include "espalier/IR/OpKind.h"
#include "espalier/Support/LLVM.h"

#include <memory>
#include <string>

namespace espalier {

class OpRules;

struct OpMapping {
  /// Separated by spaces.
  std::string ops;
  OpKind kind = OpKind::Custom;

  /// Where each operand of the kind comes from, separated by spaces:
  ///
  ///     $1, $-1    an input, counted from the front or the back
  ///     $1...      that input and the later ones
  ///     axis       an attribute
  ///     axis=0     the same, with a default in the text form
  ///     =0         a literal
  ///     _          nothing
  ///
  /// After a `|`, what else a node may have. One with more is not covered.
  ///
  ///     name       an attribute without bearing on the result
  ///     fmod=0     one that must have this value, which is its default
  ///     fmod==1    one that must be there, with this value
  ///     T:1        one that holds the element type of operand 1
  ///     N:#        one that holds the length of the `...`
  ///     N:>        one that holds the number of outputs
  ///     *          any other input or attribute
  ///
  /// Nodes are made from the first mapping that fits, unless it has `*` or `!`.
  std::string operands;

  /// The versions of the op set for which this holds.
  int64_t since = INT64_MIN;
  int64_t until = INT64_MAX;

  /// For OpKind::Custom.
  std::shared_ptr<const OpRules> rules = nullptr;
};

namespace detail {
struct ParsedMappings;
} // namespace detail

/// Mappings, parsed and indexed. Immutable, and cheap to copy.
class OpMappings {
public:
  OpMappings() = default;
  /// A mapping with a literal that does not parse covers no node.
  explicit OpMappings(ArrayRef<OpMapping> mappings);

  /// These and `mapping`, which is tried first for reading a node of its ops,
  /// and last for making one.
  OpMappings with(const OpMapping &mapping) const;

  const detail::ParsedMappings *parsed() const { return contents.get(); }

private:
  std::shared_ptr<const detail::ParsedMappings> contents;
};

} // namespace espalier

#endif // ESPALIER_IR_OPMAPPING_H
