#include "app/tools/toolchain/toolkit.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "kernels/portable.h"
#include "kernels/shared_library.h"

#define USUAL_FOLDERS "{/usr/local/cuda,/opt/cuda,/usr/local/cuda-*}"

static const int major_versions[] = {13, 12};

static void add_program(GStrvBuilder *found, const char *folder, const char *below,
                        const char *name)
{
    g_autofree char *path = g_strconcat(folder, below, name, NULL);
    if (*folder && access(path, X_OK) == 0) {
        g_strv_builder_add(found, path);
    }
}

char **mr_toolkit_programs(const char *name)
{
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    const char *path = getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(path ? path : "", ":", 0);
    for (char **folder = folders; *folder; folder++) {
        add_program(found, *folder, "/", name);
    }
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *own_folder = self ? g_path_get_dirname(self) : g_strdup("");
    add_program(found, own_folder, "/", name);
    const char *named = getenv("CUDA_HOME") ? getenv("CUDA_HOME") : getenv("CUDA_PATH");
    if (named) {
        add_program(found, named, "/bin/", name);
    } else {
        glob_t usual = {0};
        glob(USUAL_FOLDERS, GLOB_BRACE, NULL, &usual);
        for (size_t i = 0; i < usual.gl_pathc; i++) {
            add_program(found, usual.gl_pathv[i], "/bin/", name);
        }
        globfree(&usual);
    }
    return g_strv_builder_end(found);
}

bool mr_toolkit_has(const char *program)
{
    g_auto(GStrv) paths = mr_toolkit_programs(program);
    return paths[0] != NULL;
}

/* Asking for the version does not start CUDA, so forked children can still use the card. */
bool mr_toolkit_suits_driver(int major)
{
    int (*ask)(int *version) = NULL;
    int version = 0;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    return !driver || !mr_library_bind(driver, "cuDriverGetVersion", &ask) || ask(&version) != 0 ||
           major <= version / 1000;
}

/* The folders are those of NVIDIA's installers, conda and Debian. */
static void add_libraries_beside(GPtrArray *found, const char *nvcc, const char *name, bool suiting)
{
    static const char *const folders[] = {"extras/CUPTI/lib64", "lib64", "lib",
                                          "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"};
    g_autofree char *real = nvcc ? realpath(nvcc, NULL) : NULL;
    if (!real) {
        return;
    }
    g_autofree char *bin = g_path_get_dirname(real);
    for (size_t v = 0; v < MR_COUNT(major_versions); v++) {
        for (size_t i = 0; i < MR_COUNT(folders); i++) {
            g_autofree char *path =
                g_strdup_printf("%s/../%s/%s.so.%d", bin, folders[i], name, major_versions[v]);
            if (access(path, R_OK) == 0 && mr_toolkit_suits_driver(major_versions[v]) == suiting) {
                g_ptr_array_add(found, g_strdup(path));
            }
        }
    }
}

static void add_libraries(GPtrArray *found, const char *name, const char *chosen_nvcc, bool suiting)
{
    g_auto(GStrv) nvccs = mr_toolkit_programs("nvcc");
    add_libraries_beside(found, chosen_nvcc, name, suiting);
    for (char **nvcc = nvccs; *nvcc; nvcc++) {
        add_libraries_beside(found, *nvcc, name, suiting);
    }
    for (size_t v = 0; v < MR_COUNT(major_versions); v++) {
        if (mr_toolkit_suits_driver(major_versions[v]) == suiting) {
            g_ptr_array_add(found, g_strdup_printf("%s.so.%d", name, major_versions[v]));
        }
    }
}

GPtrArray *mr_toolkit_libraries(const char *name, const char *chosen_nvcc)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    add_libraries(found, name, chosen_nvcc, true);
    add_libraries(found, name, chosen_nvcc, false);
    g_ptr_array_add(found, g_strconcat(name, ".so", NULL));
    return found;
}
