file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main.c$")
add_library(mr_app STATIC ${sources})
target_link_libraries(mr_app PUBLIC mr_gl)
set_source_files_properties(measure/race.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

add_executable(mandelroll main.c)
target_link_libraries(mandelroll PRIVATE mr_app)
install(TARGETS mandelroll)
