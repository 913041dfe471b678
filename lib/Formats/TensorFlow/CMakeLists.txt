target_sources(espalier_formats PRIVATE
  Attributes.cpp
  GraphDef.cpp
  GraphDefSchema.cpp
  NodeDefReader.cpp
  NodeDefWriter.cpp
  OpTable.cpp
  Semantics.cpp
  Tensors.cpp
)
