/// \file
/// The fixture for tests of the inspection library.

#ifndef ESPALIER_UNITTESTS_INSPECT_INSPECTTEST_H
#define ESPALIER_UNITTESTS_INSPECT_INSPECTTEST_H

#include "BuiltinPassTest.h"

#include "espalier/Pass/PassManager.h"

#include "llvm/Support/raw_ostream.h"

namespace espalier {

class InspectTest : public BuiltinPassTest {
protected:
  PassManager pipeline(StringRef text) const {
    return llvm::cantFail(PassManager::parse(text, registry));
  }

  static std::string printed(function_ref<void(raw_ostream &)> print) {
    std::string text;
    llvm::raw_string_ostream os(text);
    print(os);
    return text;
  }

  static ::testing::AssertionResult has(StringRef text,
                                        ArrayRef<StringRef> fragments) {
    for (StringRef fragment : fragments)
      if (!text.contains(fragment))
        return ::testing::AssertionFailure()
               << "'" << fragment.str() << "' is not in:\n"
               << text.str();
    return ::testing::AssertionSuccess();
  }

  /// "a b c".
  template <typename Range>
  static std::string labels(const Range &items) {
    std::string text;
    for (auto item : items)
      text += (text.empty() ? "" : " ") + item.label();
    return text;
  }
};

} // namespace espalier

#endif // ESPALIER_UNITTESTS_INSPECT_INSPECTTEST_H
