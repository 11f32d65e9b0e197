/* Finds the CUDA Toolkit's programs and libraries. A machine often has several toolkits. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_TOOLKIT_H
#define MR_APP_TOOLS_TOOLCHAIN_TOOLKIT_H

#include <glib.h>
#include <stdbool.h>

/*
 * The NULL-terminated paths of every program of that name, in this order: on PATH; beside this
 * program; in CUDA_HOME or CUDA_PATH, or else in the usual folders. Free them with g_strfreev.
 */
char **mr_toolkit_programs(const char *name);

bool mr_toolkit_has(const char *program);

/* False if NVIDIA's driver is too old for code and libraries of this major version of CUDA. */
bool mr_toolkit_suits_driver(int major);

/*
 * The names to give dlopen for a library such as "libcupti", best first: from the toolkit of
 * `chosen_nvcc`, which may be NULL; from each toolkit in the order above; from the library path.
 * Those that are too new for the driver come after all others. The caller unrefs the array.
 */
GPtrArray *mr_toolkit_libraries(const char *name, const char *chosen_nvcc);

#endif
