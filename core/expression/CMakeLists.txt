target_sources(portune_core PRIVATE
  arithmetic.cpp
  builder.cpp
  datum.cpp
  evaluator.cpp
  expression.cpp
  functions.cpp
  lexer.cpp
  operators.cpp
  parser.cpp
  syntax.cpp
)
