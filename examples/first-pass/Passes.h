#ifndef ESPALIER_EXAMPLES_FIRST_PASS_PASSES_H
#define ESPALIER_EXAMPLES_FIRST_PASS_PASSES_H

#include "espalier/Pass/PassRegistry.h"

void registerStripPrints(espalier::PassRegistry &registry);
void registerMorePasses(espalier::PassRegistry &registry);

#endif // ESPALIER_EXAMPLES_FIRST_PASS_PASSES_H
