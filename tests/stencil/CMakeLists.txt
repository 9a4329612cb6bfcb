portune_test(stencil_language
             SOURCES analysis_test.cpp language_test.cpp soundness_test.cpp witness.cpp
             LIBRARIES portune_stencil)
portune_test(stencil_workload SOURCES workload_test.cpp LIBRARIES portune_stencil portune_worker)
add_subdirectory(codegen)

portune_test(stencil_evaluation SOURCES evaluation_test.cpp LIBRARIES portune_stencil)
add_subdirectory(random)
