portune_test(stencil_codegen SOURCES compiled.cpp kernel_test.cpp space_test.cpp
             LIBRARIES portune_devices portune_stencil)
