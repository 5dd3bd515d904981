cmake_minimum_required(VERSION 3.25)
project(lisp LANGUAGES CXX)

find_package(minicc 0.1 REQUIRED)
add_executable(lisp main.cpp)
target_link_libraries(lisp PRIVATE minicc::backend)
