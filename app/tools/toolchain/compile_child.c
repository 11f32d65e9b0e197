#include "app/tools/toolchain/compile_child.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "app/tools/toolchain/nvrtc.h"
#include "app/tools/toolchain/path_aliases.h"
#include "kernels/portable.h"

#define FIND_NVRTC_FLAG "--child-find-nvrtc"
#define NVRTC_FLAG "--child-nvrtc"
#define NVCC_FLAG "--child-nvcc"
#define SOURCE_FILE "8.source"
#define FIND_LIMIT_S 60

enum { PROGRAM, FLAG, SCRATCH, FIRST_ARGUMENT };

bool mr_compile_child_run(struct mr_process *process, const struct mr_compile_child *child,
                          struct mr_error *error)
{
    *process = (struct mr_process){0};
    const char **arguments =
        mr_allocate(FIRST_ARGUMENT + child->count + 1, sizeof *arguments, error);
    if (!arguments) {
        return false;
    }
    arguments[PROGRAM] = MR_THIS_PROGRAM;
    arguments[FLAG] = child->is_nvrtc ? NVRTC_FLAG : NVCC_FLAG;
    arguments[SCRATCH] = child->scratch;
    memcpy(arguments + FIRST_ARGUMENT, child->arguments, child->count * sizeof *arguments);
    /* nvcc itself ends with the status MR_CANNOT_RUN when it lacks a part. */
    bool ok = mr_scratch_write(child->scratch, SOURCE_FILE, child->source, strlen(child->source),
                               error) &&
              mr_process_try(process, arguments, child->limit_s, error);
    free(arguments);
    return ok;
}

bool mr_compile_child_find_nvrtc(const char *arch, char name[48], char library[PATH_MAX],
                                 char headers[PATH_MAX], struct mr_error *error)
{
    const char *arguments[] = {MR_THIS_PROGRAM, FIND_NVRTC_FLAG, arch, NULL};
    struct mr_process process;
    bool ok = mr_process_run(&process, arguments, FIND_LIMIT_S, error) &&
              ((process.status == 0 && process.out_size > 0) ||
               MR_FAIL(error, "NVRTC was not found: install the CUDA Toolkit, 12 or later, or put "
                              "libnvrtc.so on LD_LIBRARY_PATH"));
    if (ok) {
        const char *path = process.out + strlen(process.out) + 1;
        g_strlcpy(name, process.out, 48);
        g_strlcpy(library, path, PATH_MAX);
        if (!realpath(path + strlen(path) + 1, headers)) {
            headers[0] = '\0';
        }
    }
    mr_process_destroy(&process);
    return ok;
}

static bool compile(bool is_nvrtc, const char *scratch, char **arguments, size_t count)
{
    struct mr_error error;
    size_t size = 0;
    char *source = mr_scratch_read(scratch, SOURCE_FILE, &size, &error);
    bool ok = false;
    if (!source || !mr_path_aliases_activate(scratch, source)) {
        perror("cannot hand the source to the compiler");
    } else if (is_nvrtc) {
        ok = mr_nvrtc_compile(&(struct mr_nvrtc_job){arguments[0], source, MR_ALIAS_OF_SOURCE,
                                                     (const char *const *)arguments + 1, count - 1,
                                                     scratch, MR_PTX_FILE, MR_CUBIN_FILE});
    } else {
        setenv("TMPDIR", MR_ALIAS_OF_SCRATCH, 1); /* one that is stopped leaves its files behind */
        execv(arguments[0], arguments);
        perror(arguments[0]);
    }
    free(source);
    return ok;
}

void mr_compile_child_run_if_called(int argc, char **argv)
{
    const char *flag = argc > FLAG ? argv[FLAG] : "";
    bool is_nvrtc = strcmp(flag, NVRTC_FLAG) == 0;
    if (argc > FLAG + 1 && strcmp(flag, FIND_NVRTC_FLAG) == 0) {
        _exit(!mr_nvrtc_introduce(mr_gpu_arch_from_name(argv[FLAG + 1])));
    }
    if (argc > FIRST_ARGUMENT && (is_nvrtc || strcmp(flag, NVCC_FLAG) == 0)) {
        _exit(!compile(is_nvrtc, argv[SCRATCH], argv + FIRST_ARGUMENT,
                       (size_t)(argc - FIRST_ARGUMENT)));
    }
}
