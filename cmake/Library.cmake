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

# minicc_library(<name> [IN_PARTS] [EXCLUDE <regex>] [USES <library>...])
#
# Makes a library of every .cpp file below the current folder. Headers are included by their path
# from the top of the tree, but each library's include path holds a link to its own folder alone,
# so including a header of a library that is not in USES fails to build. IN_PARTS leaves the
# subfolders to minicc_part.
function(minicc_library name)
  cmake_parse_arguments(ARG "IN_PARTS" "EXCLUDE" "USES" ${ARGN})
  if(ARG_IN_PARTS)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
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

# minicc_part(<library> <subfolder> [SEES <subfolder>...])
#
# Compiles a subfolder into a library that is IN_PARTS. Of that library's headers, the part sees its
# own, those at the top, and those of the subfolders in SEES.
function(minicc_part library subfolder)
  cmake_parse_arguments(ARG "" "" "SEES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${subfolder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  file(GLOB shared RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.h)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(view ${CMAKE_CURRENT_BINARY_DIR}/view-${subfolder})
  file(REMOVE_RECURSE ${view})
  file(MAKE_DIRECTORY ${view}/${folder})
  foreach(seen IN LISTS shared subfolder ARG_SEES)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${seen} ${view}/${folder}/${seen} SYMBOLIC)
  endforeach()

  set(part ${library}-${subfolder})
  add_library(${part} OBJECT ${sources})
  target_include_directories(${part} PRIVATE ${view})
  get_target_property(uses ${library} LINK_LIBRARIES)
  target_link_libraries(${part} PRIVATE ${uses})
  minicc_warnings(${part})
  minicc_precompile(${part})
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:${part}>)
endfunction()
