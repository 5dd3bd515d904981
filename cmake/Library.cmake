option(MINICC_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})

function(minicc_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${MINICC_WERROR}>:-Werror>)
  # At -O3, g++ 12 sees impossible lengths in the copies that it inlines from std::string.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-array-bounds -Wno-stringop-overflow)
  endif()
endfunction()

# minicc_precompile(<target> [<more headers>...])
#
# Precompiled standard headers take about a third off a clean build. A compiler cache saves more,
# and they would defeat it.
function(minicc_precompile target)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <functional> <memory> <optional>
                              <span> <string> <string_view> <unordered_map> <vector> ${ARGN})
    target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)
  endif()
endfunction()

# minicc_library(<name> [EXCLUDE <regex>] [USES <library>...])
#
# Makes a library of every .cpp file below the current folder. Headers are included by their path
# from the top of the tree, but each library's include path holds a link to its own folder alone,
# so including a header of a library that is not in USES fails to build.
function(minicc_library name)
  cmake_parse_arguments(ARG "" "EXCLUDE" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${ARG_EXCLUDE}")
  endif()
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(view ${CMAKE_CURRENT_BINARY_DIR}/view)
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${folder} SYMBOLIC)

  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${view}>)
  target_link_libraries(${name} PUBLIC ${ARG_USES})
  minicc_warnings(${name})
  minicc_precompile(${name})
endfunction()
