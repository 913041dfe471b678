/// \file
/// The fixture for tests of the built-in passes.

#ifndef ESPALIER_UNITTESTS_BUILTINPASSTEST_H
#define ESPALIER_UNITTESTS_BUILTINPASSTEST_H

#include "espalier/Formats/Model.h"
#include "espalier/Passes/Passes.h"
#include "espalier/Testing/Testing.h"

namespace espalier {

class BuiltinPassTest : public ::testing::Test, public PassTester {
protected:
  BuiltinPassTest() {
    registerBuiltinPasses(registry);
    opSets = findOpSet;
  }
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_BUILTINPASSTEST_H
