#include "espalier/Support/HashIndex.h"

#include "Support/Compat.h"

uint64_t espalier::hashBytes(StringRef bytes) { return xxHash(bytes); }
