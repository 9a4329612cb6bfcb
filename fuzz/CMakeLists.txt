# They need Clang 15 or later, for _Float16.
# CXX=clang++-15 cmake -G Ninja -B build-fuzz -DPORTUNE_FUZZ=ON -DPORTUNE_TESTS=OFF
# ninja -C build-fuzz expression_fuzzer
# build-fuzz/bin/expression_fuzzer -dict=fuzz/expression.dict -max_total_time=120
# build-fuzz/bin/stencil_fuzzer -dict=fuzz/stencil.dict -max_total_time=120 CORPUS suites/stencils

# portune_fuzzer(<name> <library>...) builds <name>_fuzzer.cpp with libFuzzer.
function(portune_fuzzer name)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

portune_fuzzer(expression portune_core)
portune_fuzzer(journal portune_analysis portune_store)
portune_fuzzer(stencil portune_stencil)
target_sources(stencil_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests/stencil/witness.cpp)
portune_fuzzer(t1 portune_core)
