/* The sections of a 64-bit ELF image in memory, checked against its size. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_ELF_H
#define MR_APP_TOOLS_TOOLCHAIN_ELF_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct mr_bytes {
    const char *data; /* NULL if there is no such thing */
    size_t size;
};

/* The section named `prefix` + `name`. A section with no bytes in the file has only a size. */
struct mr_bytes mr_elf_section(struct mr_bytes image, const char *prefix, const char *name);

/* For many look-ups: a table from each section's name to its struct mr_bytes. */
GHashTable *mr_elf_sections(struct mr_bytes image);

/* Whether the image ends before its header does, or before a table that the header points to. */
bool mr_elf_is_cut_short(struct mr_bytes image);

/* A part of the bytes, or none if it would not lie within them. */
struct mr_bytes mr_bytes_part(struct mr_bytes bytes, uint64_t offset, uint64_t size);

/* A little-endian number of up to 8 bytes, or 0 if it would not lie within them. */
uint64_t mr_bytes_number(struct mr_bytes bytes, uint64_t offset, size_t size);

/* A string of a string table, or "". */
const char *mr_bytes_string(struct mr_bytes table, uint64_t offset);

#endif
