add_subdirectory(rodinia)
