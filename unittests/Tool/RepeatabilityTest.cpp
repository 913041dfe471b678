/// \file
/// The same input gives the same bytes. The checks run this file in builds by
/// both compilers, with and without optimization.

#include "Tool/ToolTest.h"

#include "llvm/ADT/Twine.h"

using namespace espalier;

using RepeatabilityTest = ToolTest;

TEST_F(RepeatabilityTest, TheBytesDoNotDependOnAddresses) {
  // Enough to merge, fold and name that any order by address would show.
  std::string text = "espalier 1 opset tensorflow 27\n"
                     "x = Placeholder() {dtype = float32}\n";
  std::string sum;
  for (int index = 0; index < 100; ++index) {
    std::string n = std::to_string(index);
    text +=
        ("c" + Twine(n) + " = Const() {dtype = float32, value = float32[](" +
         Twine(index % 17) + ")} e" + n + " = Exp(c" + n + ") {T = float32} m" +
         n + " = Mul(x, e" + n + ") {T = float32}\n")
            .str();
    sum += (index ? ", m" : "m") + n;
  }
  write("m.esp", text + "y = AddN(" + sum + ") {T = float32, N = 100}");
  // Each setting makes the allocator hand out other addresses, and other dirt.
  EXPECT_TRUE(shell(R"(set -e
    espalier opt m.esp -o m.pb --passes ''
    espalier opt m.pb -o first.pb --fetch y
    for setting in mmap_threshold=0 tcache_count=0 perturb=85; do
      GLIBC_TUNABLES=glibc.malloc.$setting espalier opt m.pb -o next.pb --fetch y
      cmp first.pb next.pb
    done)")
                  .exits(0, {"302 -> 34 "}));
}
