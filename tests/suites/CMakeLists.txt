set(example "${PROJECT_SOURCE_DIR}/examples/equalize")
portune_add_workload(equalize "${example}/equalize.cpp" "${example}/equalize.cl")

add_executable(run_once run_once.cpp)
target_link_libraries(run_once PRIVATE portune_worker)
set_target_properties(run_once PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

# Every workload must have its file.
get_property(workload_tests GLOBAL PROPERTY PORTUNE_RODINIA_WORKLOADS)
list(TRANSFORM workload_tests REPLACE "^.+$" "rodinia/\\0_test.cpp")

portune_test(suites
  SOURCES
    blas/gemm_test.cpp
    common_test.cpp
    equalize_test.cpp
    input_test.cpp
    loaded_workload.cpp
    local_bench.cpp
    polybench_test.cpp
    sample.cpp
    split_test.cpp
    synthetic_test.cpp
    tuning_test.cpp
    workload_tests.cpp
    ${workload_tests}
  LIBRARIES portune_store portune_suites portune_test_split)
add_dependencies(suites_test equalize portune run_once)
