target_sources(espalier_formats PRIVATE
  Folder.cpp
  ObjectGraph.cpp
  Roots.cpp
  SavedModel.cpp
  SignatureReader.cpp
  SignatureWriter.cpp
  TensorInfo.cpp
)
