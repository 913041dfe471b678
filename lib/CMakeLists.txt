espalier_add_library(framework
  Analysis/Frames.cpp
  Analysis/Reachability.cpp
  IR/Anchors.cpp
  IR/Attribute.cpp
  IR/Builder.cpp
  IR/Bypass.cpp
  IR/Clone.cpp
  IR/Draft.cpp
  IR/Erase.cpp
  IR/Graph.cpp
  IR/GraphImpl.cpp
  IR/GraphLoader.cpp
  IR/Interface.cpp
  IR/Mutation.cpp
  IR/Nesting.cpp
  IR/Node.cpp
  IR/OpSet.cpp
  IR/Size.cpp
  IR/Source.cpp
  IR/Tensor.cpp
  IR/Text/Lexer.cpp
  IR/Text/Parser.cpp
  IR/Text/Printer.cpp
  IR/Text/ValueParser.cpp
  IR/Text/ValuePrinter.cpp
  IR/Type.cpp
  IR/Verifier.cpp
  Pass/AnalysisManager.cpp
  Pass/GraphRun.cpp
  Pass/Instrumentation.cpp
  Pass/Option.cpp
  Pass/Pass.cpp
  Pass/PassManager.cpp
  Pass/PassRegistry.cpp
  Pass/PipelineParser.cpp
  Pass/PipelineRunner.cpp
  Pass/Plugin.cpp
  Pass/RewriteRecorder.cpp
  Pass/Timing.cpp
  Pass/Worklist.cpp
  Rewrite/Cut.cpp
  Rewrite/Match.cpp
  Rewrite/PatternPass.cpp
  Rewrite/Replacement.cpp
  Rewrite/Rewriter.cpp
  Rewrite/Waits.cpp
  Support/DenseArray.cpp
  Support/Diagnostics.cpp
  Support/HashIndex.cpp
  Support/Json.cpp
  Support/OutputFile.cpp
)
target_include_directories(espalier_framework
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  PRIVATE .)
target_link_libraries(espalier_framework
  PUBLIC espalier::llvm PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
if(BUILD_SHARED_LIBS)
  # It holds the one copy of Support for all that link it, and for plugins.
  espalier_self_contained_support(support)
  if(support)
    espalier_link_whole(espalier_framework ${support})
  endif()
endif()

if(ESPALIER_BUILD_FORMATS)
  add_subdirectory(Formats)
endif()
if(ESPALIER_BUILD_TEST_HELPERS OR ESPALIER_BUILD_TESTS)
  add_subdirectory(Testing)
endif()
