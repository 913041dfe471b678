#include "Instrumentation/InstrumentationTest.h"

#include "espalier/Instrumentation/GraphPrinter.h"

using namespace espalier;

namespace {

class GraphPrinterTest : public InstrumentationTest {
protected:
  PassSet select(ArrayRef<std::string> names) {
    return llvm::cantFail(selectPasses(pipeline, registry, names));
  }

  std::string printed(GraphPrinterOptions options) {
    std::string text;
    llvm::raw_string_ostream os(text);
    GraphPrinter printer(std::move(options), os);
    llvm::consumeError(runWith(printer));
    return text;
  }

  std::string headings(GraphPrinterOptions options) {
    std::string text = printed(std::move(options));
    std::string found;
    for (StringRef rest = text; !rest.empty(); rest = rest.split('\n').second)
      if (rest.consume_front("# "))
        found += (rest.split('\n').first + ";").str();
    return found;
  }
};

} // namespace

TEST_F(GraphPrinterTest, PrintsAroundTheChosenPasses) {
  use("forward,frames,prune");
  EXPECT_EQ(headings({select({"all"}), select({"frames"})}),
            "before pass 'forward';before pass 'frames';after pass 'frames';"
            "before pass 'prune';");
}

TEST_F(GraphPrinterTest, PrintsOnlyAroundChanges) {
  use("frames,prune,prune");
  std::string before = toString(*graph);
  std::string text = printed({select({"all"}), select({"all"}), true});
  EXPECT_EQ(text, "# before pass 'prune'\n" + before +
                      "# after pass 'prune'\n" + toString(*graph));
}

TEST_F(GraphPrinterTest, PrintsWhatAFailedStepLeft) {
  use("forward,refuse");
  EXPECT_EQ(headings({select({"refuse"}), select({"refuse"}), true}),
            "before passes 'forward', 'refuse';"
            "after-failed passes 'forward', 'refuse';");
}

TEST_F(GraphPrinterTest, ElidesLargeTensors) {
  graph = graphFrom("k = Const() {list = [int8[3](1, 2, 3)], "
                    "value = int8[2](1, 2)}");
  use("frames");
  EXPECT_EQ(printed({.after = select({"all"}), .text = {.mostElements = 2}}),
            "# after pass 'frames'\nespalier 1\n"
            "k = Const() {list = [int8[3]], value = int8[2](1, 2)}\n");
}
