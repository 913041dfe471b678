if(NOT TARGET GTest::gtest)
  find_package(GTest REQUIRED)
endif()
espalier_add_library(testing
  Diff.cpp
  Testing.cpp
)
target_link_libraries(espalier_testing PUBLIC espalier::framework GTest::gtest)
