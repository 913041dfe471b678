target_sources(espalier_formats PRIVATE
  Attributes.cpp
  FunctionReader.cpp
  FunctionWriter.cpp
  Calls.cpp
  GraphDef.cpp
  GraphDefSchema.cpp
  Library.cpp
  GraphDefText.cpp
  NodeDefReader.cpp
  NodeDefWriter.cpp
  OpTable.cpp
  Semantics.cpp
  Tensors.cpp
)
