#include "app/tools/analysis/findings/local_memory.h"

#include <string.h>

#include "app/tools/analysis/findings/stack_variables.h"
#include "kernels/portable.h"

#define MOST_REGISTERS 255
#define REGISTERS_IN_A_BLOCK 65536
/* Unrolling is advised only for an array that leaves half of the registers for other work. */
#define MOST_ARRAY_BYTES 512

/* The first name on the line that is called, and matches the pattern; for the caller to free. */
static char *call_on(const struct mr_finder *finder, struct mr_line_info place, const char *pattern)
{
    const struct mr_source *source =
        place.file ? mr_sources_find(&finder->analysis->sources, place.file) : NULL;
    for (size_t at = source ? mr_source_line_start(source, place.line) : 0;
         source && at < source->token_count && source->tokens[at].line == place.line; at++) {
        g_autofree char *name = g_strndup(source->tokens[at].text, source->tokens[at].length);
        if (mr_source_is(source, at + 1, "(") &&
            g_regex_match_simple(pattern, name, G_REGEX_RAW, 0)) {
            return g_steal_pointer(&name);
        }
    }
    return NULL;
}

/* The token that names a parameter of the kernel, or 0. It sets `source` and `function`. */
static size_t find_parameter(const struct mr_finder *finder, long parameter,
                             const struct mr_source **source,
                             const struct mr_written_function **function)
{
    const struct mr_line_info *places = finder->analysis->sass.places;
    size_t place = finder->kernel->code->instructions[0].place;
    while (place != MR_NONE && places[place].caller != MR_NONE) {
        place = places[place].caller;
    }
    *source =
        place == MR_NONE ? NULL : mr_sources_find(&finder->analysis->sources, places[place].file);
    *function = *source ? mr_source_function_at(*source, places[place].line) : NULL;
    size_t at = *function ? (*function)->parameters : 0;
    size_t end = *function ? (*source)->tokens[at].partner : 0;
    for (int depth = 0; ++at <= end; at = MR_MAX(at, (*source)->tokens[at].partner)) {
        depth += mr_source_is(*source, at, "<") - mr_source_is(*source, at, "> >>") -
                 mr_source_is(*source, at, ">>");
        if (depth == 0 && (at == end || mr_source_is(*source, at, ",")) && parameter-- == 0) {
            return (*source)->tokens[at - 1].kind == MR_TOKEN_NAME ? at - 1 : 0;
        }
    }
    return 0;
}

/* Whether the copy is the user's own, as in `Taps mine = taps;` or `w[i] = taps.w[i];`. */
static bool is_copied_by_user(const struct mr_source *source,
                              const struct mr_written_function *function, size_t name)
{
    bool copied = false;
    for (size_t at = name; at > function->parameters && !mr_source_is(source, at, ","); at--) {
        copied |= mr_source_is(source, at, "__grid_constant__ grid_constant");
    }
    for (size_t at = function->body; at < source->tokens[function->body].partner; at++) {
        if (mr_tokens_equal(&source->tokens[at], &source->tokens[name])) {
            size_t start = at - 1;
            bool is_whole = mr_source_is(source, at + 1, ";") && mr_source_is(source, start, "=") &&
                            !mr_source_is(source, start - 2, "&");
            copied |= is_whole ||
                      (mr_source_is(source, start, "=") && mr_source_is(source, start - 1, "]"));
        }
    }
    return copied;
}

/* False if the variable is no parameter, or one that __grid_constant__ would not help. */
static bool explain_parameter(struct mr_finder *finder, const struct mr_stack_variable *variable)
{
    const struct mr_cubin_kernel *facts = finder->kernel->kernel;
    const struct mr_source *source = NULL;
    const struct mr_written_function *function = NULL;
    bool is_copy = variable->parameter >= 0 && !variable->is_written &&
                   (size_t)variable->parameter < facts->parameter_count &&
                   variable->bytes - facts->parameter_bytes[variable->parameter] < 16;
    size_t name = is_copy ? find_parameter(finder, variable->parameter, &source, &function) : 0;
    if (!name || is_copied_by_user(source, function, name)) {
        return false;
    }
    const struct mr_token *token = &source->tokens[name];
    mr_finder_add(finder, "local-memory", source->path, token->line,
                  "The parameter '%.*s' at line %u is copied to every thread's stack (%u bytes), "
                  "because line %u needs its address: if nothing writes to it, declare it const "
                  "__grid_constant__.",
                  (int)token->length, token->text, token->line,
                  facts->parameter_bytes[variable->parameter],
                  mr_finder_place(finder, variable->instruction).line);
    return true;
}

static int by_line(const void *a, const void *b)
{
    uint32_t left = (*(const struct mr_machine_loop *const *)a)->line;
    uint32_t right = (*(const struct mr_machine_loop *const *)b)->line;
    return (left > right) - (left < right);
}

