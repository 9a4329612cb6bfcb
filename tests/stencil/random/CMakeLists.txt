portune_test(random_stencils
             SOURCES code_maker.cpp random_stencil.cpp random_test.cpp scalar.cpp statements.cpp
                     term_maker.cpp terms.cpp
             LIBRARIES portune_stencil portune_test_split)
add_dependencies(random_stencils_test portune)
