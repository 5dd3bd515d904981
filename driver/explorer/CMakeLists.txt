# The explorer is a part of the command, not of the back end's library.
# ./dev unpacks dagre into its cache, since installing it would bring over 200 other packages.
set(roots $ENV{XDG_CACHE_HOME}/minicc-dev/dagre/usr $ENV{HOME}/.cache/minicc-dev/dagre/usr /usr)
find_file(MINICC_DAGRE dagre.min.js PATHS ${roots} PATH_SUFFIXES share/nodejs/dagre/dist REQUIRED
          DOC "The dagre graph layout library, from the package node-dagre-layout")
find_file(MINICC_DAGRE_NOTICE copyright PATHS ${roots} PATH_SUFFIXES share/doc/node-dagre-layout
          NO_DEFAULT_PATH REQUIRED DOC "dagre's licence, which every copy of it must carry")
# The file has these two libraries inside it.
foreach(bundled IN ITEMS graphlibrary lodash)
  find_file(MINICC_DAGRE_${bundled} copyright PATHS ${roots}
            PATH_SUFFIXES share/doc/node-${bundled} NO_DEFAULT_PATH)
endforeach()

# The page's files become one string in the binary. main.js starts the others, so it comes last.
file(GLOB scripts CONFIGURE_DEPENDS page/*.js page/views/*.js)
list(REMOVE_ITEM scripts ${CMAKE_CURRENT_SOURCE_DIR}/page/main.js)
list(APPEND scripts page/main.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${scripts} ${MINICC_DAGRE} page/index.html page/style.css)
set(SCRIPT "")
foreach(script IN LISTS scripts)
  file(READ ${script} text)
  string(APPEND SCRIPT "${text}\n")
endforeach()
file(READ ${MINICC_DAGRE} DAGRE)
set(DAGRE_NOTICE "")
foreach(notice IN ITEMS ${MINICC_DAGRE_NOTICE} ${MINICC_DAGRE_graphlibrary} ${MINICC_DAGRE_lodash})
  if(notice)
    file(READ ${notice} text)
    string(APPEND DAGRE_NOTICE "${text}\n")
  endif()
endforeach()
# Debian lists hundreds of further sources, which are not in the file.
string(REGEX REPLACE "\n https://[^\n]*" "" DAGRE_NOTICE "${DAGRE_NOTICE}")
string(REPLACE "\n" "\n// " DAGRE_NOTICE "// ${DAGRE_NOTICE}")
file(READ page/style.css STYLE)
file(READ page/index.html PAGE)
string(CONFIGURE "${PAGE}" PAGE @ONLY)
configure_file(page_template.cpp.in page_template.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(minicc-explorer STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
target_link_libraries(minicc-explorer PUBLIC minicc-driver PRIVATE nlohmann_json::nlohmann_json)
minicc_warnings(minicc-explorer)
