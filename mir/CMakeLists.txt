minicc_library(minicc-mir)

# -mtune=textbook is a machine's description like any other, and becomes a string in the library.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS machine/textbook.machine)
file(READ machine/textbook.machine TEXTBOOK)
configure_file(machine/textbook.cpp.in textbook.cpp @ONLY)
target_sources(minicc-mir PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/textbook.cpp)
