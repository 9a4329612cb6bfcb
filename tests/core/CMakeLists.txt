portune_test(core SOURCES arrays_test.cpp basics_test.cpp run_test.cpp size_list_test.cpp)

portune_test(t1 SOURCES t1_kernel_test.cpp t1_pipeline_test.cpp t1_signature_test.cpp t1_test.cpp)
target_compile_definitions(t1_test PRIVATE PORTUNE_PREPROCESSOR="${CMAKE_CXX_COMPILER}")
portune_test(space SOURCES activity_test.cpp expression_test.cpp space_test.cpp)
