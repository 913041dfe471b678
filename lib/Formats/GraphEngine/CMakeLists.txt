target_sources(espalier_formats PRIVATE
  Attributes.cpp
  Descriptors.cpp
  GraphEngine.cpp
  OpWriter.cpp
  Reader.cpp
  Schema.cpp
  Semantics.cpp
  Subgraphs.cpp
  Writer.cpp
)
