/// \file
/// Patterns over values, described in docs/patterns.md.
///
/// \code
///   using namespace espalier::pattern;
///   OutDataAnchor x, w, bias;
///   match(node, op("Add", op("MatMul", any(x), any(w)).oneUse(), any(bias)));
/// \endcode
///
/// A pattern is a small value that refers to its strings and variables. It
/// tries every way to match, and sets the variables only if one succeeds. A
/// variable that occurs twice must match the same thing twice.

#ifndef ESPALIER_REWRITE_MATCH_H
#define ESPALIER_REWRITE_MATCH_H

#include "espalier/IR/Operation.h"

namespace espalier {

/// Selects ops: by name, by several names as in "Add|AddV2", by traits, of
/// which an op must have one, or by what a pure op computes. It refers to the
/// names.
class OpFilter {
public:
  OpFilter(StringRef names) : opNames(names) {}
  OpFilter(const char *names) : opNames(names) {}
  OpFilter(OpTraits traits) : opTraits(traits) {}
  OpFilter(Trait trait) : opTraits(trait) {}
  OpFilter(OpKind kind) : opTraits(Trait::Pure), opKind(kind) {}

  StringRef names() const { return opNames; }
  OpTraits traits() const { return opTraits; }
  std::optional<OpKind> kind() const { return opKind; }

  bool accepts(Node node) const {
    if (!opNames.empty())
      return lists(node.op());
    return node.is(opTraits) && (!opKind || hasKind(node, *opKind));
  }

private:
  bool lists(StringRef op) const;

  StringRef opNames;
  OpTraits opTraits;
  std::optional<OpKind> opKind;
};

/// Whether `tensor` has elements, and each is `number` to the bit, once that is
/// rounded to the tensor's floating-point type. So 0 is not -0.
bool isSplatOf(const Tensor &tensor, double number);

namespace pattern {

/// One attempt to match. Each step calls `rest`, which matches the remainder of
/// the whole pattern. What has matched so far is a list through these calls'
/// stack frames, so backtracking is just returning.
class Matcher {
public:
  /// Appends the nodes that op and constant patterns match to `matched`.
  Matcher(OutDataAnchor top, SmallVectorImpl<NodeId> &matched)
      : top(top), matched(matched) {}

  template <typename P>
  bool run(const P &pattern) {
    return pattern.match(top, *this, [this] { return succeed(); });
  }

  bool note(Node node, const auto &rest) {
    return push(Kind::Matched, nullptr, node, rest);
  }
  bool bind(OutDataAnchor &variable, OutDataAnchor value, const auto &rest) {
    return bindOnce(Kind::Value, &variable, value, rest);
  }
  bool bind(Node &variable, OutDataAnchor value, const auto &rest) {
    return bindOnce(Kind::Node, &variable, value.node(), rest);
  }
  /// Needs a constant whose payload is known, and reads it only at the end.
  bool bind(std::optional<Tensor> &variable, OutDataAnchor value,
            const auto &rest) {
    return value && bindOnce(Kind::Tensor, &variable, value, rest);
  }

  /// Whether `count` patterns cover the inputs of `node`. What lies behind a
  /// Switch, an Enter or their kin is in another branch or frame, out of reach.
  bool canMatchOperands(Node node, unsigned count) const {
    for (unsigned index = count; index < node.numInputs(); ++index)
      if (node.operand(index))
        return false;
    return node == top.node() || !node.is(dataflowControl);
  }

private:
  enum class Kind : uint8_t { Matched, Value, Node, Tensor };
  struct Entry {
    const Entry *previous;
    Kind kind;
    void *variable;
    OutDataAnchor value;
  };

  bool push(Kind kind, void *variable, OutDataAnchor value, const auto &rest) {
    Entry entry{last, kind, variable, value};
    last = &entry;
    bool found = rest();
    last = entry.previous;
    return found;
  }

  bool bindOnce(Kind kind, void *variable, OutDataAnchor value,
                const auto &rest) {
    for (const Entry *entry = last; entry; entry = entry->previous)
      if (entry->variable == variable)
        return agrees(*entry, value) && rest();
    return push(kind, variable, value, rest);
  }

  static bool agrees(const Entry &entry, OutDataAnchor value);
  /// Reads the tensors from `entry` back, and sets them if all are known.
  static bool setTensors(const Entry *entry);
  bool succeed() const;

  OutDataAnchor top;
  SmallVectorImpl<NodeId> &matched;
  const Entry *last = nullptr;
};

/// `Step` is called as `step(value, matcher, rest)`. The value is null where an
/// operand is left out.
template <typename Step>
class Pattern {
public:
  explicit Pattern(Step step) : step(std::move(step)) {}

  bool match(OutDataAnchor value, Matcher &matcher, const auto &rest) const {
    return step(value, matcher, rest);
  }

  /// Sets `variable`: an OutDataAnchor, a Node or a std::optional<Tensor>.
  template <typename Variable>
  auto bind(Variable &variable) const {
    return then(
        [&variable](OutDataAnchor value, Matcher &matcher, const auto &rest) {
          return matcher.bind(variable, value, rest);
        });
  }

