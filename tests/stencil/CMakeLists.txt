portune_test(stencil_language
             SOURCES analysis_test.cpp language_test.cpp soundness_test.cpp witness.cpp
             LIBRARIES portune_stencil)
add_subdirectory(codegen)
