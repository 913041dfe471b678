/// \file
/// What each elementwise kind does to one element.

#include "Analysis/Kernels/Kernels.h"

#include <cmath>
#include <numbers>

using namespace espalier;

template <typename Number>
static std::optional<Number> compareOrPick(OpKind kind, Number a, Number b,
                                           Number c) {
  using enum OpKind;
  switch (kind) {
  case Equal:
    return a == b;
  case Greater:
    return a > b;
  case GreaterEqual:
    return a >= b;
  case Less:
    return a < b;
  case LessEqual:
    return a <= b;
  case NotEqual:
    return a != b;
  case Max:
    return std::max(a, b);
  case Min:
    return std::min(a, b);
  case Relu:
    return std::max<Number>(a, 0);
  case Relu6:
    return std::clamp<Number>(a, 0, 6);
  case Sign:
    return a > 0 ? 1 : a < 0 ? -1 : 0;
  case Clip:
    // Formats differ on which bound wins.
    return b <= c ? std::optional(std::clamp(a, b, c)) : std::nullopt;
  default:
    return std::nullopt;
  }
}

static double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
static double softplus(double x) {
  return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
}
static double geluTanh(double x) {
  double scale = std::sqrt(2 / std::numbers::pi);
  return x * sigmoid(2 * scale * (x + 0.044715 * x * x * x));
}

std::optional<double> kernels::applyToFloats(OpKind kind, double a, double b,
                                             double c) {
  using enum OpKind;
  switch (kind) {
  case Add:
  case BiasAdd:
    return a + b;
  case Sub:
    return a - b;
  case Mul:
    return a * b;
  case Div:
  case RealDiv:
    return a / b;
  case Pow:
    return std::pow(a, b);
  case SquaredDifference:
    return (a - b) * (a - b);
  case TruncMod:
    return std::fmod(a, b);
  case Abs:
    return std::abs(a);
  case Acos:
    return std::acos(a);
  case Acosh:
    return std::acosh(a);
  case Asin:
    return std::asin(a);
  case Asinh:
    return std::asinh(a);
  case Atan:
    return std::atan(a);
  case Atanh:
    return std::atanh(a);
  case Ceil:
    return std::ceil(a);
  case Cos:
    return std::cos(a);
  case Cosh:
    return std::cosh(a);
  case Erf:
    return std::erf(a);
  case Erfc:
    return std::erfc(a);
  case Exp:
    return std::exp(a);
  case Floor:
    return std::floor(a);
  case Gelu:
    return a / 2 * std::erfc(-a / std::numbers::sqrt2);
  case GeluTanh:
    return geluTanh(a);
  case HardSigmoid:
    return std::clamp(a * b + c, 0.0, 1.0);
  case HardSwish:
    return a * std::clamp(a / 6 + 0.5, 0.0, 1.0);
  case IsNaN:
    return std::isnan(a);
  case LeakyRelu:
    return a < 0 ? a * b : a;
  case Log:
    return std::log(a);
  case Log1p:
    return std::log1p(a);
  case Mish:
    return a * std::tanh(softplus(a));
  case Neg:
    return -a;
  case Reciprocal:
    return 1 / a;
  case Round:
    return std::nearbyint(a);
  case Rsqrt:
    return 1 / std::sqrt(a);
  case Sigmoid:
    return sigmoid(a);
  case Sin:
    return std::sin(a);
  case Sinh:
    return std::sinh(a);
  case Softplus:
    return softplus(a);
  case Sqrt:
    return std::sqrt(a);
  case Square:
    return a * a;
  case Swish:
    return a * sigmoid(a);
  case Tan:
    return std::tan(a);
  case Tanh:
    return std::tanh(a);
  default:
    break;
  }
  // Runtimes differ on a NaN, and some flush a subnormal number to zero.
  auto isPlain = [](double x) { return x == 0 || std::abs(x) >= 0x1p-126; };
  if (!isPlain(a) || !isPlain(b) || !isPlain(c))
    return std::nullopt;
  return compareOrPick(kind, a, b, c);
}

static std::optional<int64_t> divideIntegers(OpKind kind, int64_t a,
                                             int64_t b) {
  if (b == 0 || (b == -1 && (a == INT64_MIN || a == INT32_MIN)))
    return std::nullopt;
  bool roundsDown = (kind == OpKind::FloorDiv || kind == OpKind::FloorMod) &&
                    a % b != 0 && (a < 0) != (b < 0);
  if (kind == OpKind::Div || kind == OpKind::FloorDiv)
    return a / b - roundsDown;
  return a % b + (roundsDown ? b : 0);
}

/// Some runtimes go through a double, so the result must be exact in one.
static std::optional<int64_t> raiseInteger(int64_t base, int64_t exponent) {
  double power = std::pow(double(base), double(exponent));
  if (exponent < 0 || exponent > INT32_MAX || std::abs(power) >= 0x1p50)
    return std::nullopt;
  return std::llround(power);
}

std::optional<int64_t> kernels::applyToIntegers(OpKind kind, int64_t a,
                                                int64_t b, int64_t c) {
  using enum OpKind;
  int64_t result = 0;
  auto unless = [&](bool overflows) {
    return overflows ? std::nullopt : std::optional(result);
  };
  switch (kind) {
  case Add:
  case BiasAdd:
    return unless(__builtin_add_overflow(a, b, &result));
  case Sub:
    return unless(__builtin_sub_overflow(a, b, &result));
  case Mul:
    return unless(__builtin_mul_overflow(a, b, &result));
  case Square:
    return applyToIntegers(Mul, a, a);
  case Neg:
    return applyToIntegers(Sub, 0, a);
  case Abs:
    return a < 0 ? applyToIntegers(Neg, a) : a;
  case Div:
  case FloorDiv:
  case FloorMod:
  case TruncMod:
    return divideIntegers(kind, a, b);
  case Pow:
    return raiseInteger(a, b);
  case And:
    return a && b;
  case Or:
    return a || b;
  case Xor:
    return a != b;
  case Not:
    return !a;
  default:
    return compareOrPick(kind, a, b, c);
  }
}
