target_sources(portune_analysis PRIVATE
  build_texts.cpp
  c_text.cpp
  compromise.cpp
  demands.cpp
  device_list.cpp
  evidence.cpp
  header.cpp
  model_evidence.cpp
  problem_code.cpp
  shortlist.cpp
  subject.cpp
  table.cpp
  term_pool.cpp
  translation.cpp
  views.cpp
)

# An exported header holds the text of the rule that the runtime library is compiled from.
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded")
foreach(source IN ITEMS ../../core/include/portune/answer.h
                        rule/choice.h rule/devices.h rule/names.h rule/terms.h)
  _portune_embed("${CMAKE_CURRENT_SOURCE_DIR}/${source}" "${embedded}")
endforeach()
set_source_files_properties(header.cpp TARGET_DIRECTORY portune_analysis
                            PROPERTIES INCLUDE_DIRECTORIES "${embedded}")
