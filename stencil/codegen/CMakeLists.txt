target_sources(portune_stencil PRIVATE
  accessors.cpp
  code.cpp
  design.cpp
  expression_writer.cpp
  function_writer.cpp
  kernel.cpp
  kernel_space.cpp
  lanes.cpp
  names.cpp
  source_text.cpp
  text.cpp
  unrolling.cpp
  usage.cpp
  vocabulary.cpp
)
