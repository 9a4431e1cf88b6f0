# Embeds the kernels as text for OpenCL, and builds the same source as C for the host.
#
# A program is the prelude, one model and the search, in that order. Each file kernels/models/FOLDER/NAME.cl is
# such a model, and becomes `const KernelSet kernels_NAME` of device/kernels.h. If NAME ends in _on_host, it has no
# text for OpenCL.

include(cmake/Embed.cmake)

# In the order of Kernel in device/kernels.h.
set(column_kernels "scan_columns, check_by_bitmap, check_by_list")
set(search_kernels "NULL, NULL, NULL, sweep_lane, sweep_group, sweep_wide, sweep_promote, sweep_advance, replay")
set(kernels ${PROJECT_SOURCE_DIR}/kernels)
set(generated ${PROJECT_BINARY_DIR}/kernels)
set(kernel_sources)
set(embedded "#include \"device/kernels.h\"\n")

# Sets `expanded` to a file's text, with each #include "..." replaced by the text that it names.
function(expand_includes file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/${file})
  file(READ ${kernels}/${file} rest)
  set(text "#line 1 \"kernels/${file}\"\n")
  set(line 1)
  while(rest MATCHES "\n#include \"([^\"]+)\"\n")
    cmake_path(REPLACE_FILENAME file ${CMAKE_MATCH_1} OUTPUT_VARIABLE included)
    cmake_path(NORMAL_PATH included)
    string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" length)
    string(SUBSTRING "${rest}" 0 ${start} before)
    math(EXPR end "${start} + ${length} - 1")
    string(SUBSTRING "${rest}" ${end} -1 rest)
    string(REGEX REPLACE "[^\n]" "" newlines "${before}\n")
    string(LENGTH "${newlines}" count)
    math(EXPR line "${line} + ${count}")
    math(EXPR next "${line} + 1")
    expand_includes(${included})
    string(APPEND text "${before}\n${expanded}#line ${next} \"kernels/${file}\"")
  endwhile()
  set(expanded "${text}${rest}" PARENT_SCOPE)
endfunction()

# As embed_text, for a file of kernels/, with those that it includes.
function(embed storage name file)
  expand_includes(${file})
  embed_text("${storage}" ${name} "${expanded}")
  set(embedded "${embedded}" PARENT_SCOPE)
endfunction()

# build_for_host(NAME DEFINITION KERNELS FILE...) writes a translation unit whose kernels are exported as NAME.
function(build_for_host name definition exported)
  set(text "#define ${definition}\n")
  foreach(file prelude.cl ${ARGN} device/kernels.h)
    string(APPEND text "#include \"${file}\"\n")
  endforeach()
  string(APPEND text "const HostKernels ${name} = {{${exported}}};\n")
  file(CONFIGURE OUTPUT ${generated}/${name}.c CONTENT "${text}" @ONLY)
  set(kernel_sources ${kernel_sources} ${generated}/${name}.c PARENT_SCOPE)
  set(embedded "${embedded}extern const HostKernels ${name};\n" PARENT_SCOPE)
endfunction()

# build_steps_for_host(NAME MODEL) writes a translation unit whose model's step is exported as NAME.
function(build_steps_for_host name model)
  set(text "#define HOST_STEPS ${name}\n")
  foreach(file prelude.cl ${model} host_steps.h)
    string(APPEND text "#include \"${file}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${generated}/${name}.c CONTENT "${text}" @ONLY)
  set(kernel_sources ${kernel_sources} ${generated}/${name}.c PARENT_SCOPE)
  set(embedded "${embedded}extern const HostSteps ${name};\n" PARENT_SCOPE)
endfunction()

embed(const prelude_source prelude.cl)
embed(const search_source search.cl)
embed(const before_user_source user/before.cl)
embed(const after_user_source user/after.cl)

# The models of models/, as their users see them.
file(GLOB shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/*.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped})
foreach(file IN LISTS shipped)
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  embed_text(const shipped_${name} "${text}")
endforeach()

embed("static const" text_columns columns.cl)
build_for_host(host_columns "BITMAP_CELLS BITMAP_CPU_CELLS" "${column_kernels}" columns.cl)
string(APPEND embedded "const KernelSet kernels_columns = {\"\", text_columns, {&host_columns, NULL}, NULL};\n")

file(GLOB models RELATIVE ${kernels} CONFIGURE_DEPENDS ${kernels}/models/*/*.cl)
foreach(model IN LISTS models)
  cmake_path(GET model STEM name)
  set(model_text NULL)
  if(NOT name MATCHES "_on_host$")
    set(model_text text_${name})
    embed("static const" ${model_text} ${model})
  endif()
  foreach(words 1 4)
    build_for_host(host_${name}_${words} "SLOT_WORDS ${words}" "${search_kernels}" ${model} search.cl)
  endforeach()
  build_steps_for_host(steps_${name} ${model})
  string(APPEND embedded "const KernelSet kernels_${name} = {${model_text}, search_source, "
                         "{&host_${name}_1, &host_${name}_4}, &steps_${name}};\n")
endforeach()

file(CONFIGURE OUTPUT ${generated}/embedded.c CONTENT "${embedded}" @ONLY)
add_library(linsweep_kernels OBJECT ${generated}/embedded.c ${kernel_sources})
target_link_libraries(linsweep_kernels PUBLIC linsweep_settings)
target_compile_definitions(linsweep_kernels PRIVATE WITH_LANE WITH_GROUP WITH_WIDE WITH_REPLAY)
# -O3 only makes these slower to build.
target_compile_options(linsweep_kernels PRIVATE -Wno-unknown-pragmas $<$<CONFIG:Release>:-O2 -ftree-vectorize>)
list(APPEND LINSWEEP_OBJECTS $<TARGET_OBJECTS:linsweep_kernels>)
