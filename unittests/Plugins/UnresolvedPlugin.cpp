/// \file
/// A plugin whose author forgot to link something.

#include "espalier/Pass/Plugin.h"

extern "C" void forgottenFunction(espalier::PassRegistry &);

ESPALIER_PLUGIN(registry) { forgottenFunction(registry); }
