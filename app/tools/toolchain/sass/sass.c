#include "app/tools/toolchain/sass/sass.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/process.h"
#include "app/support/scratch_folder.h"
#include "app/support/sorted.h"
#include "app/support/text.h"
#include "app/tools/toolchain/line_table.h"
#include "app/tools/toolchain/sass/uncalled_code.h"
#include "app/tools/toolchain/toolkit.h"

#define LIMIT_S 300
#define INSTRUCTION_BYTES 16
#define OLDEST_ARCH 70
#define MAX_INLINE_DEPTH 64

static const struct {
    const char *name, *opcodes;
} units[MR_UNIT_COUNT] = {
    [MR_UNIT_FP64] = {"fp64", "DFMA DADD DMUL DSETP DMNMX"},
    [MR_UNIT_FP32] = {"fp32",
                      "FFMA FADD FMUL FSETP FSET FSEL FMNMX FMNMX3 FCHK FRND MUFU FFMA2 "
                      "FADD2 FMUL2 HFMA2 HADD2 HMUL2 HSETP2 HSET2 HMNMX2 UFFMA UFADD UFMUL"},
    [MR_UNIT_TENSOR] = {"tensor", "HMMA IMMA DMMA BMMA QMMA OMMA HGMMA IGMMA QGMMA"},
    [MR_UNIT_INTEGER] = {"integer",
                         "IADD IADD3 VIADD IMAD IMUL ISETP LEA LOP3 SHF IMNMX VIMNMX VIMNMX3 "
                         "VIADDMNMX IABS POPC FLO BREV IDP UIADD3 UIMAD UISETP ULEA ULOP3 USHF"},
    [MR_UNIT_MEMORY] = {"memory", "LD LDG LDS LDL LDC LDCU ULDC LDSM LDGSTS ST STG STS STL STSM "
                                  "ATOM ATOMG ATOMS RED REDG TEX TLD TLD4 SULD SUST"},
    [MR_UNIT_BRANCH] = {"branch", "BRA BRX BRXU JMP JMX CALL RET EXIT BREAK BSSY BSYNC"},
    [MR_UNIT_OTHER] = {"other", ""},
};

const char *mr_unit_name(enum mr_unit unit)
{
    return units[unit].name;
}

bool mr_instruction_is(const struct mr_instruction *instruction, const char *opcodes)
{
    return mr_text_among(instruction->opcode, strcspn(instruction->opcode, "."), opcodes);
}

uint32_t mr_instruction_words(const struct mr_instruction *instruction)
{
    return strstr(instruction->opcode, ".128") ? 4 : strstr(instruction->opcode, ".64") ? 2 : 1;
}

/* What is known while one section of the listing is read. */
struct parser {
    GArray *functions, *places; /* of the whole listing */
    GArray *instructions;
    GHashTable *labels;  /* from a name to the index of the instruction after it */
    GHashTable *indices; /* from a place of this function to its index */
    const char *symbol;  /* NULL if the section holds no code */
    struct mr_line_info frames[MAX_INLINE_DEPTH]; /* since the last instruction, innermost first */
    size_t frame_count, place;
    const char *label, *ptx_section;
    uint32_t ptx_line;
    bool starts_function, inherits;
};

size_t mr_sass_add_place(GArray *places, GHashTable *indices, struct mr_line_info place)
{
    char *key = g_strdup_printf("%u %zu %zu %p %s", place.line, place.caller, place.lambda,
                                (const void *)place.inlined, place.file);
    const size_t *known = g_hash_table_lookup(indices, key);
    size_t index = known ? *known : places->len;
    if (!known) {
        g_array_append_val(places, place);
    }
    g_hash_table_insert(indices, key, g_memdup2(&index, sizeof index));
    return index;
}

