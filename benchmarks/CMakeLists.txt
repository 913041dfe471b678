add_subdirectory(mlir)
find_package(benchmark REQUIRED)

add_executable(espalier-benchmarks
  GraphBenchmarks.cpp
  GraphGenerator.cpp
  PassBenchmarks.cpp
)
espalier_configure_target(espalier-benchmarks)
target_link_libraries(espalier-benchmarks PRIVATE
  espalier::passes benchmark::benchmark_main)
