target_sources(espalier_formats PRIVATE
  Constants.cpp
  Initializer.cpp
  JsonToWire.cpp
  ModelSchema.cpp
  Semantics.cpp
  SignatureReader.cpp
  SignatureWriter.cpp
  TfjsFormat.cpp
  Weights.cpp
  WireToJson.cpp
)
target_link_libraries(espalier_formats PRIVATE simdjson::simdjson)
