cmake_minimum_required(VERSION 3.25)
project(probe C)
message(STATUS "architecture ${CMAKE_LIBRARY_ARCHITECTURE}, pointers of ${CMAKE_SIZEOF_VOID_P}, "
               "headers in ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES}")

add_library(answer SHARED answer.c)
add_executable(main main.c)
target_compile_features(main PRIVATE c_std_11)
target_link_libraries(main PRIVATE answer)
