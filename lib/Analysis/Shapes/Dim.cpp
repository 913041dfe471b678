#include "espalier/Analysis/Dim.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>

using namespace espalier;

namespace {

/// A factor times some unknowns, which are sorted and may repeat.
struct Term {
  SmallVector<int64_t, 3> unknowns;
  int64_t factor = 0;

  bool operator<(const Term &other) const {
    return unknowns != other.unknowns ? unknowns < other.unknowns
                                      : factor < other.factor;
  }
};

using Polynomial = std::vector<Term>;

enum class Function : uint8_t { None, Quotient, Min, Max, Broadcast };

struct Unknown {
  Function function = Function::None;
  bool isNonNegative = false;
  bool isMadeOfSizes = false;
  bool ownsName = false;
  StringRef name;
  /// The key under which it is filed.
  ArrayRef<Dim> arguments;
};

} // namespace

struct DimAlgebra::State {
  Dim addUnknown(const Unknown &unknown) {
    unknowns.push_back(unknown);
    Dim dim;
    dim.terms = int64_t(unknowns.size());
    return dim;
  }
  /// Null unless `dim` is one unknown and nothing more.
  const Unknown *asUnknown(Dim dim) const {
    return dim.terms > 0 && dim.offset == 0 ? &unknownAt(dim.terms) : nullptr;
  }
  const Unknown &unknownAt(int64_t number) const {
    return unknowns[size_t(number - 1)];
  }

  Polynomial expand(Dim dim) const;
  bool isMadeOfSizes(Dim dim) const;
  Dim collect(Polynomial terms);
  Dim apply(Unknown result, Dims arguments);
  std::optional<Dim> divideExactly(Dim dividend, Dim divisor);

  std::vector<Unknown> unknowns;
  std::map<std::pair<Function, std::vector<Dim>>, Dim> applications;
  std::map<Polynomial, int64_t> polynomialNumbers;
  std::vector<const Polynomial *> polynomials;
  llvm::StringSet<> names;
};

Polynomial DimAlgebra::State::expand(Dim dim) const {
  Polynomial terms;
  if (dim.terms < 0)
    terms = *polynomials[size_t(-dim.terms - 1)];
  else if (dim.terms > 0)
    terms.push_back({{dim.terms}, 1});
  if (dim.offset != 0)
    terms.push_back({{}, dim.offset});
  return terms;
}

bool DimAlgebra::State::isMadeOfSizes(Dim dim) const {
  return llvm::all_of(expand(dim), [&](const Term &term) {
    return llvm::all_of(term.unknowns, [&](int64_t number) {
      return unknownAt(number).isMadeOfSizes;
    });
  });
}

Dim DimAlgebra::State::collect(Polynomial terms) {
  // Repeated products would grow exponentially.
  constexpr size_t mostTerms = 16;
  constexpr size_t highestDegree = 8;

  llvm::sort(terms);
  Polynomial sums;
  for (Term &term : terms) {
    if (term.unknowns.size() > highestDegree)
      return addUnknown({});
    if (sums.empty() || sums.back().unknowns != term.unknowns)
      sums.push_back(std::move(term));
    else if (int64_t &sum = sums.back().factor;
             __builtin_add_overflow(sum, term.factor, &sum))
      return addUnknown({});
  }
  Dim dim(!sums.empty() && sums[0].unknowns.empty() ? sums[0].factor : 0);
  llvm::erase_if(sums, [](const Term &term) {
    return term.factor == 0 || term.unknowns.empty();
  });
  if (sums.size() > mostTerms)
    return addUnknown({});
  if (sums.size() == 1 && sums[0].factor == 1 && sums[0].unknowns.size() == 1) {
    dim.terms = sums[0].unknowns[0];
  } else if (!sums.empty()) {
    auto [place, isNew] = polynomialNumbers.try_emplace(
        std::move(sums), -int64_t(polynomials.size()) - 1);
    if (isNew)
      polynomials.push_back(&place->first);
    dim.terms = place->second;
  }
  return dim;
}

Dim DimAlgebra::State::apply(Unknown result, Dims arguments) {
  if (result.function != Function::Quotient)
    llvm::sort(arguments);
  auto [place, isNew] = applications.try_emplace(
      {result.function, {arguments.begin(), arguments.end()}});
  if (isNew) {
    result.arguments = place->first.second;
    result.isMadeOfSizes =
        llvm::all_of(arguments, [&](Dim dim) { return isMadeOfSizes(dim); });
    place->second = addUnknown(result);
  }
  return place->second;
}

