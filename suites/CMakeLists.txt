# A device waits while a reference runs, so its loops are vectorised. It rounds as it is written.
add_compile_options($<$<CONFIG:Release>:-O3> -ffp-contract=off)

add_subdirectory(blas)
add_subdirectory(polybench)
add_subdirectory(rodinia)
add_subdirectory(stencils)
add_subdirectory(synthetic)
