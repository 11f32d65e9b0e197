/* Notes the CUDA source that the program compiles as it runs, with its options. Only in a survey.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_COMPILE_WATCH_H
#define MR_APP_TOOLS_TUNE_HOOK_COMPILE_WATCH_H

#include "app/tools/tune/hook/call.h"

/* NVRTC's functions, which CuPy uses. */
extern const struct mr_watcher mr_compile_watchers[];

/* Call it inside nvcc. It copies the sources, since PyCUDA deletes them afterwards. */
void mr_compile_watch_note_nvcc(char **arguments);

/* Notes a library that Ninja built, such as an extension of PyTorch from an earlier run. */
void mr_compile_watch_note_library(const char *path);

#endif