GHashTable *mr_sass_new_indices(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* Turns the frames that were read into places, and makes the innermost the current place. */
static void settle_place(struct parser *parser)
{
    for (size_t caller = MR_NONE; parser->frame_count > 0; caller = parser->place) {
        struct mr_line_info frame = parser->frames[--parser->frame_count];
        frame.caller = caller;
        parser->place = mr_sass_add_place(parser->places, parser->indices, frame);
        parser->inherits = false;
    }
}

/* A frame with no "inlined at" is the outermost, and ends the place. */
static void read_frame(struct parser *parser, char *file)
{
    char *end = strstr(file, "\", line ");
    if (!end) {
        return;
    }
    *end = '\0';
    uint32_t line = (uint32_t)strtoul(end + strlen("\", line "), &end, 10);
    if (g_str_has_prefix(file, ".nv_debug_ptx_txt")) {
        parser->ptx_section = file;
        parser->ptx_line = line;
        return;
    }
    if (parser->frame_count < MAX_INLINE_DEPTH) {
        parser->frames[parser->frame_count++] = (struct mr_line_info){.file = file, .line = line};
    }
    if (!strstr(end, "inlined at")) {
        settle_place(parser);
    }
}

/* Squeezes runs of spaces, and removes the semicolon and the `( ) around a label. */
static void tidy(char *text)
{
    char *to = text;
    bool in_label = false;
    for (const char *from = text; *from && *from != ';'; from++) {
        if (from[0] == '`' && from[1] == '(') {
            in_label = true;
            from++;
        } else if (in_label && *from == ')') {
            in_label = false;
        } else if (*from != ' ' || (from[1] != ' ' && from[1] != ';')) {
            *to++ = *from;
        }
    }
    *to = '\0';
}

static void read_instruction(struct parser *parser, char *line)
{
    char *text = NULL;
    uint32_t address = (uint32_t)strtoul(line + 2, &text, 16);
    if (!g_str_has_prefix(text, "*/")) {
        return;
    }
    settle_place(parser);
    text += 2 + strspn(text + 2, " \t");
    tidy(text);
    GArray *instructions = parser->instructions;
    /* NOPs only pad or wait: sm_120 has four after each FP64 instruction. */
    if (strcmp(text, "NOP") == 0) {
        if (instructions->len > 0) {
            g_array_index(instructions, struct mr_instruction, instructions->len - 1).bytes +=
                INSTRUCTION_BYTES;
        }
        return;
    }
    const char *opcode = *text == '@' && strchr(text, ' ') ? strchr(text, ' ') + 1 : text;
    size_t length = strcspn(opcode, " ");
    struct mr_instruction instruction = {.text = text,
                                         .operands = opcode + length + (opcode[length] == ' '),
                                         .label = parser->label,
                                         .address = address,
                                         .bytes = INSTRUCTION_BYTES,
                                         .ptx_line = parser->ptx_line,
                                         .predicated = opcode != text,
                                         .inherits = parser->inherits,
                                         .starts_function = parser->starts_function,
                                         .target = MR_NONE,
                                         .place = parser->place};
    snprintf(instruction.opcode, sizeof instruction.opcode, "%.*s", (int)length, opcode);
    while (instruction.unit < MR_UNIT_OTHER &&
           !mr_instruction_is(&instruction, units[instruction.unit].opcodes)) {
        instruction.unit++;
    }
    if (strstr(text, ", -RZ, RZ, ")) { /* HFMA2 as a way to load a constant */
        instruction.unit = MR_UNIT_OTHER;
    }
    parser->label = NULL;
    parser->starts_function = false;
    g_array_append_val(instructions, instruction);
}

/* The instruction after the label that the text starts with, or MR_NONE. */
static size_t find_label(const struct parser *parser, const char *text)
{
    char name[40];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(text, ", \""), text);
    const size_t *index = g_hash_table_lookup(parser->labels, name);
    return index && *index < parser->instructions->len ? *index : MR_NONE;
}

static void link_branch(const struct parser *parser, struct mr_instruction *instruction,
                        GArray *cases)
{
    const char *label = strstr(instruction->operands, ".L_");
    if (label && mr_instruction_is(instruction, "BRA JMP CALL")) {
        instruction->target = find_label(parser, label);
    }
    instruction->first_case = cases->len;
    for (; label && mr_instruction_is(instruction, "BRX BRXU JMX");
         label = strstr(label + 1, ".L_")) {
        size_t target = find_label(parser, label);
        g_array_append_val(cases, target);
        instruction->case_count++;
    }
}

/* A function is padded with a last branch to itself, which nothing else leads to. */
static void drop_padding(struct mr_sass_function *function)
{
    const struct mr_instruction *instructions = function->instructions;
    size_t last = function->count - 1;
    if (function->count < 2 || instructions[last].target != last) {
        return;
    }
    const struct mr_instruction *before = &instructions[last - 1];
    bool reached =
        before->predicated || (before->unit != MR_UNIT_BRANCH && !mr_instruction_is(before, "BPT"));
    for (size_t i = 0; i < last; i++) {
        reached |= instructions[i].target == last;
    }
    function->count -= !reached;
}

