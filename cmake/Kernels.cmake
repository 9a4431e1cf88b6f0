# Embeds the kernels as text for OpenCL, and builds the same source as C for the host.
# A program is the prelude, one model's files and the search, in that order.
set(prelude layout.h portable.h model.h)
set(search hooks.cl sweep/slots.cl sweep/search.cl sweep/trail.cl sweep/frontier.cl sweep/trim.cl
           sweep/events.cl sweep/moves.cl sweep/sweep.cl sweep/launches.cl replay.cl)
set(columns columns/layout.h columns/cursor.cl columns/rows.cl columns/nil_reads.cl columns/scan.cl
            columns/bitmap.cl columns/list.cl)
# In the order of Kernel in device/kernels.h.
set(column_kernels "scan_columns, check_by_bitmap, check_by_list")
set(search_kernels "NULL, NULL, NULL, sweep_lane, sweep_group, sweep_wide, sweep_promote, sweep_advance, replay")
set(generated ${PROJECT_BINARY_DIR}/kernels)
set(kernel_sources)
set(embedded "#include \"device/kernels.h\"\n")

# Appends to `embedded` a string called NAME: the text PREFIX, then the files.
function(embed storage name prefix)
  set(text "${prefix}")
  foreach(file IN LISTS ARGN)
    file(READ ${PROJECT_SOURCE_DIR}/kernels/${file} source)
    string(APPEND text "#line 1 \"kernels/${file}\"\n${source}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernels/${file})
  endforeach()
  string(HEX "${text}" hex)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  set(embedded "${embedded}${storage} char ${name}[] = {${bytes}0};\n" PARENT_SCOPE)
endfunction()

# Writes a translation unit whose kernels are exported as NAME.
function(build_for_host name prefix kernels)
  set(text "${prefix}")
  foreach(file IN LISTS prelude ARGN)
    string(APPEND text "#include \"${file}\"\n")
  endforeach()
  string(APPEND text "#include \"device/kernels.h\"\nconst HostKernels ${name} = {{${kernels}}};\n")
  file(CONFIGURE OUTPUT ${generated}/${name}.c CONTENT "${text}" @ONLY)
  set(kernel_sources ${kernel_sources} ${generated}/${name}.c PARENT_SCOPE)
  set(embedded "${embedded}extern const HostKernels ${name};\n" PARENT_SCOPE)
endfunction()

# kernel_set(NAME [DEFINE MACRO] FILE...) defines kernels_NAME of device/kernels.h.
function(kernel_set name)
  cmake_parse_arguments(PARSE_ARGV 1 set "" DEFINE "")
  list(TRANSFORM set_UNPARSED_ARGUMENTS PREPEND models/ OUTPUT_VARIABLE files)
  list(PREPEND files models/operands.h)
  if(set_DEFINE)
    set(prefix "#define ${set_DEFINE}\n")
  endif()
  embed("static const" text_${name} "${prefix}" ${files})
  foreach(words 1 4)
    build_for_host(host_${name}_${words} "${prefix}#define SLOT_WORDS ${words}\n"
                   "${search_kernels}" ${files} ${search})
  endforeach()
  string(APPEND embedded
         "const KernelSet kernels_${name} = {text_${name}, search_source, {&host_${name}_1, &host_${name}_4}};\n")
  set(embedded "${embedded}" PARENT_SCOPE)
  set(kernel_sources ${kernel_sources} PARENT_SCOPE)
endfunction()

embed(const prelude_source "" ${prelude})
embed(const search_source "" ${search})
embed(const user_source "" models/user.cl)

embed("static const" text_columns "" ${columns})
build_for_host(host_columns "#define BITMAP_CELLS BITMAP_CPU_CELLS\n" "${column_kernels}" ${columns})
string(APPEND embedded "const KernelSet kernels_columns = {\"\", text_columns, {&host_columns, NULL}};\n")

kernel_set(register register.cl)
kernel_set(register_unindexed DEFINE UNINDEXED register.cl)
kernel_set(counter counter.cl)
kernel_set(kv kv.cl)
kernel_set(set set.cl)
kernel_set(container items.cl container.cl)
kernel_set(multi_register transaction.cl multi_register.cl)
kernel_set(snapshot_isolation transaction.cl snapshot_isolation.cl)
kernel_set(concurrent_queue items.cl concurrent_queue.cl)
kernel_set(wr wr.cl)
kernel_set(wr_interval wr_interval.cl intervals.cl)
kernel_set(wrr wrr.cl)
kernel_set(wrr_interval wrr_interval.cl intervals.cl)
kernel_set(exchanger exchanger.cl)
kernel_set(exchanger_interval exchanger_interval.cl intervals.cl)
kernel_set(exchanger_set exchanger_set.cl intervals.cl)

file(CONFIGURE OUTPUT ${generated}/embedded.c CONTENT "${embedded}" @ONLY)
add_library(linsweep_kernels OBJECT ${generated}/embedded.c ${kernel_sources})
target_link_libraries(linsweep_kernels PUBLIC linsweep_settings)
target_compile_definitions(linsweep_kernels PRIVATE WITH_LANE WITH_GROUP WITH_WIDE WITH_REPLAY)
# -O3 only makes these slower to build.
target_compile_options(linsweep_kernels PRIVATE -Wno-unknown-pragmas $<$<CONFIG:Release>:-O2 -ftree-vectorize>)
list(APPEND LINSWEEP_OBJECTS $<TARGET_OBJECTS:linsweep_kernels>)
