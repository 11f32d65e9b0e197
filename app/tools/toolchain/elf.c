#include "app/tools/toolchain/elf.h"

#include <elf.h>
#include <glib.h>
#include <string.h>

struct mr_bytes mr_bytes_part(struct mr_bytes bytes, uint64_t offset, uint64_t size)
{
    bool within = bytes.data && offset <= bytes.size && size <= bytes.size - offset;
    return within ? (struct mr_bytes){bytes.data + offset, size} : (struct mr_bytes){0};
}

static bool copy_out(struct mr_bytes bytes, uint64_t offset, void *to, size_t size)
{
    const char *from = mr_bytes_part(bytes, offset, size).data;
    return from && memcpy(to, from, size);
}

uint64_t mr_bytes_number(struct mr_bytes bytes, uint64_t offset, size_t size)
{
    uint64_t number = 0;
    copy_out(bytes, offset, &number, size);
    return number;
}

const char *mr_bytes_string(struct mr_bytes table, uint64_t offset)
{
    bool within = table.data && offset < table.size;
    return within && memchr(table.data + offset, 0, table.size - offset) ? table.data + offset : "";
}

struct mr_bytes mr_elf_section(struct mr_bytes image, const char *prefix, const char *name)
{
    Elf64_Ehdr header;
    Elf64_Shdr section;
    if (!copy_out(image, 0, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        !copy_out(image, header.e_shoff + header.e_shstrndx * sizeof section, &section,
                  sizeof section)) {
        return (struct mr_bytes){0};
    }
    struct mr_bytes names = mr_bytes_part(image, section.sh_offset, section.sh_size);
    for (size_t i = 0; i < header.e_shnum && copy_out(image, header.e_shoff + i * sizeof section,
                                                      &section, sizeof section);
         i++) {
        const char *found = mr_bytes_string(names, section.sh_name);
        if (g_str_has_prefix(found, prefix) && strcmp(found + strlen(prefix), name) == 0) {
            return section.sh_type == SHT_NOBITS
                       ? (struct mr_bytes){NULL, section.sh_size}
                       : mr_bytes_part(image, section.sh_offset, section.sh_size);
        }
    }
    return (struct mr_bytes){0};
}
