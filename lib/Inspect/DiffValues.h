/// \file
/// Values that differ, in few words.

#ifndef ESPALIER_LIB_INSPECT_DIFFVALUES_H
#define ESPALIER_LIB_INSPECT_DIFFVALUES_H

#include "espalier/IR/Attribute.h"

namespace espalier::inspect {

/// As the text form spells it, but never much longer than a line.
std::string abridge(const Attribute &value);

/// Such as "3 of 64 elements changed, by at most 0.5". Empty unless both have a
/// payload and one type.
std::string contrast(const Tensor &before, const Tensor &after);

} // namespace espalier::inspect

#endif // ESPALIER_LIB_INSPECT_DIFFVALUES_H
