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

#include "espalier/IR/Attribute.h"
#include "espalier/IR/Node.h"

namespace espalier {

/// Selects ops: by name, by several names as in "Add|AddV2", or by traits, of
/// which an op must have one. It refers to the names.
class OpFilter {
public:
  OpFilter(StringRef names) : opNames(names) {}
  OpFilter(const char *names) : opNames(names) {}
  OpFilter(OpTraits traits) : opTraits(traits) {}
  OpFilter(Trait trait) : opTraits(trait) {}

  StringRef names() const { return opNames; }
  OpTraits traits() const { return opTraits; }

  bool accepts(const OpInfo &op) const;
  bool accepts(Node node) const { return accepts({node.op(), node.traits()}); }

private:
  StringRef opNames;
  OpTraits opTraits;
};

/// Whether `tensor` has elements, and each is `number` to the bit, once that is
/// rounded to the tensor's floating-point type. So 0 is not -0.
bool isSplatOf(const Tensor &tensor, double number);

namespace pattern {

/// One attempt to match. Each step calls `rest`, which matches the remainder of
/// the whole pattern, and undoes its own work if that fails.
class Matcher {
public:
  using Rest = function_ref<bool()>;

  /// Appends the nodes that op and constant patterns match to `matched`.
  Matcher(OutDataAnchor top, SmallVectorImpl<Node> &matched)
      : top(top), matched(matched) {}

  template <typename P>
  bool run(const P &pattern) {
    return pattern.match(top, *this, [this] { return assignVariables(); });
  }

  bool note(Node node, Rest rest);
  bool bind(OutDataAnchor &variable, OutDataAnchor value, Rest rest);
  bool bind(Node &variable, OutDataAnchor value, Rest rest);
  /// Fails unless `value` is a constant whose payload is known.
  bool bind(std::optional<Tensor> &variable, OutDataAnchor value, Rest rest);

  /// Whether `count` patterns cover the inputs of `node`. What lies behind a
  /// Switch, an Enter or their kin is in another branch or frame, out of reach.
  bool canMatchOperands(Node node, unsigned count) const;

private:
  struct Binding {
    void *variable;
    void (*assign)(const Binding &binding);
    OutDataAnchor value;
    const Tensor *tensor;
  };

  bool tryBinding(Binding binding, Rest rest);
  bool assignVariables() const;

  OutDataAnchor top;
  SmallVectorImpl<Node> &matched;
  SmallVector<Binding, 8> bindings;
};

/// `Step` is called as `step(value, matcher, rest)`. The value is null where an
/// operand is left out.
template <typename Step>
class Pattern {
public:
  explicit Pattern(Step step) : step(std::move(step)) {}

  bool match(OutDataAnchor value, Matcher &matcher, Matcher::Rest rest) const {
    return step(value, matcher, rest);
  }

  /// Sets `variable`: an OutDataAnchor, a Node or a std::optional<Tensor>.
  template <typename Variable>
  auto bind(Variable &variable) const {
    return then(
        [&variable](OutDataAnchor value, Matcher &matcher, Matcher::Rest rest) {
          return matcher.bind(variable, value, rest);
        });
  }

  /// `test` takes the OutDataAnchor or its Node. No variable is set yet.
  template <typename Test>
  auto where(Test test) const {
    return then([test](OutDataAnchor value, Matcher &, Matcher::Rest rest) {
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
                                     Matcher::Rest rest) {
      return first(value, matcher, [&] { return next(value, matcher, rest); });
    };
    return Pattern<decltype(both)>(std::move(both));
  }

  Step step;
};

namespace impl {

inline bool matchOperands(Node, unsigned, bool, Matcher &, Matcher::Rest rest) {
  return rest();
}

template <typename First, typename... Others>
bool matchOperands(Node node, unsigned index, bool swapped, Matcher &matcher,
                   Matcher::Rest rest, const First &first,
                   const Others &...others) {
  return first.match(node.operand(index ^ unsigned(swapped)), matcher, [&] {
    return matchOperands(node, index + 1, swapped, matcher, rest, others...);
  });
}

template <typename... Operands>
auto makeOp(OpFilter ops, bool commutes, const Operands &...operands) {
  return Pattern(
      [=](OutDataAnchor value, Matcher &matcher, Matcher::Rest rest) {
        constexpr unsigned count = sizeof...(Operands);
        Node node = value.node();
        if (!value || value.index() != 0 || !ops.accepts(node) ||
            (count != 0 && !matcher.canMatchOperands(node, count)))
          return false;
        bool swaps = count == 2 && (commutes || node.is(Trait::Commutative));
        return matcher.note(node, [&] {
          return matchOperands(node, 0, false, matcher, rest, operands...) ||
                 (swaps &&
                  matchOperands(node, 0, true, matcher, rest, operands...));
        });
      });
}

} // namespace impl

/// Any value.
inline auto any() {
  return Pattern([](OutDataAnchor value, Matcher &, Matcher::Rest rest) {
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
  return Pattern(
      [=](OutDataAnchor value, Matcher &matcher, Matcher::Rest rest) {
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
  return Pattern(
      [=](OutDataAnchor value, Matcher &matcher, Matcher::Rest rest) {
        return (choices.match(value, matcher, rest) || ...);
      });
}

/// An operand that is left out, or that `given` matches.
template <typename P>
auto maybe(const P &given) {
  return Pattern(
      [=](OutDataAnchor value, Matcher &matcher, Matcher::Rest rest) {
        return value ? given.match(value, matcher, rest) : rest();
      });
}

/// For use outside a rule; in one, call Rewriter::match.
template <typename P>
bool match(OutDataAnchor value, const P &pattern) {
  SmallVector<Node, 8> matched;
  return Matcher(value, matched).run(pattern);
}

} // namespace pattern
} // namespace espalier

#endif // ESPALIER_REWRITE_MATCH_H
