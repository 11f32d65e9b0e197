#include "app/tools/toolchain/toolkit.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernels/portable.h"
#include "kernels/shared_library.h"

#define USUAL_FOLDERS "{/usr/local/cuda,/opt/cuda,/usr/local/cuda-*}"

static const int major_versions[] = {13, 12};

struct search {
    const char *name;
    size_t skip;
    char path[PATH_MAX];
};

static bool is_in(struct search *search, const char *folder, size_t length, const char *below)
{
    int size =
        snprintf(search->path, PATH_MAX, "%.*s%s/%s", (int)length, folder, below, search->name);
    return length > 0 && size < PATH_MAX && access(search->path, X_OK) == 0 && search->skip-- == 0;
}

static bool is_anywhere(struct search *search)
{
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        size_t length = strcspn(folder, ":");
        if (is_in(search, folder, length, "")) {
            return true;
        }
        folder += length + (folder[length] == ':');
    }
    char self[PATH_MAX] = "";
    const char *slash =
        readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
    if (slash && is_in(search, self, (size_t)(slash - self), "")) {
        return true;
    }
    const char *named = getenv("CUDA_HOME") ? getenv("CUDA_HOME") : getenv("CUDA_PATH");
    if (named) {
        return is_in(search, named, strlen(named), "/bin");
    }
    glob_t usual = {0};
    bool found = false;
    glob(USUAL_FOLDERS, GLOB_BRACE, NULL, &usual);
    for (size_t i = 0; !found && i < usual.gl_pathc; i++) {
        found = is_in(search, usual.gl_pathv[i], strlen(usual.gl_pathv[i]), "/bin");
    }
    globfree(&usual);
    return found;
}

bool mr_toolkit_find(const char *name, size_t skip, char path[PATH_MAX])
{
    struct search search = {name, skip, ""};
    return is_anywhere(&search) && memcpy(path, search.path, PATH_MAX);
}

/* This question does not start CUDA, so the process can still fork children that use it. */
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
    char real[PATH_MAX];
    if (!nvcc || !realpath(nvcc, real)) {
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
    char nvcc[PATH_MAX];
    add_libraries_beside(found, chosen_nvcc, name, suiting);
    for (size_t skip = 0; mr_toolkit_find("nvcc", skip, nvcc); skip++) {
        add_libraries_beside(found, nvcc, name, suiting);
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
