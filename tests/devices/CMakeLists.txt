add_library(mock_icd MODULE mock_icd.cpp)
target_include_directories(mock_icd PRIVATE
  "${PROJECT_SOURCE_DIR}" $<TARGET_PROPERTY:OpenCL::OpenCL,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(mock_icd PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
file(GENERATE OUTPUT vendors/mock.icd CONTENT "$<TARGET_FILE:mock_icd>\n")

add_library(bilingual MODULE bilingual.cpp)
target_link_libraries(bilingual PRIVATE portune::workload)
set_target_properties(bilingual PROPERTIES
                      PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_library(mock_nvml SHARED mock_nvml.cpp)
target_include_directories(mock_nvml PRIVATE "${PROJECT_SOURCE_DIR}")
set_target_properties(mock_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/mock-nvml")

portune_test(devices
  SOURCES
    build_log_test.cpp
    cuda_card_test.cpp
    cuda_compile_test.cpp
    cuda_mock_test.cpp
    cuda_selection_test.cpp
    images_test.cpp
    placement_test.cpp
    probe_test.cpp
    threads_test.cpp
  LIBRARIES portune_orchestrator portune_test_tuning nlohmann_json::nlohmann_json)
add_dependencies(devices_test bilingual mock_icd)

# Apart, since the mock NVML that it links would hide a real one from the others.
portune_test(instruments
  SOURCES
    instruments_test.cpp
    watched_tuning_test.cpp
  LIBRARIES portune_devices portune_test_tuning mock_nvml)
add_dependencies(instruments_test mock_icd)

# These mocks are built on the real headers, which so check the declarations that we load through.
find_path(PORTUNE_CUDA_HEADERS cuda.h PATHS /usr/local/cuda/include)
find_path(PORTUNE_CUPTI_HEADERS cupti_range_profiler.h
          PATHS /usr/local/cuda/include /usr/local/cuda/extras/CUPTI/include)
if(PORTUNE_CUDA_HEADERS)
  add_library(mock_cuda SHARED mock_cuda.cpp)
  target_include_directories(mock_cuda PRIVATE "${PROJECT_SOURCE_DIR}")
  target_include_directories(mock_cuda SYSTEM PRIVATE "${PORTUNE_CUDA_HEADERS}")
  set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/mock-cuda")
  add_dependencies(devices_test mock_cuda)
endif()
if(PORTUNE_CUDA_HEADERS AND PORTUNE_CUPTI_HEADERS)
  add_library(mock_cupti MODULE mock_cupti.cpp)
  target_include_directories(mock_cupti SYSTEM PRIVATE
    "${PORTUNE_CUDA_HEADERS}" "${PORTUNE_CUPTI_HEADERS}")
  set_target_properties(mock_cupti PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  add_dependencies(instruments_test mock_cupti)
endif()