/* Why counters that index the variable are no constants, for the caller to free. */
static char *explain_counters(const struct mr_finder *finder,
                              const struct mr_stack_variable *variable, const char *file)
{
    g_autoptr(GPtrArray) loops = mr_finder_machine_loops(finder, &variable->trips);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_sort(loops, by_line);
    bool all_written = true;
    bool all_asked = true;
    for (guint i = 0; i < loops->len; i++) {
        const struct mr_machine_loop *loop = loops->pdata[i];
        all_written &= loop->source != MR_NONE;
        if (loop->source == MR_NONE) {
            continue;
        }
        all_asked &= finder->kernel->source_loops[loop->source].written->asked == MR_ASKED_FULL;
        g_autofree char *line = loop->file == file
                                    ? g_strdup_printf("%u", loop->line)
                                    : g_strdup_printf("%u of %s", loop->line, basename(loop->file));
        if (!g_ptr_array_find_with_equal_func(lines, line, g_str_equal, NULL)) {
            g_ptr_array_add(lines, g_steal_pointer(&line));
        }
    }
    if (lines->len == 0) {
        return g_strdup("its index there is a loop's counter");
    }
    const char *plural = lines->len > 1 ? "s" : "";
    g_ptr_array_add(lines, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)lines->pdata);
    enum mr_origin origin = mr_origins_worst(&variable->trips, NULL);
    GString *why = g_string_new("");
    g_string_printf(why, "its index comes from the loop%s at line%s %.100s", plural, plural, list);
    if (mr_origin_words(origin) || origin == MR_ORIGIN_WARP_SIZE) {
        g_string_append_printf(why, ", whose trip count depends on %s",
                               origin == MR_ORIGIN_WARP_SIZE
                                   ? "warpSize, which is not a constant to the compiler"
                                   : mr_origin_words(origin));
    }
    if (variable->bytes > MOST_ARRAY_BYTES) {
        g_string_append_printf(why, ". At %lu bytes it is also too large for registers",
                               variable->bytes);
    } else if (all_written && origin == MR_ORIGIN_WARP_SIZE) {
        g_string_append(why, ": write 32 instead, and use #pragma unroll with no factor");
    } else if (all_written && mr_origin_words(origin)) {
        g_string_append(why, ": loop to a constant, with an if inside where it is needed, under "
                             "#pragma unroll with no factor");
    } else if (all_written && origin == MR_ORIGIN_NONE && !all_asked) {
        g_string_append_printf(why, ": unroll the loop%s fully, with #pragma unroll and no factor",
                               plural);
    }
    return g_string_free(why, FALSE);
}

static char *explain_escape(const struct mr_finder *finder,
                            const struct mr_stack_variable *variable)
{
    if (!mr_instruction_is(&finder->kernel->code->instructions[variable->instruction], "CALL")) {
        return g_strdup("its address is stored in memory");
    }
    if (!variable->callee) {
        return g_strdup(
            "its address is passed to a virtual function, or through a function pointer");
    }
    struct mr_cubin_kernel callee = {0};
    mr_cubin_name_kernel(&callee, variable->callee);
    char *why =
        g_strdup_printf("its address is passed to %.150s, which is not inlined", callee.name);
    g_free(callee.symbol);
    g_free(callee.signature);
    g_free(callee.name);
    return why;
}

/* Why a variable of the user's is in local memory, for the caller to free; NULL if unknown. */
static char *explain_cause(const struct mr_finder *finder, const struct mr_stack_variable *variable,
                           const char *file)
{
    switch (variable->cause) {
    case MR_STACK_COUNTER:
        return explain_counters(finder, variable, file);
    case MR_STACK_COMPUTED:
        return g_strdup(
            variable->origin == MR_ORIGIN_WARP_SIZE
                ? "its index depends on warpSize, which is not a constant to the compiler"
                : "its index there is not a constant");
    case MR_STACK_ESCAPES:
        return explain_escape(finder, variable);
    case MR_STACK_INDEX:
        return g_strdup_printf("its index depends on %s, and so is known only at run time. No "
                               "pragma changes that",
                               mr_origin_words(variable->origin));
    case MR_STACK_LIBRARY:
        return g_strdup("a library function that the line calls goes over it in loops of its own, "
                        "which your pragmas do not reach");
    case MR_STACK_ALLOCA:
        return g_strdup("it comes from alloca");
    default:
        return NULL;
    }
}

