# The long suites need these programs even where the tests are not built.
add_library(minicc-random-mir STATIC calls.cpp control_flow.cpp expressions.cpp generator.cpp
                                     idioms.cpp patterns.cpp vectors.cpp)
target_compile_definitions(minicc-random-mir
                           PRIVATE INTEGER_RULES="${PROJECT_SOURCE_DIR}/passes/fold/integer.rules")
target_include_directories(minicc-random-mir PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(minicc-random-mir PUBLIC minicc-target-x86)
minicc_warnings(minicc-random-mir)

add_executable(random-mir main.cpp)
target_link_libraries(random-mir PRIVATE minicc-random-mir)
minicc_warnings(random-mir)

add_executable(compile-unchecked unchecked.cpp)
target_link_libraries(compile-unchecked PRIVATE minicc-driver)
minicc_warnings(compile-unchecked)
