#include "app/tools/toolchain/nvrtc.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "app/tools/toolchain/path_aliases.h"
#include "app/tools/toolchain/toolkit.h"
#include "kernels/shared_library.h"
#include "render/support/file_bytes.h"

#define FIND_LIMIT_S 60

/* The few calls that are needed, declared here so that a build without CUDA has them too. */
struct nvrtc {
    int (*version)(int *major, int *minor);
    int (*count_arches)(int *count);
    int (*list_arches)(int *arches);
    int (*create)(void **program, const char *text, const char *name, int headers,
                  const char *const *texts, const char *const *names);
    int (*compile)(void *program, int count, char **options);
    struct product {
        int (*size)(void *program, size_t *size);
        int (*get)(void *program, char *data);
    } log, ptx, cubin;
    int major, minor;
    const char *folder; /* where the library really is; conda has a link far from the headers */
};

static bool load(struct nvrtc *nvrtc, const char *path)
{
    setenv("CUDA_CACHE_DISABLE", "1", 1); /* a cached compile has no log, and takes no time */
    void *library = dlopen(path, RTLD_NOW);
    struct link_map *file = NULL;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&file) != 0) {
        return false;
    }
    g_autofree char *real = realpath(file->l_name, NULL);
    g_autofree char *folder = g_path_get_dirname(real ? real : file->l_name);
    nvrtc->folder = g_intern_string(folder);
    return mr_library_bind(library, "nvrtcVersion", &nvrtc->version) &&
           nvrtc->version(&nvrtc->major, &nvrtc->minor) == 0 &&
           mr_library_bind(library, "nvrtcGetNumSupportedArchs", &nvrtc->count_arches) &&
           mr_library_bind(library, "nvrtcGetSupportedArchs", &nvrtc->list_arches) &&
           mr_library_bind(library, "nvrtcCreateProgram", &nvrtc->create) &&
           mr_library_bind(library, "nvrtcCompileProgram", &nvrtc->compile) &&
           mr_library_bind(library, "nvrtcGetProgramLogSize", &nvrtc->log.size) &&
           mr_library_bind(library, "nvrtcGetProgramLog", &nvrtc->log.get) &&
           mr_library_bind(library, "nvrtcGetPTXSize", &nvrtc->ptx.size) &&
           mr_library_bind(library, "nvrtcGetPTX", &nvrtc->ptx.get) &&
           mr_library_bind(library, "nvrtcGetCUBINSize", &nvrtc->cubin.size) &&
           mr_library_bind(library, "nvrtcGetCUBIN", &nvrtc->cubin.get);
}

static bool knows_arch(const struct nvrtc *nvrtc, int arch)
{
    int count = 0;
    bool knows = false;
    nvrtc->count_arches(&count);
    g_autofree int *arches = g_new0(int, count);
    nvrtc->list_arches(arches);
    for (int i = 0; i < count; i++) {
        knows |= arches[i] == arch;
    }
    return knows;
}

/*
 * Prints the results of mr_nvrtc_find with zero bytes between them. If no NVRTC knows the
 * architecture, the first that loads is chosen, and its compile then reports the problem.
 */
static int print_best(char **arguments)
{
    int arch = arguments[0] ? mr_gpu_arch_from_name(arguments[0]) : MR_DEFAULT_ARCH;
    g_autoptr(GPtrArray) paths = mr_toolkit_libraries("libnvrtc", NULL);
    if (arguments[0] && arguments[1]) {
        g_ptr_array_insert(paths, 0, g_strdup(arguments[1]));
    }
    for (size_t i = 0; i < 2 * (size_t)paths->len; i++) {
        struct nvrtc nvrtc;
        const char *path = paths->pdata[i % paths->len];
        if (load(&nvrtc, path) && (i >= paths->len || knows_arch(&nvrtc, arch))) {
            dprintf(STDOUT_FILENO, "NVRTC %d.%d%c%s%c%s/../include", nvrtc.major, nvrtc.minor, 0,
                    path, 0, nvrtc.folder);
            return 0;
        }
    }
    return 1;
}

const struct mr_process_role mr_nvrtc_find_role = {"find-nvrtc", print_best};

bool mr_nvrtc_find(const char *arch, const char *first, char name[48], const char **library,
                   const char **headers, struct mr_error *error)
{
    g_auto(mr_process) process = {0};
    struct mr_process_request request = {(const char *[]){arch, first, NULL},
                                         .role = &mr_nvrtc_find_role};
    if (!mr_process_start(&process, &request, error) ||
        !mr_process_finish(&process, FIND_LIMIT_S, NULL, error)) {
        return false;
    }
    if (process.status != 0 || process.out_size == 0) {
        return MR_FAIL(error, "NVRTC was not found: install the CUDA Toolkit, 12 or later, or put "
                              "libnvrtc.so on LD_LIBRARY_PATH");
    }
    const char *path = process.out + strlen(process.out) + 1;
    g_autofree char *folder = realpath(path + strlen(path) + 1, NULL);
    g_strlcpy(name, process.out, 48);
    *library = g_intern_string(path);
    *headers = g_intern_string(folder);
    return true;
}

/* Writes a product of the compile to a scratch file, or to standard error if `name` is NULL. */
static bool deliver(void *program, const struct product *product, const char *name)
{
    struct mr_error error;
    size_t size = 0;
    g_autofree char *data =
        product->size(program, &size) == 0 ? mr_allocate(size + 1, 1, &error) : NULL;
    return data && product->get(program, data) == 0 &&
           (name ? mr_scratch_write(MR_ALIAS_OF_SCRATCH, name, data, size, &error)
                 : dprintf(STDERR_FILENO, "%s", data) >= 0);
}

static int compile(char **arguments)
{
    struct mr_error error;
    struct nvrtc nvrtc;
    void *program = NULL;
    g_autofree char *text =
        arguments[0] ? mr_file_bytes_read(MR_ALIAS_OF_SOURCE, G_MAXINT, NULL, &error) : NULL;
    if (!text || !load(&nvrtc, arguments[0]) ||
        nvrtc.create(&program, text, MR_ALIAS_OF_SOURCE, 0, NULL, NULL) != 0) {
        return 1;
    }
    /* NVRTC opens this library by its bare name, and the folder may be off the library path. */
    g_autofree char *builtins =
        g_strdup_printf("%s/libnvrtc-builtins.so.%d.%d", nvrtc.folder, nvrtc.major, nvrtc.minor);
    dlopen(builtins, RTLD_NOW);
    bool ok = nvrtc.compile(program, (int)g_strv_length(arguments + 1), arguments + 1) == 0;
    ok &= deliver(program, &nvrtc.log, NULL);
    return !(ok && deliver(program, &nvrtc.ptx, MR_PTX_FILE) &&
             deliver(program, &nvrtc.cubin, MR_CUBIN_FILE));
}

const struct mr_process_role mr_nvrtc_compile_role = {"nvrtc", compile};
