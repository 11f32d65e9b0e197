/*
 * The hook as the dynamic linker's auditor, which LD_AUDIT names in every process of the run. The
 * linker shows it each library, and each symbol that is bound or looked up with dlsym.
 *
 * This copy of the hook has a C library of its own, in which threads lack the tables of ctype.h. So
 * it must not print floating-point numbers.
 */
#include <link.h>

#include "app/tools/tune/hook/compile_watch.h"
#include "app/tools/tune/hook/relocations.h"
#include "app/tools/tune/hook/wrappers.h"

#define EXPORTED __attribute__((visibility("default")))

/* The cookie of a library with functions to watch. Any other has its link_map's address. */
#define WATCHED 1

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter):
 * link.h declares these. */
EXPORTED unsigned la_version(unsigned version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

EXPORTED unsigned la_objopen(struct link_map *library, Lmid_t space, uintptr_t *cookie)
{
    const char *name = basename(library->l_name);
    (void)space;
    if (strstr(name, "libcuda.so") == name || strstr(name, "libnvrtc") == name) {
        *cookie = WATCHED;
        return LA_FLG_BINDTO;
    }
    mr_compile_watch_note_library(library->l_name);
    mr_relocations_expose(library);
    return LA_FLG_BINDFROM;
}

EXPORTED uintptr_t la_symbind64(Elf64_Sym *symbol, unsigned index, uintptr_t *user,
                                uintptr_t *owner, unsigned *flags, const char *name)
{
    union {
        uintptr_t number;
        void *address;
    } function = {symbol->st_value};
    (void)index, (void)user;
    *flags |= LA_SYMB_NOPLTENTER | LA_SYMB_NOPLTEXIT;
    return *owner == WATCHED ? (uintptr_t)mr_wrappers_wrap(name, function.address, false)
                             : function.number;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter) */

__attribute__((constructor)) static void on_start(int count, char **arguments)
{
    if (count > 0 && strcmp(basename(arguments[0]), "nvcc") == 0) {
        mr_compile_watch_note_nvcc(arguments);
    }
}
