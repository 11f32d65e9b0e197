/* Runs the user's program once with the hook loaded into it, and maps what the hook recorded. */
#ifndef MR_APP_TOOLS_TUNE_HOOKED_RUN_H
#define MR_APP_TOOLS_TUNE_HOOKED_RUN_H

#include <glib.h>

#include "app/support/names.h"
#include "app/tools/toolchain/cubin.h"
#include "app/tools/tune/hook/journal.h"
#include "kernels/error.h"
#include "render/support/assets.h"

/* The hook's library; empty in a build without CUDA. */
extern const struct mr_asset mr_asset_hook;

struct mr_hook_request {
    const struct mr_names *command;
    double limit_s;

    /* The launches to save. With none, the run only lists the launches. */
    struct mr_hook_target {
        const struct mr_cubin_kernel *kernel;
        const struct mr_cubin *module; /* whose variables are saved */
        struct mr_launch_shape shape;  /* zeroed for any */
        uint64_t launch;               /* among those of that shape, from 1 */
    } targets[MR_MAX_TARGETS];
    unsigned target_count;
    uint64_t most_bytes; /* of each launch; 0 for as much as fits */
};

/* The files are mapped into memory, and already deleted. Zeroed, the struct is empty. */
struct mr_hooked_run {
    struct mr_records journal, memory[MR_MAX_TARGETS];
    GMappedFile *journal_file, *memory_files[MR_MAX_TARGETS];
    struct mr_error warning; /* about how the program ended; may be empty */
    char output[1024];       /* the end of the program's output, to show after a failure */
};

/* Call this first. It fails if this build has no hook, or if a profiler has its place. */
bool mr_hooked_run_check(struct mr_error *error);

/*
 * Fails if the program crashes, runs past `limit_s` or never starts CUDA, or if the hook fails as a
 * whole. A program that hangs only as it exits gets a warning. Destroy the result either way.
 */
bool mr_hooked_run(struct mr_hooked_run *run, const struct mr_hook_request *request,
                   struct mr_error *error);
void mr_hooked_run_destroy(struct mr_hooked_run *run);

#endif
