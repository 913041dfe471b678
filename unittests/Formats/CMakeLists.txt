target_sources(espalier-tests PRIVATE
  FormatTest.cpp
  ModelFilesTest.cpp
  ModelTest.cpp
  SaveTest.cpp
  WeightedModels.cpp
  WireTest.cpp
)
# The plumbing that the formats share is private to the library.
target_include_directories(espalier-tests PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(espalier-tests SYSTEM
  PRIVATE ${PROTOZERO_INCLUDE_DIR})
add_subdirectory(GraphEngine)
add_subdirectory(Onnx)
add_subdirectory(ProtoText)
add_subdirectory(SavedModel)
add_subdirectory(TensorFlow)
add_subdirectory(Tfjs)
