portune_test(core
  SOURCES
    activity_test.cpp
    arrays_test.cpp
    basics_test.cpp
    expression_test.cpp
    run_test.cpp
    size_list_test.cpp
    space_test.cpp
    t1_kernel_test.cpp
    t1_pipeline_test.cpp
    t1_signature_test.cpp
    t1_test.cpp)
target_compile_definitions(core_test PRIVATE PORTUNE_PREPROCESSOR="${CMAKE_CXX_COMPILER}")
