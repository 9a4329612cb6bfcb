add_library(mock_icd MODULE mock_icd.cpp)
target_include_directories(mock_icd PRIVATE
  "${PROJECT_SOURCE_DIR}" $<TARGET_PROPERTY:OpenCL::OpenCL,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(mock_icd PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
file(GENERATE OUTPUT vendors/mock.icd CONTENT "$<TARGET_FILE:mock_icd>\n")

portune_test(devices SOURCES build_log_test.cpp placement_test.cpp
             LIBRARIES portune_devices portune_test_tuning nlohmann_json::nlohmann_json)
add_dependencies(devices_test mock_icd)
