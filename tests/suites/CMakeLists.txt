set(example "${PROJECT_SOURCE_DIR}/examples/equalize")
portune_add_workload(equalize "${example}/equalize.cpp" "${example}/equalize.cl")

portune_test(suites
  SOURCES equalize_test.cpp hotspot_test.cpp loaded_workload.cpp tuning_test.cpp
  LIBRARIES portune_store portune_worker)
add_dependencies(suites_test equalize portune)