  /// `test` takes the OutDataAnchor or its Node. No variable is set yet.
  template <typename Test>
  auto where(Test test) const {
    return then([test = std::move(test)](OutDataAnchor value, Matcher &,
                                         const auto &rest) {
      if constexpr (std::is_invocable_v<Test, OutDataAnchor>)
        return value && test(value) && rest();
      else
        return value && test(value.node()) && rest();
    });
  }

  /// The value has one reader, and its node is not pinned.
  auto oneUse() const {
    return where([](OutDataAnchor value) {
      return value.hasOneUse() && !value.node().isPinned();
    });
  }

  /// The node has this attribute, with this value.
  auto with(StringRef name, const Attribute &wanted) const {
    return where([=](Node node) { return node.attr(name) == wanted; });
  }

  /// The node has this value for the attribute, or lacks it.
  auto withDefault(StringRef name, const Attribute &wanted) const {
    return where([=](Node node) {
      Attribute found = node.attr(name);
      return !found.exists() || found == wanted;
    });
  }

private:
  template <typename Next>
  auto then(Next next) const {
    auto both = [first = step, next](OutDataAnchor value, Matcher &matcher,
                                     const auto &rest) {
      return first(value, matcher, [&] { return next(value, matcher, rest); });
    };
    return Pattern<decltype(both)>(std::move(both));
  }

  Step step;
};

namespace impl {

template <unsigned Index>
bool matchOperands(Node, unsigned, Matcher &, const auto &rest) {
  return rest();
}

/// If `swap` is 1, the first two operands change places.
template <unsigned Index>
bool matchOperands(Node node, unsigned swap, Matcher &matcher, const auto &rest,
                   const auto &first, const auto &...others) {
  return first.match(node.operand(Index ^ swap), matcher, [&] {
    return matchOperands<Index + 1>(node, swap, matcher, rest, others...);
  });
}

template <typename... Operands>
auto makeOp(OpFilter ops, bool commutes, const Operands &...operands) {
  return Pattern([=](OutDataAnchor value, Matcher &matcher, const auto &rest) {
    constexpr unsigned count = sizeof...(Operands);
    Node node = value.node();
    if (!value || value.index() != 0 || !ops.accepts(node) ||
        (count != 0 && !matcher.canMatchOperands(node, count)))
      return false;
    bool swaps = count == 2 && (commutes || node.is(Trait::Commutative));
    return matcher.note(node, [&] {
      for (unsigned swap = 0; swap <= unsigned(swaps); ++swap)
        if (matchOperands<0>(node, swap, matcher, rest, operands...))
          return true;
      return false;
    });
  });
}

} // namespace impl

/// Any value.
inline auto any() {
  return Pattern([](OutDataAnchor value, Matcher &, const auto &rest) {
    return value && rest();
  });
}
inline auto any(OutDataAnchor &variable) { return any().bind(variable); }

/// This very value.
inline auto specific(OutDataAnchor wanted) {
  return any().where([=](OutDataAnchor value) { return value == wanted; });
}

/// The first output of one of `ops`, with these operands and no others; or with
/// any operands if none is given. Two operands of an op with the trait
/// Commutative match in either order.
template <typename... Operands>
auto op(OpFilter ops, const Operands &...operands) {
  return impl::makeOp(ops, false, operands...);
}

/// Like `op`, in either order whatever the op's traits.
template <typename Left, typename Right>
auto commutative(OpFilter ops, const Left &left, const Right &right) {
  return impl::makeOp(ops, true, left, right);
}

/// Output `index` of a node that `producer` matches.
template <typename P>
auto output(unsigned index, const P &producer) {
  return Pattern([=](OutDataAnchor value, Matcher &matcher, const auto &rest) {
    return value && value.index() == index &&
           producer.match(value.node(), matcher, rest);
  });
}

/// A constant. Its payload is not read.
inline auto constant() { return op(Trait::Constant); }
inline auto constant(std::optional<Tensor> &variable) {
  return constant().bind(variable);
}

/// A constant of any shape that is `number` throughout: see isSplatOf.
inline auto splat(double number) {
  return constant().where([=](Node node) {
    std::optional<Tensor> value = node.constantValue();
    return value && isSplatOf(*value, number);
  });
}

/// A splat of rank 0, which cannot broadcast the other operand.
inline auto scalar(double number) {
  return constant().where([=](Node node) {
    std::optional<Tensor> value = node.constantValue();
    return value && value->shape().rank() == 0 && isSplatOf(*value, number);
  });
}

/// The first of `choices` with which the whole pattern matches.
template <typename... Choices>
auto anyOf(const Choices &...choices) {
  return Pattern([=](OutDataAnchor value, Matcher &matcher, const auto &rest) {
    return (choices.match(value, matcher, rest) || ...);
  });
}

/// An operand that is left out, or that `given` matches.
template <typename P>
auto maybe(const P &given) {
  return Pattern([=](OutDataAnchor value, Matcher &matcher, const auto &rest) {
    return value ? given.match(value, matcher, rest) : rest();
  });
}

/// For use outside a rule; in one, call Rewriter::match.
template <typename P>
bool match(OutDataAnchor value, const P &pattern) {
  SmallVector<NodeId, 8> matched;
  return Matcher(value, matched).run(pattern);
}

} // namespace pattern
} // namespace espalier

#endif // ESPALIER_REWRITE_MATCH_H
