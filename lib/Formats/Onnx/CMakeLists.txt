target_sources(espalier_formats PRIVATE
  Attributes.cpp
  Binding.cpp
  ExternalData.cpp
  GraphPlan.cpp
  GraphReader.cpp
  GraphWriter.cpp
  Messages.cpp
  ModelReader.cpp
  ModelWriter.cpp
  NodeWriter.cpp
  OpTable.cpp
  Order.cpp
  Semantics.cpp
  TensorWriter.cpp
  Tensors.cpp
  Types.cpp
)
