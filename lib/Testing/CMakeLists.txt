find_package(GTest REQUIRED)
espalier_add_library(testing
  Testing.cpp
)
target_link_libraries(espalier_testing PUBLIC espalier::framework GTest::gtest)
