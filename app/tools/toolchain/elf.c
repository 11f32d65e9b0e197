#include "app/tools/toolchain/elf.h"

#include <elf.h>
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

struct table {
    struct mr_bytes image, names;
    uint64_t offset, count;
};

/* False past the last section, and past the end of the image. */
static bool read_header(const struct table *table, uint64_t index, Elf64_Shdr *section)
{
    return index < table->count && copy_out(table->image, table->offset + index * sizeof *section,
                                            section, sizeof *section);
}

/* Numbers too large for the ELF header's 16 bits are in the header of section 0. */
static struct table read_table(struct mr_bytes image)
{
    struct table table = {image, .count = 1};
    Elf64_Ehdr header;
    Elf64_Shdr first = {0};
    Elf64_Shdr names;
    if (!copy_out(image, 0, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_shoff == 0) {
        return (struct table){0};
    }
    table.offset = header.e_shoff;
    read_header(&table, 0, &first);
    table.count = header.e_shnum ? header.e_shnum : MAX(first.sh_size, 1);
    if (read_header(&table, header.e_shstrndx == SHN_XINDEX ? first.sh_link : header.e_shstrndx,
                    &names)) {
        table.names = mr_bytes_part(image, names.sh_offset, names.sh_size);
    }
    return table;
}

static struct mr_bytes contents(struct mr_bytes image, const Elf64_Shdr *section)
{
    return section->sh_type == SHT_NOBITS
               ? (struct mr_bytes){NULL, section->sh_size}
               : mr_bytes_part(image, section->sh_offset, section->sh_size);
}

struct mr_bytes mr_elf_section(struct mr_bytes image, const char *prefix, const char *name)
{
    struct table table = read_table(image);
    Elf64_Shdr section;
    for (size_t i = 0; read_header(&table, i, &section); i++) {
        const char *found = mr_bytes_string(table.names, section.sh_name);
        if (g_str_has_prefix(found, prefix) && strcmp(found + strlen(prefix), name) == 0) {
            return contents(image, &section);
        }
    }
    return (struct mr_bytes){0};
}

GHashTable *mr_elf_sections(struct mr_bytes image)
{
    GHashTable *sections = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    struct table table = read_table(image);
    Elf64_Shdr section;
    for (size_t i = 0; read_header(&table, i, &section); i++) {
        struct mr_bytes bytes = contents(image, &section);
        g_hash_table_insert(sections, (char *)mr_bytes_string(table.names, section.sh_name),
                            g_memdup2(&bytes, sizeof bytes));
    }
    return sections;
}

bool mr_elf_is_cut_short(struct mr_bytes image)
{
    Elf64_Ehdr header;
    Elf64_Shdr last;
    struct table table = read_table(image);
    return !copy_out(image, 0, &header, sizeof header) ||
           (header.e_ident[EI_CLASS] == ELFCLASS64 &&
            ((table.count > 0 && !read_header(&table, table.count - 1, &last)) ||
             !mr_bytes_part(image, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr)).data));
}
