/// \file
/// Tensor descriptors: the type, shape and layout that an op records per port.

#ifndef ESPALIER_LIB_FORMATS_GRAPHENGINE_DESCRIPTORS_H
#define ESPALIER_LIB_FORMATS_GRAPHENGINE_DESCRIPTORS_H

#include "espalier/IR/Node.h"

namespace espalier::ge {

TensorType decodeDescriptor(StringRef descriptor);

/// A descriptor of the layout ND.
std::string makeDescriptor(const TensorType &type);

/// `descriptor` with another type, and without what followed from the old one.
/// An unknown element type leaves the element type as it is.
std::string withType(StringRef descriptor, const TensorType &type);

/// Whether a shape means the same in both.
bool haveSameLayout(StringRef descriptor, StringRef other);

/// The descriptor of `value` as the graph is now.
std::string descriptorOf(OutDataAnchor value);

/// The descriptor that `value` was loaded or created with.
std::optional<std::string> recordedDescriptor(OutDataAnchor value);

} // namespace espalier::ge

#endif // ESPALIER_LIB_FORMATS_GRAPHENGINE_DESCRIPTORS_H
