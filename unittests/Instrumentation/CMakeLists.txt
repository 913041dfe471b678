target_sources(espalier-tests PRIVATE
  ExceptionTest.cpp
  GraphPrinterTest.cpp
  RemarksTest.cpp
  ReproducerTest.cpp
  SteeringTest.cpp
  VerifyEachTest.cpp
)
