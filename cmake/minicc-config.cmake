# find_package(minicc) defines the target minicc::backend.
include(CMakeFindDependencyMacro)
if(NOT CMAKE_C_COMPILER_LOADED)
  enable_language(C)  # LLVM's own package tests for C libraries.
endif()
find_dependency(LLVM 19.1 CONFIG)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/minicc-targets.cmake)
