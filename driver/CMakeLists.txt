find_package(Threads REQUIRED)
minicc_library(minicc-driver EXCLUDE "/driver/(api|command|explorer)/"
               USES minicc-mir minicc-passes minicc-target-x86 Threads::Threads)

# The public library. Its users see include/ and none of the other headers.
file(GLOB sources CONFIGURE_DEPENDS api/*.cpp)
add_library(minicc-backend STATIC ${sources})
add_library(minicc::backend ALIAS minicc-backend)
target_include_directories(minicc-backend PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(minicc-backend PUBLIC cxx_std_17)
target_link_libraries(minicc-backend PRIVATE minicc-driver ${CMAKE_DL_LIBS})
minicc_warnings(minicc-backend)
minicc_precompile(minicc-backend)

# The C interface, as libminicc.so. It exports nothing else, so its LLVM meets no other.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/api/c/exports.map)
add_library(minicc-c SHARED api/c/bindings.cpp)
add_library(minicc::c ALIAS minicc-c)
target_include_directories(minicc-c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(minicc-c PRIVATE minicc-backend)
target_link_options(minicc-c PRIVATE LINKER:--version-script=${exports} LINKER:--gc-sections)
set_target_properties(minicc-c PROPERTIES OUTPUT_NAME minicc SOVERSION 0 LINK_DEPENDS ${exports}
                      POSITION_INDEPENDENT_CODE OFF LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
minicc_warnings(minicc-c)

# A project that fetches minicc for its back end needs neither the command nor CLI11.
if(NOT MINICC_COMMAND)
  return()
endif()
find_package(nlohmann_json 3.11 REQUIRED)
add_subdirectory(explorer)
find_package(CLI11 2.1 REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS command/*.cpp)
if(is_sanitized)
  list(FILTER sources EXCLUDE REGEX small_blocks)  # A sanitizer has to see each allocation.
endif()
add_executable(minicc ${sources})
target_link_libraries(minicc PRIVATE minicc-driver minicc-explorer minicc-frontend CLI11::CLI11
                                     nlohmann_json::nlohmann_json)
minicc_warnings(minicc)
minicc_precompile(minicc)
# Some configure scripts take any compiler with "icc" in its name for Intel's.
add_custom_command(TARGET minicc POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink minicc $<TARGET_FILE_DIR:minicc>/mini-cc)
set_source_files_properties(command/flags/queries.cpp PROPERTIES
  COMPILE_DEFINITIONS MINICC_VERSION="${PROJECT_VERSION}")

# Loading shared libraries would take longer than compiling a small file. Sanitizers need them.
if(NOT is_sanitized)
  target_link_options(minicc PRIVATE -static LINKER:--gc-sections)
endif()

# docs/labs/check.py tries a student's pass here: the same objects, with a table that it writes.
set(lab_table ${CMAKE_CURRENT_BINARY_DIR}/lab_table.cpp)
set_source_files_properties(${lab_table} PROPERTIES GENERATED TRUE)
add_executable(minicc-lab EXCLUDE_FROM_ALL ${lab_table} $<TARGET_OBJECTS:minicc>)
foreach(property LINK_LIBRARIES LINK_OPTIONS)
  get_target_property(value minicc ${property})
  if(value)
    set_property(TARGET minicc-lab PROPERTY ${property} ${value})
  endif()
endforeach()
