portune_test(stencil
  SOURCES
    analysis_test.cpp
    codegen/compiled.cpp
    codegen/kernel_test.cpp
    codegen/space_test.cpp
    evaluation_test.cpp
    language_test.cpp
    random/code_maker.cpp
    random/random_stencil.cpp
    random/random_test.cpp
    random/scalar.cpp
    random/statements.cpp
    random/term_maker.cpp
    random/terms.cpp
    soundness_test.cpp
    witness.cpp
    workload_test.cpp
  LIBRARIES portune_stencil portune_test_split)
add_dependencies(stencil_test portune)
