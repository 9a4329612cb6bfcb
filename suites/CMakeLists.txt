# A device waits while a reference runs, so its loops are vectorised. It rounds as it is written.
add_compile_options($<$<CONFIG:Release>:-O3> -ffp-contract=off)

portune_library(suites
  common/fill.cpp
  common/sizes.cpp
  rodinia/common/chip.cpp
  rodinia/common/elimination.cpp
  rodinia/common/number_reader.cpp)
target_link_libraries(portune_suites PUBLIC portune::workload)
set_target_properties(portune_suites PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(blas)
add_subdirectory(polybench)
add_subdirectory(rodinia)
add_subdirectory(stencils)
add_subdirectory(synthetic)
