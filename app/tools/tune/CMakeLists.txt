# The library that `tune` loads into a user's program. It is embedded in mandelroll
# (see hooked_run.c), and is built without sanitizers, since the user's program lacks their runtime.
file(GLOB sources CONFIGURE_DEPENDS hook/*.c)
add_library(mr_hook MODULE ${sources})
set_target_properties(mr_hook PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(mr_hook PRIVATE "${PROJECT_SOURCE_DIR}")
target_include_directories(mr_hook SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(mr_hook PRIVATE _GNU_SOURCE)
list(FILTER c_options EXCLUDE REGEX sanitize)
target_compile_options(mr_hook PRIVATE ${c_options})
target_link_options(mr_hook PRIVATE -s -Wl,-z,nodelete,-z,defs)
target_link_libraries(mr_hook PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

set(library "${CMAKE_CURRENT_BINARY_DIR}/libmr_hook.so")
set_target_properties(mr_hook PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")
# hook_image.c contains the library's hash, so that ccache recompiles it when the library changes.
add_custom_command(OUTPUT hook_image.c DEPENDS mr_hook embed_hook.cmake VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-Dpath=${library}" "-Dtemplate=${PROJECT_SOURCE_DIR}/assets/embed.c.in"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/embed_hook.cmake")
add_library(mr_hook_image STATIC hook_image.c)
target_link_libraries(mr_hook_image PRIVATE mr_options)
