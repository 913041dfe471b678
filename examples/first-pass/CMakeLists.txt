add_library(first-pass-passes OBJECT StripPrints.cpp MorePasses.cpp)
target_link_libraries(first-pass-passes PUBLIC espalier::passes)

add_executable(first-pass Main.cpp)
target_link_libraries(first-pass PRIVATE first-pass-passes)
add_test(NAME example.first-pass COMMAND first-pass)
set_tests_properties(example.first-pass PROPERTIES
  PASS_REGULAR_EXPRESSION "Data\\(\\)\ny = Relu\\(x\\)\nout")

if(TARGET espalier::testing)
  find_package(GTest REQUIRED)
  add_executable(first-pass-tests PassesTest.cpp)
  target_link_libraries(first-pass-tests PRIVATE
    first-pass-passes espalier::testing GTest::gtest_main)
  add_test(NAME example.first-pass.tests COMMAND first-pass-tests)
endif()
