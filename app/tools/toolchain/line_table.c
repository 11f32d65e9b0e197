/*
 * ptxas writes DWARF 2. Each unit has a header, which lists folders and then files, and a program
 * that gives the rows. NVIDIA has added an opcode for inlined calls.
 */
#include "app/tools/toolchain/line_table.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/support/text.h"
#include "app/tools/toolchain/ptx.h"

/* Offsets in a unit's header. */
enum {
    UNIT_VERSION = 4,
    UNIT_HEADER_BYTES = 6,
    UNIT_ADDRESS_STEP = 10,
    UNIT_LINE_BASE = 12,
    UNIT_LINE_RANGE = 13,
    UNIT_OPCODES = 14,
};
enum { EXTENDED, COPY, ADVANCE_ADDRESS, ADVANCE_LINE, SET_FILE };
enum { END_SEQUENCE = 1, SET_ADDRESS = 2, INLINED_CALL = 0x90 };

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
        size_t unit = table->unit = table->next_unit;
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

struct start {
    const char *symbol;
    uint64_t address;
};

/* The state of a unit's program. */
struct program {
    struct mr_bytes cubin, section, names;
    GHashTable *starts;    /* from an offset in the section to the struct start that is put there */
    GHashTable *functions; /* the result */
    GPtrArray *files;      /* of the unit, as they are listed */
    GArray *rows;          /* of the function that the sequence is for, or NULL */
    size_t at;
    uint64_t first_name; /* of the unit, in `names` */
    size_t first_row;    /* of the sequence, from which calls number their rows */
    struct mr_line_table_row row;
};

static Elf64_Sym symbol_at(struct mr_bytes symbols, uint64_t index)
{
    Elf64_Sym symbol = {0};
    const char *bytes = mr_bytes_part(symbols, index * sizeof symbol, sizeof symbol).data;
    return bytes ? *(Elf64_Sym *)memcpy(&symbol, bytes, sizeof symbol) : symbol;
}

/* Only a relocation tells which function a sequence of rows is for. */
static void read_starts(struct program *program, const char *prefix, size_t entry_bytes)
{
    struct mr_bytes symbols = mr_elf_section(program->cubin, ".symtab", "");
    struct mr_bytes names = mr_elf_section(program->cubin, ".strtab", "");
    struct mr_bytes entries = mr_elf_section(program->cubin, prefix, ".debug_line");
    for (size_t at = 0; entries.data && at + entry_bytes <= entries.size; at += entry_bytes) {
        Elf64_Rela entry = {0};
        memcpy(&entry, entries.data + at, entry_bytes);
        Elf64_Sym symbol = symbol_at(symbols, ELF64_R_SYM(entry.r_info));
        struct start start = {mr_bytes_string(names, symbol.st_name),
                              .address = symbol.st_value + (uint64_t)entry.r_addend};
        if (*start.symbol == '$') { /* $kernel$subroutine lies in the kernel's section */
            g_autofree char *kernel = g_strndup(start.symbol + 1, strcspn(start.symbol + 1, "$"));
            start.symbol = g_intern_string(kernel);
        }
        g_hash_table_insert(program->starts, g_memdup2(&entry.r_offset, sizeof entry.r_offset),
                            g_memdup2(&start, sizeof start));
    }
}

static void set_file(struct program *program, uint64_t number)
{
    program->row.file = number - 1 < program->files->len ? program->files->pdata[number - 1] : "";
}

static void start_sequence(struct program *program)
{
    program->row = (struct mr_line_table_row){.line = 1};
    program->rows = NULL;
    set_file(program, 1);
}

static void set_address(struct program *program, const struct start *start)
{
    program->rows = start ? g_hash_table_lookup(program->functions, start->symbol) : NULL;
    if (start && !program->rows) {
        program->rows = g_array_new(false, false, sizeof program->row);
        g_hash_table_insert(program->functions, (char *)start->symbol, program->rows);
    }
    program->first_row = start ? program->rows->len : 0;
    program->row.address = start ? start->address : 0;
    program->row.inlined = NULL;
}

