/* ptxas writes DWARF 2, whose header lists folders and then files. nvdisasm reads the rest. */
#include "app/tools/toolchain/line_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/support/text.h"
#include "app/tools/toolchain/ptx.h"

enum { UNIT_VERSION = 4, UNIT_OPCODES = 14 };

static uint64_t take_number(struct mr_bytes section, size_t *at)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint64_t byte = mr_bytes_number(section, (*at)++, 1);
        number |= shift < 64 ? (byte & 0x7f) << shift : 0;
        if (byte < 0x80) {
            return number;
        }
    }
}

static const char *take_string(struct mr_bytes section, size_t *at)
{
    const char *text = mr_bytes_string(section, *at);
    *at += strlen(text) + 1;
    return text;
}

/* ptxas keeps C's escapes, and takes the last backslash for the end of the folder. */
static void decode(struct mr_line_table_file *file)
{
    char *slash = strrchr(file->listed, '/');
    mr_ptx_unescape(file->listed, file->path);
    if (slash && access(file->path, F_OK) != 0 && strspn(slash + 1, "01234567") >= 3) {
        *slash = '\\';
        mr_ptx_unescape(file->listed, file->path);
        *slash = '/';
    }
}

bool mr_line_table_next(struct mr_line_table *table, struct mr_line_table_file *file)
{
    struct mr_bytes section = mr_elf_section(table->cubin, ".debug_line", "");
    while (table->next_file == 0 || !*mr_bytes_string(section, table->next_file)) {
        size_t unit = table->next_unit;
        if (mr_bytes_number(section, unit + UNIT_VERSION, 2) != 2) {
            return false;
        }
        table->next_unit += 4 + mr_bytes_number(section, unit, 4);
        table->folders = unit + UNIT_OPCODES + mr_bytes_number(section, unit + UNIT_OPCODES, 1);
        for (table->next_file = table->folders; *take_string(section, &table->next_file);) {
        }
    }
    const char *name = take_string(section, &table->next_file);
    const char *folder = "";
    size_t at = table->folders;
    for (uint64_t left = take_number(section, &table->next_file); left > 0; left--) {
        folder = take_string(section, &at);
        left = *folder ? left : 1;
    }
    take_number(section, &table->next_file); /* its time, which a fresh checkout changes too */
    file->bytes = take_number(section, &table->next_file);
    snprintf(file->listed, sizeof file->listed, "%s%s%s", folder, *folder ? "/" : "", name);
    decode(file);
    return true;
}

bool mr_line_table_is_stale(const struct mr_line_table_file *file)
{
    struct stat status;
    return file->bytes > 0 && stat(file->path, &status) == 0 &&
           (uint64_t)status.st_size != file->bytes;
}

/* A file whose kernels all lie in headers is not listed, but may be found above one of those. */
static char *find_above(char *header, const char *name)
{
    char *found = NULL;
    for (char *slash = strrchr(header, '/'); !found && slash; slash = strrchr(header, '/')) {
        *slash = '\0';
        char *path = mr_text_format("%s/%s", header, name);
        found = path ? realpath(path, NULL) : NULL;
        free(path);
    }
    return found;
}

char *mr_line_table_find_unit(struct mr_bytes cubin, struct mr_bytes unit)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(unit.size % PATH_MAX), unit.data ? unit.data : "");
    char *found = *name == '/' ? realpath(name, NULL) : NULL;
    struct mr_line_table_file file;
    for (struct mr_line_table table = {.cubin = cubin};
         !found && mr_line_table_next(&table, &file);) {
        const char *dot = strrchr(file.path, '.');
        if (*name ? mr_text_path_ends(file.path, name) : dot && strcmp(dot, ".cu") == 0) {
            found = realpath(file.path, NULL);
        }
    }
    for (struct mr_line_table table = {.cubin = cubin};
         !found && *name && mr_line_table_next(&table, &file);) {
        found = find_above(file.path, name);
    }
    return found;
}