static void explain_variable(struct mr_finder *finder, const struct mr_stack_variable *variable)
{
    struct mr_line_info place = mr_finder_place(finder, variable->instruction);
    if (variable->cause == MR_STACK_SINE) {
        g_autofree char *name = call_on(finder, place, "^(sin|cos|sincos|tan|[jy][01n])f?$");
        mr_finder_add(finder, "stack", place.file, place.line,
                      "Line %u has %s, whose slow path keeps an array on the stack. That path runs "
                      "only for huge arguments, over 100,000 or so.",
                      place.line, name ? name : "a function such as sin or cos");
    } else if (variable->cause == MR_STACK_PRINTF) {
        g_autofree char *name = call_on(finder, place, "^printf$");
        mr_finder_add(finder, "stack", place.file, place.line,
                      "Line %u %s printf, which takes its arguments from the stack.", place.line,
                      name ? "calls" : "has a function or macro that calls");
    } else if (variable->cause == MR_STACK_CALL) {
        mr_finder_add(finder, "stack", place.file, place.line,
                      "At line %u, a function that is not inlined keeps arguments or saved "
                      "registers on the stack.",
                      place.line);
    } else if (variable->cause != MR_STACK_EXPLAINED && !explain_parameter(finder, variable)) {
        g_autofree char *why = explain_cause(finder, variable, place.file);
        mr_finder_add(finder, "local-memory", place.file, place.line,
                      "A variable that line %u uses is in local memory, %s %s.", place.line,
                      why ? "because" : "for a reason that", why ? why : "was not found");
    }
}

/* What holds the kernel to its registers and how to lift that, as the end of a sentence; or "". */
static const char *explain_registers(const struct mr_finder *finder)
{
    const struct mr_cubin_kernel *facts = finder->kernel->kernel;
    const struct mr_cubin *cubin = &finder->analysis->cubin;
    const struct mr_ptx_function *function = mr_finder_function(finder, 0);
    unsigned long blocks = function ? mr_ptx_function_number(function, ".minnctapersm ") : 0;
    /* A multiprocessor has four quarters, which give registers to each warp in steps of 8. */
    unsigned long warps = (facts->most_threads + 31) / 32 * MR_MAX(blocks, 1UL);
    unsigned long bound = warps ? REGISTERS_IN_A_BLOCK / 128 / ((warps + 3) / 4) / 8 * 8 : 0;
    struct mr_bytes tools =
        mr_elf_section((struct mr_bytes){cubin->image, cubin->size}, ".note.nv.tkinfo", "");
    if (facts->registers >= MOST_REGISTERS - 1) {
        return ". A thread can have no more: keep fewer values alive at once";
    }
    if (function && mr_ptx_function_number(function, ".maxnreg ") == (unsigned)facts->registers) {
        return ". __maxnreg__ allows no more: raise it";
    }
    if (warps) {
        return bound == (unsigned)facts->registers
                   ? ". __launch_bounds__ allows no more: ask for fewer threads or blocks there"
                   : "";
    }
    return tools.data && memmem(tools.data, tools.size, "-maxrregcount", 13)
               ? ". -maxrregcount allows no more: raise it"
               : "";
}

static void check_spills(struct mr_finder *finder)
{
    const struct mr_kernel_analysis *kernel = finder->kernel;
    size_t first = 0;
    bool in_subroutine = false;
    for (; first < kernel->code->count && !kernel->code->instructions[first].spill; first++) {
        in_subroutine |= first > 0 && kernel->code->instructions[first].starts_function;
    }
    bool is_marked = first < kernel->code->count;
    struct mr_line_info place =
        is_marked ? mr_finder_place(finder, first) : (struct mr_line_info){0};
    g_autofree char *where =
        place.line ? g_strdup_printf(", first at line %u", place.line) : g_strdup("");
    if (is_marked && in_subroutine) {
        mr_finder_add(finder, "stack", place.file, place.line,
                      "A function that is not inlined saves registers on the stack%s.", where);
    } else if (kernel->spill_bytes > 0) {
        mr_finder_add(finder, "spill", place.file, place.line,
                      "%u bytes spill from %d registers to local memory%s%s.", kernel->spill_bytes,
                      kernel->kernel->registers, where, explain_registers(finder));
    }
}

void mr_local_memory_check(struct mr_finder *finder)
{
    const struct mr_kernel_analysis *kernel = finder->kernel;
    bool has_accesses = false; /* other than spills */
    for (size_t i = 0; i < kernel->code->count; i++) {
        has_accesses |= mr_instruction_is(&kernel->code->instructions[i], "LDL STL") &&
                        !kernel->code->instructions[i].spill;
    }
    guint before = finder->findings->len;
    g_autoptr(GArray) variables =
        has_accesses || kernel->kernel->stack_bytes > 0 ? mr_stack_variables_find(finder) : NULL;
    for (guint i = 0; variables && i < variables->len; i++) {
        explain_variable(finder, &g_array_index(variables, struct mr_stack_variable, i));
    }
    bool is_explained = finder->findings->len > before;
    check_spills(finder);
    if (has_accesses ? !is_explained
                     : kernel->kernel->stack_bytes > 0 && finder->findings->len == before) {
        mr_finder_add(finder, "stack", NULL, 0, "It keeps more than spills on its stack%s.",
                      kernel->code->ptx_section ? ", for a reason that was not found"
                                                : ": build it with -lineinfo to see what and why");
    }
}