static std::optional<Term> divideTerm(Term dividend, const Term &divisor) {
  if (dividend.factor == INT64_MIN || dividend.factor % divisor.factor != 0)
    return std::nullopt;
  dividend.factor /= divisor.factor;
  for (int64_t unknown : divisor.unknowns) {
    const auto *found = llvm::find(dividend.unknowns, unknown);
    if (found == dividend.unknowns.end())
      return std::nullopt;
    dividend.unknowns.erase(found);
  }
  return dividend;
}

std::optional<Dim> DimAlgebra::State::divideExactly(Dim dividend, Dim divisor) {
  Polynomial divisorTerms = expand(divisor);
  if (divisorTerms.size() != 1)
    return std::nullopt;
  Polynomial terms = expand(dividend);
  for (Term &term : terms) {
    std::optional<Term> quotient = divideTerm(term, divisorTerms[0]);
    if (!quotient)
      return std::nullopt;
    term = std::move(*quotient);
  }
  return collect(std::move(terms));
}

std::optional<Ints> espalier::constantsOf(ArrayRef<Dim> dims) {
  Ints constants;
  for (Dim dim : dims) {
    if (!dim.isConstant())
      return std::nullopt;
    constants.push_back(*dim.constant());
  }
  return constants;
}

DimAlgebra::DimAlgebra() : state(std::make_unique<State>()) {}
DimAlgebra::~DimAlgebra() = default;

Dim DimAlgebra::newSize(StringRef name) {
  Unknown size{.isNonNegative = true, .isMadeOfSizes = true};
  if (!name.empty()) {
    auto [place, isNew] = state->names.insert(name);
    size.name = place->getKey();
    size.ownsName = isNew;
  }
  return state->addUnknown(size);
}

Dim DimAlgebra::newInteger() { return state->addUnknown({}); }

Dim DimAlgebra::add(Dim a, Dim b) {
  if (a.isConstant())
    std::swap(a, b);
  if (b.isConstant())
    return __builtin_add_overflow(a.offset, b.offset, &a.offset) ? newInteger()
                                                                 : a;
  Polynomial terms = state->expand(a);
  llvm::append_range(terms, state->expand(b));
  return state->collect(std::move(terms));
}

Dim DimAlgebra::subtract(Dim a, Dim b) {
  if (a.terms == b.terms)
    a.terms = b.terms = 0;
  return add(a, multiply(b, -1));
}

Dim DimAlgebra::multiply(Dim a, Dim b) {
  if (a == 1 || b == 1)
    return a == 1 ? b : a;
  if (a.isConstant() && b.isConstant())
    return __builtin_mul_overflow(a.offset, b.offset, &a.offset) ? newInteger()
                                                                 : a;
  Polynomial terms;
  Polynomial rightTerms = state->expand(b);
  for (const Term &left : state->expand(a))
    for (const Term &right : rightTerms) {
      Term &term = terms.emplace_back(left);
      if (__builtin_mul_overflow(left.factor, right.factor, &term.factor))
        return newInteger();
      llvm::append_range(term.unknowns, right.unknowns);
      llvm::sort(term.unknowns);
    }
  return state->collect(std::move(terms));
}

Dim DimAlgebra::product(ArrayRef<Dim> factors) {
  Dim result = 1;
  for (Dim factor : factors)
    result = multiply(result, factor);
  return result;
}

Dim DimAlgebra::floorDivide(Dim a, Dim b) {
  if (b == 0)
    return newInteger();
  if (a == b || b == 1)
    return b == 1 ? a : 1;
  // Whole multiples of a constant divisor leave the quotient.
  Dim whole;
  if (b.isConstant() && b.offset > 0) {
    int64_t remainder = a.offset % b.offset;
    whole = a.offset / b.offset - (remainder < 0);
    a.offset = remainder < 0 ? remainder + b.offset : remainder;
    Dim rest = a;
    rest.offset = 0;
    if (std::optional<Dim> quotient = state->divideExactly(rest, b))
      return add(*quotient, whole);
  } else if (std::optional<Dim> quotient = state->divideExactly(a, b)) {
    return *quotient;
  }
  return add(
      state->apply({Function::Quotient, isNonNegative(a) && isNonNegative(b)},
                   {a, b}),
      whole);
}

