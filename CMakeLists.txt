cmake_minimum_required(VERSION 3.25)
project(minicc VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCH "-fsanitize" is_sanitized "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")

option(MINICC_COMMAND "Build the C front end and the minicc command" ${PROJECT_IS_TOP_LEVEL})
include(cmake/Library.cmake)

# The command and the shared library are made of the same objects. With every symbol hidden, code for
# a library is as direct as code for a program; clang's code for a program already suits both.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-fPIC -fvisibility=hidden -fno-semantic-interposition)
endif()

add_subdirectory(mir)
if(MINICC_COMMAND)
  add_subdirectory(frontend)
endif()
add_subdirectory(passes)
add_subdirectory(target-x86)
add_subdirectory(driver)

if(PROJECT_IS_TOP_LEVEL AND MINICC_COMMAND)
  include(cmake/Install.cmake)
endif()

option(MINICC_TESTS "Build minicc's tests" ${PROJECT_IS_TOP_LEVEL})
if(MINICC_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/prove)
  add_subdirectory(tests/random_mir)
elseif(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tests/prove EXCLUDE_FROM_ALL)
  add_subdirectory(tests/random_mir EXCLUDE_FROM_ALL)
endif()

if(PROJECT_IS_TOP_LEVEL OR MINICC_TESTS)
  add_executable(lisp examples/lisp/main.cpp)
  target_link_libraries(lisp PRIVATE minicc::backend)
  minicc_warnings(lisp)
endif()

option(MINICC_FUZZERS "Build the entry points for libFuzzer; needs clang" OFF)
if(MINICC_FUZZERS)
  add_subdirectory(tests/fuzzers)
endif()