static void end_section(struct parser *parser)
{
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; g_hash_table_size(parser->labels) > 0 && i < parser->instructions->len;
         i++) {
        link_branch(parser, &g_array_index(parser->instructions, struct mr_instruction, i), cases);
    }
    if (parser->symbol) {
        struct mr_sass_function function = {.symbol = parser->symbol,
                                            .ptx_section = parser->ptx_section};
        function.place_count = g_hash_table_size(parser->indices);
        function.first_place = parser->places->len - function.place_count;
        function.instructions = g_array_steal(parser->instructions, &function.count);
        function.cases = g_array_steal(cases, &function.case_count);
        drop_padding(&function);
        g_array_append_val(parser->functions, function);
    }
    g_hash_table_remove_all(parser->labels);
    g_hash_table_remove_all(parser->indices);
    *parser = (struct parser){parser->functions, parser->places,  parser->instructions,
                              parser->labels,    parser->indices, .place = MR_NONE};
}

static void read_label(struct parser *parser, const char *name)
{
    if (g_str_has_prefix(name, ".L_")) {
        size_t index = parser->instructions->len;
        g_hash_table_insert(parser->labels, (char *)name, g_memdup2(&index, sizeof index));
        parser->label = name;
        parser->inherits = true;
    } else {
        parser->starts_function = true;
        parser->place = MR_NONE;
        parser->label = *name == '$' ? strrchr(name, '$') + 1 : NULL;
    }
}

static void read_line(struct parser *parser, char *line)
{
    line += strspn(line, " \t");
    if (g_str_has_prefix(line, ".section\t") || g_str_has_prefix(line, ".section ")) {
        end_section(parser);
        char *name = strstr(line, ".text.");
        parser->symbol = name ? strsep(&name, ",") + strlen(".text.") : NULL;
    } else if (parser->symbol && g_str_has_prefix(line, "//## File \"")) {
        read_frame(parser, line + strlen("//## File \""));
    } else if (parser->symbol && g_str_has_prefix(line, "/*")) {
        read_instruction(parser, line);
    } else if (parser->symbol && g_str_has_suffix(line, ":")) {
        line[strlen(line) - 1] = '\0';
        read_label(parser, line);
    }
}

void mr_sass_parse(struct mr_sass *sass, char *listing)
{
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof *sass->functions);
    g_autoptr(GArray) places = g_array_new(false, false, sizeof *sass->places);
    g_autoptr(GArray) instructions = g_array_new(false, false, sizeof(struct mr_instruction));
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) indices = mr_sass_new_indices();
    struct parser parser = {functions, places, instructions, labels, indices, .place = MR_NONE};
    mr_uncalled_code_erase(listing);
    for (char *rest = listing; rest;) {
        read_line(&parser, strsep(&rest, "\n"));
    }
    end_section(&parser);
    *sass = (struct mr_sass){.listing = listing};
    sass->functions = g_array_steal(functions, &sass->function_count);
    sass->places = g_array_steal(places, &sass->place_count);
    sass->by_symbol = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < sass->function_count; i++) {
        g_hash_table_insert(sass->by_symbol, (char *)sass->functions[i].symbol,
                            &sass->functions[i]);
    }
}

bool mr_sass_available(struct mr_error *error)
{
    return mr_toolkit_has("nvdisasm") ||
           MR_FAIL(error, "nvdisasm was not found: install it with the CUDA Toolkit, or as the "
                          "package cuda-nvdisasm (conda-forge has it), and put it on PATH");
}

bool mr_sass_can_read(int arch, struct mr_error *error)
{
    return mr_sass_available(error) &&
           (arch >= OLDEST_ARCH ||
            MR_FAIL(error,
                    "loops cannot be counted for sm_%d: machine code before sm_%d has another "
                    "layout. --arch sm_75 shows what the same source becomes on a newer card",
                    arch, OLDEST_ARCH));
}

static void mark_spills(struct mr_sass_function *function, const struct mr_cubin_kernel *kernel)
{
    for (size_t k = 0; k < kernel->spill_count; k++) {
        for (size_t i = 0; i < function->count; i++) {
            function->instructions[i].spill |=
                function->instructions[i].address == kernel->spills[k];
        }
    }
}

/* Adds a place as nvdisasm listed it, with its callers. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_INLINE_DEPTH bounds it. */
static size_t add_listed(GArray *places, GHashTable *indices, const struct mr_sass *sass, size_t at)
{
    if (at == MR_NONE) {
        return MR_NONE;
    }
    struct mr_line_info place = sass->places[at];
    place.caller = add_listed(places, indices, sass, place.caller);
    return mr_sass_add_place(places, indices, place);
}

static bool has_address(const struct mr_sass_function *function, uint64_t address)
{
    const struct mr_instruction *instructions = function->instructions;
    size_t after = 0;
    MR_SORTED_FIND(after, function->count, instructions[after].address <= address);
    return after > 0 && address - instructions[after - 1].address < instructions[after - 1].bytes;
}

