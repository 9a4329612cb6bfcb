portune_test(balance
  SOURCES analysis/balance/rebalancer_test.cpp analysis/balance/solver_test.cpp
          runtime/runtime_test.cpp
  LIBRARIES portune_analysis portune_store portune::runtime)
add_dependencies(balance_test portune ripple)
