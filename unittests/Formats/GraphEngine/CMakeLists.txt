if(ESPALIER_PROTOBUF_TEXT)
  target_sources(espalier-tests PRIVATE
    ReaderTest.cpp SubgraphsTest.cpp WriterTest.cpp)
endif()
