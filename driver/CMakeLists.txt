find_package(Threads REQUIRED)
minicc_library(minicc-driver EXCLUDE "/driver/command/"
               USES minicc-mir minicc-passes minicc-target-x86 Threads::Threads)

find_package(CLI11 2.1 REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS command/*.cpp)
add_executable(minicc ${sources})
target_link_libraries(minicc PRIVATE minicc-driver minicc-frontend CLI11::CLI11)
minicc_warnings(minicc)
minicc_precompile(minicc)
set_source_files_properties(command/queries.cpp PROPERTIES
  COMPILE_DEFINITIONS MINICC_VERSION="${PROJECT_VERSION}")

# Loading shared libraries would take longer than compiling a small file. Sanitizers need them.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if(NOT "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES "-fsanitize")
  target_link_options(minicc PRIVATE -static LINKER:--gc-sections)
endif()
target_link_options(minicc PRIVATE LINKER:--unresolved-symbols=ignore-all)
