/* ptxas writes DWARF 2. Only the header is read here, which lists folders and then files. */
#include "app/tools/toolchain/line_table.h"

#include <glib.h>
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

/* Undoes C's escapes in a path. ptxas may have turned the last escape's backslash into a slash. */
static const char *decode(char *listed)
{
    const char *path = NULL;
    char *slash = strrchr(listed, '/');
    mr_ptx_unescape(listed, &path);
    if (slash && access(path, F_OK) != 0 && strspn(slash + 1, "01234567") >= 3) {
        *slash = '\\';
        mr_ptx_unescape(listed, &path);
    }
    return path;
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
    take_number(section, &table->next_file); /* skips the time, which a fresh checkout changes */
    file->bytes = take_number(section, &table->next_file);
    g_autofree char *listed = g_strconcat(folder, *folder ? "/" : "", name, NULL);
    file->listed = g_intern_string(listed);
    file->path = decode(listed);
    return true;
}

bool mr_line_table_is_stale(const struct mr_line_table_file *file)
{
    struct stat status;
    return file->bytes > 0 && stat(file->path, &status) == 0 &&
           (uint64_t)status.st_size != file->bytes;
}

/*
 * Looks for `name` in the folders above a header. The table does not list a source file whose
 * kernels are all in headers.
 */
static char *find_above(const char *header, const char *name)
{
    g_autofree char *folder = g_strdup(header);
    char *found = NULL;
    for (char *slash = strrchr(folder, '/'); !found && slash; slash = strrchr(folder, '/')) {
        *slash = '\0';
        g_autofree char *path = g_strconcat(folder, "/", name, NULL);
        found = realpath(path, NULL);
    }
    return found;
}

char *mr_line_table_find_unit(struct mr_bytes cubin, struct mr_bytes unit)
{
    g_autofree char *name = g_strndup(unit.data ? unit.data : "", unit.size);
    char *found = *name == '/' ? realpath(name, NULL) : NULL;
    struct mr_line_table_file file;
    for (struct mr_line_table table = {.cubin = cubin};
         !found && mr_line_table_next(&table, &file);) {
        if (*name ? mr_text_path_ends(file.path, name) : g_str_has_suffix(file.path, ".cu")) {
            found = realpath(file.path, NULL);
        }
    }
    for (struct mr_line_table table = {.cubin = cubin};
         !found && *name && mr_line_table_next(&table, &file);) {
        found = find_above(file.path, name);
    }
    return found;
}
