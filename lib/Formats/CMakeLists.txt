espalier_add_library(formats
  Commit.cpp
  Destination.cpp
  FolderSwap.cpp
  FormatInfo.cpp
  Load.cpp
  MappedFile.cpp
  Metadata.cpp
  ModelOutput.cpp
  ModelSource.cpp
  Rope.cpp
  RopeFile.cpp
  Save.cpp
  Sniff.cpp
  Text/TextFormat.cpp
  Wire.cpp
)
target_include_directories(espalier_formats PRIVATE ..)
target_include_directories(espalier_formats SYSTEM
  PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(espalier_formats
  PUBLIC espalier::framework PRIVATE fmt::fmt)

add_subdirectory(GraphEngine)
add_subdirectory(Onnx)
add_subdirectory(ProtoText)
add_subdirectory(SavedModel)
add_subdirectory(TensorFlow)
add_subdirectory(Tfjs)
