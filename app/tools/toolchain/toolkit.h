/* Finds the CUDA Toolkit's programs and libraries. A machine often has several toolkits. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_TOOLKIT_H
#define MR_APP_TOOLS_TOOLCHAIN_TOOLKIT_H

#include <glib.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/*
 * The program of that name that comes after `skip` others, in this order: on PATH; beside this
 * program; in CUDA_HOME or CUDA_PATH, or else in the usual folders. False if there are no more.
 */
bool mr_toolkit_find(const char *name, size_t skip, char path[PATH_MAX]);

/* False if NVIDIA's driver is too old for code and libraries of this major version of CUDA. */
bool mr_toolkit_suits_driver(int major);

/*
 * The names to give dlopen for a library such as "libcupti", best first: from the toolkit of
 * `chosen_nvcc`, which may be NULL; from each toolkit in the order above; from the library path.
 * Those that are too new for the driver come after all others. The caller unrefs the array.
 */
GPtrArray *mr_toolkit_libraries(const char *name, const char *chosen_nvcc);

#endif
