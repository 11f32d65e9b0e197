#include "app/tools/toolchain/nvrtc.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/tools/toolchain/toolkit.h"
#include "kernels/portable.h"
#include "kernels/shared_library.h"

/* The few calls that are needed, declared here so that a build without CUDA has them too. */
struct nvrtc {
    int (*version)(int *major, int *minor);
    int (*count_arches)(int *count);
    int (*list_arches)(int *arches);
    int (*create)(void **program, const char *text, const char *name, int headers,
                  const char *const *texts, const char *const *names);
    int (*compile)(void *program, int count, const char *const *options);
    struct product {
        int (*size)(void *program, size_t *size);
        int (*get)(void *program, char *data);
    } log, ptx, cubin;
    int major, minor;
    char folder[PATH_MAX]; /* the real one: conda's lib/ holds only a link, far from the headers */
};

static bool load(struct nvrtc *nvrtc, const char *path)
{
    setenv("CUDA_CACHE_DISABLE", "1", 1); /* a cached compile has no log, and takes no time */
    void *library = dlopen(path, RTLD_NOW);
    struct link_map *file = NULL;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&file) != 0 ||
        !realpath(file->l_name, nvrtc->folder)) {
        return false;
    }
    *strrchr(nvrtc->folder, '/') = '\0';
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

/* If none knows the architecture, the first is named, and its compile then says so. */
bool mr_nvrtc_introduce(int arch)
{
    g_autoptr(GPtrArray) paths = mr_toolkit_libraries("libnvrtc", NULL);
    for (size_t i = 0; i < 2 * (size_t)paths->len; i++) {
        struct nvrtc nvrtc;
        const char *path = paths->pdata[i % paths->len];
        if (load(&nvrtc, path) && (i >= paths->len || knows_arch(&nvrtc, arch))) {
            dprintf(STDOUT_FILENO, "NVRTC %d.%d%c%s%c%s/../include", nvrtc.major, nvrtc.minor, 0,
                    path, 0, nvrtc.folder);
            return true;
        }
    }
    return false;
}

/* With no folder, it goes to standard error. */
static bool deliver(void *program, const struct product *product, const char *folder,
                    const char *name)
{
    struct mr_error error;
    size_t size = 0;
    char *data = product->size(program, &size) == 0 ? mr_allocate(size + 1, 1, &error) : NULL;
    bool ok = data && product->get(program, data) == 0 &&
              (folder ? mr_scratch_write(folder, name, data, size, &error)
                      : dprintf(STDERR_FILENO, "%s", data) >= 0);
    free(data);
    return ok;
}

bool mr_nvrtc_compile(const struct mr_nvrtc_job *job)
{
    struct nvrtc nvrtc;
    void *program = NULL;
    if (!load(&nvrtc, job->library) ||
        nvrtc.create(&program, job->text, job->name, 0, NULL, NULL) != 0) {
        return false;
    }
    /* NVRTC opens this library by its bare name, and the folder may be off the library path. */
    g_autofree char *builtins =
        g_strdup_printf("%s/libnvrtc-builtins.so.%d.%d", nvrtc.folder, nvrtc.major, nvrtc.minor);
    dlopen(builtins, RTLD_NOW);
    bool ok = nvrtc.compile(program, (int)job->option_count, job->options) == 0;
    ok &= deliver(program, &nvrtc.log, NULL, NULL);
    return ok && deliver(program, &nvrtc.ptx, job->folder, job->ptx_name) &&
           deliver(program, &nvrtc.cubin, job->folder, job->cubin_name);
}
