# For check_onnx_round_trip.py. Built only on request.
add_executable(espalier-reencode EXCLUDE_FROM_ALL Reencode.cpp)
espalier_configure_target(espalier-reencode)
target_link_libraries(espalier-reencode PRIVATE espalier::formats)
