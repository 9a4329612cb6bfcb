portune_test(stencil_language SOURCES analysis_test.cpp language_test.cpp LIBRARIES portune_stencil)
add_subdirectory(codegen)
