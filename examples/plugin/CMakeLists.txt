espalier_add_plugin(npu Npu.cpp)

if(NOT TARGET espalier::tool)
  return()
endif()

# Runs the tool with the plugin, and expects `output` to match.
function(add_npu_test name output)
  add_test(NAME example.plugin.${name}
    COMMAND espalier::tool ${ARGN} --load-plugin $<TARGET_FILE:npu>
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(example.plugin.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${output}")
endfunction()

add_npu_test(list "place-on-npu.*for-npu.*device-load" passes)
add_npu_test(pipeline "FastGelu\\(x\\)[^\n]*/device:NPU:0"
  opt gelu.esp -o - --fetch y --passes for-npu)
add_npu_test(analysis "{\"placed\": 1, \"unplaced\": 2}"
  analyze device-load kernel.esp --json)
