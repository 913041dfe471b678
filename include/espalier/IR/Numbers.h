/// \file
/// Tensors as lists of numbers, and back.
///
/// A double holds each narrower float exactly, and a sum, difference, product,
/// quotient or square root that is computed in doubles and then rounded is the
/// one that the narrower type would give.

#ifndef ESPALIER_IR_NUMBERS_H
#define ESPALIER_IR_NUMBERS_H

#include "espalier/IR/Attribute.h"

namespace espalier {

/// Also true of Bool.
bool isIntegral(ElementType type);

/// Every element of an integral tensor. Nothing if one exceeds int64_t.
std::optional<std::vector<int64_t>> readIntegers(const Tensor &tensor);
/// Every element of a float or integral tensor. Nothing unless all are exact.
std::optional<std::vector<double>> readFloats(const Tensor &tensor);

bool fitsIn(ElementType integral, int64_t number);
/// To the nearest, and of two to the even one.
double roundTo(ElementType floating, double number);

/// Numbers that do not fit wrap around.
Tensor makeIntegers(TensorType type, ArrayRef<int64_t> numbers);
/// Rounds the numbers.
Tensor makeFloats(TensorType type, ArrayRef<double> numbers);

/// A tensor itself, or a bool, int64 or float32 for a number or a list of them.
std::optional<Tensor> toTensor(const Attribute &attribute);

} // namespace espalier

#endif // ESPALIER_IR_NUMBERS_H
