# portune_registry(<target> TYPE <type> HEADER <header> KIND <kind> TABLE <function>
#                  [FOLDER <folder>] NAMES <name>...)
#
# Makes one name all that it takes to add a strategy, a source of counters or a back end. For each
# name, it compiles <name>_<kind>.cpp or all of the folder <name>, where one of them must define
# `<type> <name>_<kind>()`. It then defines `std::vector<type> <function>()`, which <header>
# declares, to return them in this order.
function(portune_registry target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TYPE;HEADER;KIND;TABLE;FOLDER" "NAMES")
  cmake_path(APPEND CMAKE_CURRENT_SOURCE_DIR "${arg_FOLDER}" OUTPUT_VARIABLE folder)
  foreach(name IN LISTS arg_NAMES)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/${name}_${arg_KIND}.cpp" "${folder}/${name}/*.cpp")
    target_sources(${target} PRIVATE ${sources})
    string(APPEND declarations "${arg_TYPE} ${name}_${arg_KIND}();\n")
    string(APPEND calls "      ${name}_${arg_KIND}(),\n")
  endforeach()

  string(REPLACE "_" "::" namespace ${target})
  set(table "${CMAKE_CURRENT_BINARY_DIR}/${arg_TABLE}.cpp")
  file(CONFIGURE OUTPUT "${table}" @ONLY CONTENT [[
// Made by portune_registry from a list in CMakeLists.txt.
#include "@arg_HEADER@"

namespace @namespace@ {

@declarations@
std::vector<@arg_TYPE@> @arg_TABLE@() {
  return {
@calls@  };
}

}  // namespace @namespace@
]])
  target_sources(${target} PRIVATE "${table}")
endfunction()