/* Adds a place for each of the function's rows, and gives each instruction the place of its row. */
static void read_rows(struct mr_sass_function *function, GArray *places, const struct mr_sass *sass,
                      const GArray *rows)
{
    g_autoptr(GHashTable) indices = mr_sass_new_indices();
    size_t count = rows ? rows->len : 0;
    const struct mr_line_table_row *row = rows ? (const void *)rows->data : NULL;
    size_t *place_of = g_new(size_t, count);
    function->first_place = places->len;
    for (size_t i = 0; i < count; i++) {
        place_of[i] = MR_NONE;
        if (!has_address(function, row[i].address)) { /* it is in code that nothing calls */
            continue;
        }
        struct mr_line_info place = {row[i].file, row[i].line, MR_NONE, .inlined = row[i].inlined};
        place.caller = row[i].inlined ? place_of[row[i].caller] : MR_NONE;
        place_of[i] = mr_sass_add_place(places, indices, place);
    }
    size_t next = 0; /* the first row that starts after the instruction */
    for (size_t i = 0; i < function->count; i++) {
        size_t *place = &function->instructions[i].place;
        while (next < count && row[next].address <= function->instructions[i].address) {
            next++;
        }
        bool agrees =
            next > 0 && *place != MR_NONE && sass->places[*place].line == row[next - 1].line;
        *place = agrees ? place_of[next - 1] : add_listed(places, indices, sass, *place);
    }
    function->place_count = places->len - function->first_place;
    g_free(place_of);
}

/* nvdisasm names no inlined function, and leaves some calls out. The cubin's own table has both. */
static void name_places(struct mr_sass *sass, const struct mr_cubin *cubin)
{
    g_autoptr(GHashTable) rows = mr_line_table_rows((struct mr_bytes){cubin->image, cubin->size});
    g_autoptr(GArray) places = g_array_new(false, false, sizeof *sass->places);
    for (size_t i = 0; i < sass->function_count; i++) {
        struct mr_sass_function *function = &sass->functions[i];
        read_rows(function, places, sass, g_hash_table_lookup(rows, function->symbol));
    }
    g_free(sass->places);
    sass->places = g_array_steal(places, &sass->place_count);
}

/* An nvdisasm fails on the cubins of a newer compiler, so every installed nvdisasm is tried. */
static bool disassemble(struct mr_process *process, const char *folder,
                        const struct mr_cubin_kernel *only, struct mr_error *error)
{
    g_auto(GStrv) programs = mr_toolkit_programs("nvdisasm");
    g_autofree char *path = g_build_filename(folder, "code.cubin", NULL);
    g_autofree char *index = g_strdup_printf("%u", only ? only->symbol_index : 0);
    for (char **program = programs; !process->timed_out && *program; program++) {
        const char *arguments[] = {*program, "-c", "-gi", "-gp", path, only ? "-fun" : NULL,
                                   index,    NULL};
        mr_process_destroy(process);
        if (!mr_process_run(process, arguments, LIMIT_S, error)) {
            continue;
        }
        if (process->status == 0) {
            return true;
        }
        mr_error_set(error, "%.200s failed; it must be as new as the compiler: %.*s", *program,
                     (int)strcspn(process->err, "\n"), process->err);
    }
    return process->timed_out && MR_FAIL(error, "nvdisasm passed its time limit of %d s", LIMIT_S);
}

bool mr_sass_read(struct mr_sass *sass, const struct mr_cubin *cubin,
                  const struct mr_cubin_kernel *only, struct mr_error *error)
{
    *sass = (struct mr_sass){0};
    g_autoptr(mr_scratch) folder =
        mr_sass_can_read(cubin->arch, error) ? mr_scratch_create(error) : NULL;
    g_auto(mr_process) process = {0};
    bool ok = folder && mr_scratch_write(folder, "code.cubin", cubin->image, cubin->size, error) &&
              disassemble(&process, folder, only, error);
    if (ok) {
        mr_sass_parse(sass, g_steal_pointer(&process.out));
        name_places(sass, cubin);
    }
    for (size_t i = 0; ok && i < cubin->kernel_count; i++) {
        struct mr_sass_function *function =
            g_hash_table_lookup(sass->by_symbol, cubin->kernels[i].symbol);
        if (function) {
            mark_spills(function, &cubin->kernels[i]);
        }
    }
    return ok;
}

void mr_sass_destroy(struct mr_sass *sass)
{
    for (size_t i = 0; i < sass->function_count; i++) {
        free(sass->functions[i].instructions);
        free(sass->functions[i].cases);
    }
    g_clear_pointer(&sass->by_symbol, g_hash_table_unref);
    free(sass->functions);
    free(sass->places);
    free(sass->listing);
    *sass = (struct mr_sass){0};
}
