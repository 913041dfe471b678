add_executable(backend
  Execute.cpp FuseDense.cpp Kernels.cpp Main.cpp Schedule.cpp)
target_link_libraries(backend PRIVATE espalier::passes)

# Six fused pairs, five of them in the loop, and one dead kernel.
add_test(NAME example.backend COMMAND backend)
set_tests_properties(example.backend PROPERTIES PASS_REGULAR_EXPRESSION
  "before: 29 kernels.*after: 22 kernels.*the results are the same")
