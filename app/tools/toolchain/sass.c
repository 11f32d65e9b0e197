#include "app/tools/toolchain/sass.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/process.h"
#include "app/support/scratch_folder.h"
#include "app/support/text.h"
#include "app/tools/toolchain/toolkit.h"
#include "kernels/portable.h"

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

struct label {
    const char *name;
    size_t index;
};

struct parser {
    struct mr_sass *sass;
    struct mr_sass_function *function; /* NULL outside code */
    struct label *labels;
    size_t label_count;
    struct mr_line_info
        frames[MAX_INLINE_DEPTH]; /* read since the last instruction, innermost first */
    size_t frame_count, place;
    size_t first_place; /* of this function, which keeps the search for equal places short */
    const char *label;
    bool starts_function, inherits;
    struct mr_error *error;
};

static bool settle_place(struct parser *parser)
{
    struct mr_sass *sass = parser->sass;
    for (size_t caller = MR_NONE; parser->frame_count > 0; caller = parser->place) {
        struct mr_line_info frame = parser->frames[--parser->frame_count];
        frame.caller = caller;
        size_t i = parser->first_place;
        while (i < sass->place_count &&
               (sass->places[i].line != frame.line || sass->places[i].caller != caller ||
                strcmp(sass->places[i].file, frame.file) != 0)) {
            i++;
        }
        if (i == sass->place_count && !MR_APPEND(sass->places, sass->place_count, parser->error)) {
            return false;
        }
        sass->places[i] = frame;
        parser->place = i;
        parser->inherits = false;
    }
    return true;
}

/* A frame with no "inlined at" is the outermost, and ends the place. */
static bool read_frame(struct parser *parser, char *file)
{
    char *end = strstr(file, "\", line ");
    if (!end) {
        return true;
    }
    *end = '\0';
    uint32_t line = (uint32_t)strtoul(end + strlen("\", line "), &end, 10);
    if (parser->frame_count < MAX_INLINE_DEPTH) {
        parser->frames[parser->frame_count++] = (struct mr_line_info){file, line, MR_NONE};
    }
    return strstr(end, "inlined at") || settle_place(parser);
}

/* Leaves single spaces, and neither the semicolon nor the `( ) around a label. */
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

static bool read_instruction(struct parser *parser, char *line)
{
    char *text = NULL;
    uint32_t address = (uint32_t)strtoul(line + 2, &text, 16);
    if (!mr_text_starts(text, "*/") || !settle_place(parser)) {
        return true;
    }
    text += 2 + strspn(text + 2, " \t");
    tidy(text);
    struct mr_sass_function *function = parser->function;
    /* NOPs only pad or wait: sm_120 has four after each FP64 instruction. */
    if (strcmp(text, "NOP") == 0) {
        if (function->count > 0) {
            function->instructions[function->count - 1].bytes += INSTRUCTION_BYTES;
        }
        return true;
    }
    struct mr_instruction *instruction =
        MR_APPEND(function->instructions, function->count, parser->error);
    if (!instruction) {
        return false;
    }
    const char *opcode = *text == '@' && strchr(text, ' ') ? strchr(text, ' ') + 1 : text;
    size_t length = strcspn(opcode, " ");
    *instruction = (struct mr_instruction){.text = text,
                                           .operands = opcode + length + (opcode[length] == ' '),
                                           .label = parser->label,
                                           .address = address,
                                           .bytes = INSTRUCTION_BYTES,
                                           .predicated = opcode != text,
                                           .inherits = parser->inherits,
                                           .starts_function = parser->starts_function,
                                           .target = MR_NONE,
                                           .place = parser->place};
    snprintf(instruction->opcode, sizeof instruction->opcode, "%.*s", (int)length, opcode);
    while (instruction->unit < MR_UNIT_OTHER &&
           !mr_instruction_is(instruction, units[instruction->unit].opcodes)) {
        instruction->unit++;
    }
    if (strstr(text, ", -RZ, RZ, ")) { /* HFMA2 as a way to load a constant */
        instruction->unit = MR_UNIT_OTHER;
    }
    parser->label = NULL;
    parser->starts_function = false;
    return true;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct label *)a)->name, ((const struct label *)b)->name);
}

/* The instruction after the label that the text starts with, or MR_NONE. */
static size_t find_label(const struct parser *parser, const char *text)
{
    char name[40];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(text, ", \""), text);
    struct label key = {name, 0};
    const struct label *found =
        bsearch(&key, parser->labels, parser->label_count, sizeof key, by_name);
    return found && found->index < parser->function->count ? found->index : MR_NONE;
}