Dim DimAlgebra::floorModulo(Dim a, Dim b) {
  Dim remainder = subtract(a, multiply(b, floorDivide(a, b)));
  return isNonNegative(b) ? max(remainder, 0) : remainder;
}

Dim DimAlgebra::ceilDivide(Dim a, Dim b) {
  return floorDivide(add(a, subtract(b, 1)), b);
}

Dim DimAlgebra::min(Dim a, Dim b) {
  if (a.isConstant() && b.isConstant())
    return std::min(a.offset, b.offset);
  if (isAtMost(a, b))
    return a;
  if (isAtMost(b, a))
    return b;
  return state->apply({Function::Min, isNonNegative(a) && isNonNegative(b)},
                      {a, b});
}

Dim DimAlgebra::max(Dim a, Dim b) {
  if (a.isConstant() && b.isConstant())
    return std::max(a.offset, b.offset);
  if (isAtMost(a, b))
    return b;
  if (isAtMost(b, a))
    return a;
  return state->apply({Function::Max, isNonNegative(a) || isNonNegative(b)},
                      {a, b});
}

Dim DimAlgebra::broadcast(Dim a, Dim b) {
  constexpr size_t mostSizes = 64;
  if (a == b || b == 1 || (a.isConstant() && a != 1))
    return a;
  if (a == 1 || b.isConstant())
    return b;

  // The order does not matter, nor does a repeat: the sizes form a set.
  Dims sizes;
  for (Dim dim : {a, b}) {
    const Unknown *unknown = state->asUnknown(dim);
    bool isSet = unknown && unknown->function == Function::Broadcast;
    for (Dim size : isSet ? unknown->arguments : ArrayRef<Dim>(dim))
      if (!llvm::is_contained(sizes, size))
        sizes.push_back(size);
  }
  // Beside n, min(n, c) is n, or 1, or does not broadcast.
  Dims all = sizes;
  llvm::erase_if(sizes, [&](Dim size) {
    const Unknown *unknown = state->asUnknown(size);
    if (!unknown || unknown->function != Function::Min)
      return false;
    auto isLimit = [](Dim dim) { return dim.constant().value_or(0) > 0; };
    auto isListed = [&](Dim dim) { return llvm::is_contained(all, dim); };
    return llvm::any_of(unknown->arguments, isLimit) &&
           llvm::any_of(unknown->arguments, isListed);
  });
  if (sizes.size() == 1)
    return sizes[0];
  if (sizes.size() > mostSizes)
    return newSize();

  Unknown result{Function::Broadcast, true};
  const Unknown *left = state->asUnknown(a);
  const Unknown *right = state->asUnknown(b);
  if (left && right && left->name == right->name) {
    result.name = left->name;
    result.ownsName = left->ownsName || right->ownsName;
  }
  return state->apply(result, std::move(sizes));
}

bool DimAlgebra::isNonNegative(Dim dim) const {
  if (dim.offset < 0)
    return false;
  auto isSize = [&](int64_t number) {
    return state->unknownAt(number).isNonNegative;
  };
  if (dim.terms >= 0)
    return dim.terms == 0 || isSize(dim.terms);
  return llvm::all_of(state->expand(dim), [&](const Term &term) {
    return term.factor > 0 && llvm::all_of(term.unknowns, isSize);
  });
}

bool DimAlgebra::isMadeOfSizes(Dim dim) const {
  return state->isMadeOfSizes(dim);
}

StringRef DimAlgebra::nameOf(Dim dim) const {
  const Unknown *unknown = state->asUnknown(dim);
  return unknown && unknown->ownsName ? unknown->name : StringRef();
}

std::string DimAlgebra::toString(Dim dim) const {
  std::string text;
  for (const Term &term : state->expand(dim)) {
    std::vector<std::string> factors;
    if (term.factor != 1 || term.unknowns.empty())
      factors.push_back(std::to_string(term.factor));
    for (int64_t number : term.unknowns) {
      StringRef name = state->unknownAt(number).name;
      factors.push_back(name.empty() ? "?" + std::to_string(number)
                                     : name.str());
    }
    if (!text.empty() && term.factor > 0)
      text += '+';
    text += llvm::join(factors, "*");
  }
  return text.empty() ? "0" : text;
}
