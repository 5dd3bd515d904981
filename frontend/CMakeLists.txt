minicc_library(minicc-frontend USES minicc-mir)
set_source_files_properties(preprocess/macros/predefined.cpp PROPERTIES
  COMPILE_DEFINITIONS MINICC_VERSION="${PROJECT_VERSION}")

# minicc's own C headers are part of the binary, so that it needs no files of its own.
file(GLOB headers CONFIGURE_DEPENDS include/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(EMBEDDED_HEADERS "")
foreach(header IN LISTS headers)
  get_filename_component(name ${header} NAME)
  file(READ ${header} text)
  string(APPEND EMBEDDED_HEADERS "  if (name == \"${name}\") return R\"header(${text})header\";\n")
endforeach()
configure_file(preprocess/embedded_headers.cpp.in embedded_headers.cpp @ONLY)
target_sources(minicc-frontend PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp)