static bool link_branch(struct parser *parser, struct mr_instruction *instruction)
{
    struct mr_sass_function *function = parser->function;
    const char *label = strstr(instruction->operands, ".L_");
    if (label && mr_instruction_is(instruction, "BRA JMP CALL")) {
        instruction->target = find_label(parser, label);
    }
    instruction->first_case = function->case_count;
    for (; label && mr_instruction_is(instruction, "BRX BRXU JMX");
         label = strstr(label + 1, ".L_")) {
        size_t *slot = MR_APPEND(function->cases, function->case_count, parser->error);
        if (!slot) {
            return false;
        }
        *slot = find_label(parser, label);
        instruction->case_count++;
    }
    return true;
}

/* The padding is a branch to itself that nothing leads to. */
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

static bool end_function(struct parser *parser)
{
    struct mr_sass_function *function = parser->function;
    bool ok = true;
    if (function && parser->labels) {
        qsort(parser->labels, parser->label_count, sizeof *parser->labels, by_name);
        for (size_t i = 0; ok && i < function->count; i++) {
            ok = link_branch(parser, &function->instructions[i]);
        }
    }
    if (function) {
        drop_padding(function);
    }
    free(parser->labels);
    *parser = (struct parser){.sass = parser->sass,
                              .place = MR_NONE,
                              .first_place = parser->sass->place_count,
                              .error = parser->error};
    return ok;
}

static bool read_label(struct parser *parser, const char *name)
{
    if (!mr_text_starts(name, ".L_")) {
        parser->starts_function = true;
        parser->place = MR_NONE;
        parser->label = *name == '$' ? strrchr(name, '$') + 1 : NULL;
        return true;
    }
    struct label *label = MR_APPEND(parser->labels, parser->label_count, parser->error);
    if (label) {
        *label = (struct label){name, parser->function->count};
        parser->label = name;
        parser->inherits = true;
    }
    return label;
}

static bool read_line(struct parser *parser, char *line)
{
    struct mr_sass *sass = parser->sass;
    line += strspn(line, " \t");
    size_t length = strlen(line);
    if (mr_text_starts(line, ".section\t") || mr_text_starts(line, ".section ")) {
        bool ok = end_function(parser);
        char *name = strstr(line, ".text.");
        if (!ok || !name) {
            return ok;
        }
        name[strcspn(name, ",")] = '\0';
        parser->function = MR_APPEND(sass->functions, sass->function_count, parser->error);
        if (parser->function) {
            parser->function->symbol = name + strlen(".text.");
        }
        return parser->function;
    }
    if (!parser->function || length == 0) {
        return true;
    }
    if (mr_text_starts(line, "//## File \"")) {
        return read_frame(parser, line + strlen("//## File \""));
    }
    if (mr_text_starts(line, "/*")) {
        return read_instruction(parser, line);
    }
    if (line[length - 1] == ':') {
        line[length - 1] = '\0';
        return read_label(parser, line);
    }
    return true;
}

bool mr_sass_parse(struct mr_sass *sass, char *listing, struct mr_error *error)
{
    *sass = (struct mr_sass){.listing = listing};
    struct parser parser = {.sass = sass, .place = MR_NONE, .error = error};
    bool ok = true;
    for (char *rest = listing; ok && rest;) {
        ok = read_line(&parser, strsep(&rest, "\n"));
    }
    return end_function(&parser) && ok;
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

/* An nvdisasm fails on the cubins of a newer compiler, so every installed nvdisasm is tried. */
static bool disassemble(struct mr_process *process, const char *folder,
                        const struct mr_cubin_kernel *only, struct mr_error *error)
{
    g_auto(GStrv) programs = mr_toolkit_programs("nvdisasm");
    g_autofree char *path = g_build_filename(folder, "code.cubin", NULL);
    g_autofree char *index = g_strdup_printf("%u", only ? only->symbol_index : 0);
    for (char **program = programs; !process->timed_out && *program; program++) {
        const char *arguments[] = {*program, "-c", "-gi", path, only ? "-fun" : NULL, index, NULL};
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
    return false;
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
    ok = ok && mr_sass_parse(sass, g_steal_pointer(&process.out), error);
    for (size_t i = 0; ok && i < cubin->kernel_count; i++) {
        for (size_t k = 0; k < sass->function_count; k++) {
            if (strcmp(sass->functions[k].symbol, cubin->kernels[i].symbol) == 0) {
                mark_spills(&sass->functions[k], &cubin->kernels[i]);
            }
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
    free(sass->functions);
    free(sass->places);
    free(sass->listing);
    *sass = (struct mr_sass){0};
}
