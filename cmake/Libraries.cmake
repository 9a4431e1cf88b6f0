# linsweep::linsweep (shared) and linsweep::static. Both export only what include/linsweep.h declares.
include(GNUInstallDirs)

add_library(linsweep_shared SHARED ${LINSWEEP_OBJECTS})
target_link_libraries(linsweep_shared PRIVATE linsweep_settings)
set_target_properties(linsweep_shared PROPERTIES EXPORT_NAME linsweep VERSION ${PROJECT_VERSION}
                                                 SOVERSION ${PROJECT_VERSION_MAJOR})

# An archive ignores visibility, so its objects are first joined into one, whose hidden symbols are made local.
add_custom_command(
  OUTPUT linsweep.o
  COMMAND ${CMAKE_LINKER} -r -o joined.o --whole-archive $<TARGET_FILE:linsweep_internal>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden joined.o linsweep.o
  BYPRODUCTS joined.o
  DEPENDS linsweep_internal
  VERBATIM)
add_library(linsweep_static STATIC ${PROJECT_BINARY_DIR}/linsweep.o)
set_target_properties(linsweep_static PROPERTIES EXPORT_NAME static LINKER_LANGUAGE C)
set(LINSWEEP_DEPENDENCIES OpenCL z csv ${LIBRARIES_LIBRARIES} pthread m)
target_link_libraries(linsweep_static INTERFACE $<BUILD_INTERFACE:$<LINK_ONLY:linsweep_settings>>
                                                "$<INSTALL_INTERFACE:${LINSWEEP_DEPENDENCIES}>")

foreach(library linsweep_shared linsweep_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME linsweep)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
add_library(linsweep::linsweep ALIAS linsweep_shared)
add_library(linsweep::static ALIAS linsweep_static)
