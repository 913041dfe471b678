target_sources(espalier_formats PRIVATE
  Attributes.cpp
  Calls.cpp
  FunctionReader.cpp
  FunctionWriter.cpp
  GraphDef.cpp
  GraphDefSchema.cpp
  GraphDefText.cpp
  Library.cpp
  ListCache.cpp
  Mappings.cpp
  NodeDefReader.cpp
  NodeDefWriter.cpp
  OpTable.cpp
  Semantics.cpp
  Tensors.cpp
)
