find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# One GoogleTest executable, unit-<area>, for each folder of unit/. An area that is named after a
# library links that library alone, and so builds sooner.
file(GLOB areas RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit CONFIGURE_DEPENDS unit/*)
foreach(area IN LISTS areas)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/${area}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  set(libraries minicc-mir minicc-frontend minicc-passes minicc-target-x86 minicc-driver
                minicc-backend)
  if(minicc-${area} IN_LIST libraries)
    set(libraries minicc-${area})
  endif()
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_NAME_IF_EXISTS:\\0>")
  add_executable(unit-${area} ${sources})
  target_include_directories(unit-${area} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(unit-${area} PRIVATE ${libraries} GTest::gtest_main)
  minicc_warnings(unit-${area})
  minicc_precompile(unit-${area} <gtest/gtest.h> <random>)
  # Optimizing GoogleTest's macros takes far longer than running them.
  target_compile_options(unit-${area} PRIVATE $<$<CONFIG:Release>:-O0>)
  add_test(NAME tests/unit/${area} COMMAND unit-${area})
endforeach()

# The example that it builds could not link with sanitized libraries.
if(PROJECT_IS_TOP_LEVEL AND NOT is_sanitized)
  add_test(NAME tests/install WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND Python3::Interpreter -m tests.install --build ${PROJECT_BINARY_DIR} install)
endif()

# File tests, programs and pages are found when CTest starts, so a new one needs no new build.
configure_file(runner/discover.cmake.in discover.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/discover.cmake)