static void add_row(struct program *program)
{
    if (program->rows) {
        g_array_append_val(program->rows, program->row);
    }
}

static void run_extended(struct program *program)
{
    struct mr_line_table_row *row = &program->row;
    uint64_t length = take_number(program->section, &program->at);
    size_t at = program->at + 1;
    uint64_t opcode = mr_bytes_number(program->section, program->at, 1);
    program->at += MIN(length, program->section.size);
    if (opcode == END_SEQUENCE) {
        start_sequence(program);
    } else if (opcode == SET_ADDRESS) {
        set_address(program, g_hash_table_lookup(program->starts, &(uint64_t){at}));
    } else if (opcode == INLINED_CALL && program->rows) {
        uint64_t number = take_number(program->section, &at); /* from 1; 0 if not inlined */
        const char *name = mr_bytes_string(program->names, program->first_name +
                                                               take_number(program->section, &at));
        bool is_inlined = number - 1 < program->rows->len - program->first_row;
        row->inlined = is_inlined ? g_intern_string(name) : NULL;
        row->caller = program->first_row + number - 1;
    }
}

static void run_unit(struct program *program, size_t unit, size_t end)
{
    struct mr_bytes section = program->section;
    struct mr_line_table_row *row = &program->row;
    uint64_t step = mr_bytes_number(section, unit + UNIT_ADDRESS_STEP, 1);
    uint64_t range = MAX(mr_bytes_number(section, unit + UNIT_LINE_RANGE, 1), 1);
    uint64_t first_special = mr_bytes_number(section, unit + UNIT_OPCODES, 1);
    uint32_t base = (uint32_t)(int8_t)mr_bytes_number(section, unit + UNIT_LINE_BASE, 1);
    program->at = unit + UNIT_ADDRESS_STEP + mr_bytes_number(section, unit + UNIT_HEADER_BYTES, 4);
    /* The header ends with this offset, which is not 0 in linked code. */
    program->first_name = mr_bytes_number(section, program->at - 4, 4);
    start_sequence(program);
    while (program->at < MIN(end, section.size)) {
        uint64_t opcode = mr_bytes_number(section, program->at++, 1);
        size_t operands = program->at;
        if (opcode >= first_special) {
            row->address += (opcode - first_special) / range * step;
            row->line += base + (uint32_t)((opcode - first_special) % range);
            add_row(program);
        } else if (opcode == COPY) {
            add_row(program);
        } else if (opcode == EXTENDED) {
            run_extended(program);
        } else if (opcode == ADVANCE_ADDRESS) {
            row->address += take_number(section, &program->at) * step;
        } else if (opcode == ADVANCE_LINE) { /* by a signed number, of 7 bits a byte */
            uint64_t number = take_number(section, &program->at);
            uint64_t sign = 1ULL << (7 * MIN(program->at - operands, 9) - 1);
            row->line += (uint32_t)((number ^ sign) - sign);
        } else if (opcode == SET_FILE) {
            set_file(program, take_number(section, &program->at));
        } else { /* the header gives the number of its operands */
            for (uint64_t i = mr_bytes_number(section, unit + UNIT_OPCODES + opcode, 1); i > 0;
                 i--) {
                take_number(section, &program->at);
            }
        }
    }
}

GHashTable *mr_line_table_rows(struct mr_bytes cubin)
{
    g_autoptr(GHashTable) starts =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    GHashTable *functions =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    struct program program = {cubin,
                              mr_elf_section(cubin, ".debug_line", ""),
                              mr_elf_section(cubin, ".debug_str", ""),
                              starts,
                              functions,
                              .files = files};
    read_starts(&program, ".rel", sizeof(Elf64_Rel));
    read_starts(&program, ".rela", sizeof(Elf64_Rela));
    struct mr_line_table table = {.cubin = cubin};
    for (struct mr_line_table_file file; mr_line_table_next(&table, &file);) {
        g_ptr_array_add(files, (char *)file.listed);
        if (!*mr_bytes_string(program.section, table.next_file)) { /* the unit's last file */
            run_unit(&program, table.unit, table.next_unit);
            g_ptr_array_set_size(files, 0);
        }
    }
    return functions;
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
