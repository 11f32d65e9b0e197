#include "app/tools/tune/hook/relocations.h"

#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "app/tools/tune/hook/wrappers.h"

#ifdef __aarch64__
enum { WITHOUT_PLT = R_AARCH64_GLOB_DAT, WITH_PLT = R_AARCH64_JUMP_SLOT };
#else
enum { WITHOUT_PLT = R_X86_64_GLOB_DAT, WITH_PLT = R_X86_64_JUMP_SLOT };
#endif

static uint64_t dynamic_value(const struct link_map *library, int64_t tag)
{
    for (const Elf64_Dyn *entry = library->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

/* The linker has made a table's address absolute, unless the dynamic section is read-only. */
static const void *table(const struct link_map *library, int64_t tag)
{
    uint64_t value = dynamic_value(library, tag);
    return (union {
               uint64_t number;
               const void *address;
           }){value < library->l_addr ? value + library->l_addr : value}
        .address;
}

/* The table is mapped read-only, which /proc/self/mem overrides. */
static bool overwrite(const uint64_t *place, uint64_t value)
{
    int memory = open("/proc/self/mem", O_WRONLY | O_CLOEXEC);
    bool ok = pwrite(memory, &value, sizeof value, (off_t)(uintptr_t)place) == sizeof value;
    close(memory);
    return ok;
}

void mr_relocations_expose(const struct link_map *library)
{
    const Elf64_Rela *relocations = table(library, DT_RELA);
    const Elf64_Sym *symbols = table(library, DT_SYMTAB);
    const char *names = table(library, DT_STRTAB);
    size_t count = dynamic_value(library, DT_RELASZ) / sizeof *relocations;
    bool ok = true;
    for (size_t i = dynamic_value(library, DT_RELACOUNT); ok && i < count; i++) {
        uint64_t info = relocations[i].r_info;
        if (ELF64_R_TYPE(info) == WITHOUT_PLT &&
            mr_wrappers_watch(names + symbols[ELF64_R_SYM(info)].st_name)) {
            ok = overwrite(&relocations[i].r_info, ELF64_R_INFO(ELF64_R_SYM(info), WITH_PLT));
        }
    }
}
