find_package(benchmark REQUIRED)
portune_link_quickly()

# One folder below the top, where the executor is found as it is from bin/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(store_benchmark scale/store_benchmark.cpp)
target_link_libraries(store_benchmark PRIVATE
  portune_analysis portune_store benchmark::benchmark_main)

add_executable(space_benchmark spaces/space_benchmark.cpp)
target_link_libraries(space_benchmark PRIVATE portune_core benchmark::benchmark)

add_executable(compile_rate tuning/compile_rate.cpp)
target_link_libraries(compile_rate PRIVATE portune_worker)
add_dependencies(compile_rate portune-executor)

add_executable(root_throughput scale/root_throughput.cpp)
target_link_libraries(root_throughput PRIVATE portune_orchestrator)

add_executable(scheduler_simulation scale/scheduler_simulation.cpp)
target_link_libraries(scheduler_simulation PRIVATE portune_orchestrator)

add_executable(fit_learner models/fit_learner.cpp)
target_link_libraries(fit_learner PRIVATE portune_analysis)

add_executable(published_methods search/published_methods.cpp)
target_link_libraries(published_methods PRIVATE portune_analysis portune_orchestrator)

add_executable(proposal_cost search/proposal_cost.cpp)
target_link_libraries(proposal_cost PRIVATE portune_orchestrator)

add_executable(energy_repeatability instruments/energy_repeatability.cpp)
target_link_libraries(energy_repeatability PRIVATE portune_worker)
add_dependencies(energy_repeatability portune-executor)

add_executable(simulation_sampling instruments/simulation_sampling.cpp)
target_link_libraries(simulation_sampling PRIVATE portune_worker)
add_dependencies(simulation_sampling portune)

add_executable(cost_model_fidelity models/cost_model_fidelity.cpp)
target_link_libraries(cost_model_fidelity PRIVATE portune_analysis portune_store)

add_executable(prediction_errors models/prediction_errors.cpp)
target_link_libraries(prediction_errors PRIVATE portune_analysis portune_store)

add_executable(two_stage_prediction models/two_stage_prediction.cpp)
target_link_libraries(two_stage_prediction PRIVATE portune_analysis portune_store)

add_executable(balance_simulation split/balance_simulation.cpp)
target_link_libraries(balance_simulation PRIVATE portune_analysis)

add_executable(split_exchange split/oracle.cpp split/split_exchange.cpp)
target_link_libraries(split_exchange PRIVATE portune_orchestrator)
add_dependencies(split_exchange portune-executor)

add_executable(split_quality
  split/case.cpp split/nodes.cpp split/oracle.cpp split/shares.cpp split/split_quality.cpp)
target_link_libraries(split_quality PRIVATE portune_orchestrator)
add_dependencies(split_quality portune-executor)

add_executable(gemm_vs_cublas gemm/cublas.cpp gemm/product.cpp gemm/vs_cublas.cpp)
target_link_libraries(gemm_vs_cublas PRIVATE portune_analysis portune_store portune_worker)
add_dependencies(gemm_vs_cublas gemm)

add_executable(shape_pick_time shapes/pick_time.cpp)
target_link_libraries(shape_pick_time PRIVATE portune_analysis portune_store)

add_executable(lookup_fallback lookup/lookup_fallback.cpp)
target_link_libraries(lookup_fallback PRIVATE portune_analysis portune_store)

add_executable(lookup_sizes lookup/lookup_sizes.cpp)
target_link_libraries(lookup_sizes PRIVATE portune_analysis portune_store)

add_executable(lookup_speed lookup/lookup_speed.cpp)
target_link_libraries(lookup_speed PRIVATE portune_store portune::runtime)
