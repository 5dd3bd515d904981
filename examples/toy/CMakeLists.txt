cmake_minimum_required(VERSION 3.25)
project(toy LANGUAGES CXX)

set(MINICC_GIT "" CACHE STRING "A git URL to build minicc from, instead of using an installed one")
if(MINICC_GIT)
  include(FetchContent)
  FetchContent_Declare(minicc GIT_REPOSITORY ${MINICC_GIT} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(minicc)
else()
  find_package(minicc 0.1 REQUIRED)
endif()

add_executable(toy toy.cpp)
target_link_libraries(toy PRIVATE minicc::backend)
