# Embeds the files of pages/timeline as the strings of explain/render/page/assets.h.
#
# A page is one file, so its modules are joined into one, without their imports and exports. Their top-level names
# must therefore differ, and only main.js, which comes last, may use another module as it loads.

include(cmake/Embed.cmake)
set(timeline ${PROJECT_SOURCE_DIR}/pages/timeline)

# Sets `joined` to the text of the files, in order.
function(join_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} more)
    string(APPEND text "${more}")
  endforeach()
  set(joined "${text}" PARENT_SCOPE)
endfunction()

set(embedded "#include \"explain/render/page/assets.h\"\n")

join_files(${timeline}/colours.css ${timeline}/page.css ${timeline}/chart.css ${timeline}/marks.css)
embed_text(const timeline_style "${joined}")

join_files(${timeline}/templates.html)
embed_text(const timeline_templates "${joined}")

file(GLOB modules CONFIGURE_DEPENDS ${timeline}/*.js)
list(REMOVE_ITEM modules ${timeline}/main.js)
join_files(${modules} ${timeline}/main.js)
string(REGEX REPLACE "\nimport [^\n]*" "" joined "${joined}")
string(REPLACE "\nexport " "\n" joined "${joined}")
string(REGEX REPLACE "/\\*\\*[^*]*\\*+([^/*][^*]*\\*+)*/" "" joined "${joined}") # the types, a third of the text
string(REGEX REPLACE "\n[ \n]+" "\n" joined "${joined}")
embed_text(const timeline_script "${joined}")

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/pages/embedded.c CONTENT "${embedded}" @ONLY)
target_sources(linsweep_explain PRIVATE ${PROJECT_BINARY_DIR}/pages/embedded.c)
