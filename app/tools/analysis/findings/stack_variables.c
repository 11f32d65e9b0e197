/*
 * The machine code says which accesses are left, since ptxas moves some variables to registers. The
 * PTX of each access says which variable it goes to, and where its index comes from.
 */
#include "app/tools/analysis/findings/stack_variables.h"

#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "app/tools/analysis/findings/sine_path.h"
#include "app/tools/analysis/flow_graph.h"
#include "kernels/portable.h"

struct search {
    const struct mr_finder *finder;
    GArray *variables;
    size_t instruction;
    const struct mr_ptx_function *function; /* of that instruction */
};

static void destroy_variable(void *variable)
{
    mr_origins_destroy(&((struct mr_stack_variable *)variable)->trips);
}

static unsigned long size_of(const struct mr_ptx_function *function, long offset)
{
    const char *frame = memmem(function->text.data, function->text.size, "__local_depot", 13);
    size_t rest = frame ? function->text.size - (size_t)(frame - function->text.data) : 0;
    unsigned long end =
        frame ? mr_ptx_function_number(&(struct mr_ptx_function){.text = {frame, rest}}, "[") : 0;
    for (size_t i = 0; i < function->count; i++) {
        long other = mr_origins_variable_offset(&function->statements[i]);
        end = other > offset ? MR_MIN(end, (unsigned long)other) : end;
    }
    return end - MR_MIN(end, (unsigned long)offset);
}

/* Finds or adds the variable, and keeps the weightier cause. Its pointer lasts until the next. */
static struct mr_stack_variable *note(struct search *search, long offset, enum mr_stack_cause cause,
                                      enum mr_origin origin)
{
    offset = cause >= MR_STACK_ALLOCA ? -(long)cause : offset;
    struct mr_stack_variable *variable = NULL;
    for (guint i = 0; !variable && i < search->variables->len; i++) {
        variable = &g_array_index(search->variables, struct mr_stack_variable, i);
        bool is_same =
            variable->offset == offset && (offset < 0 || variable->function == search->function);
        variable = is_same ? variable : NULL;
    }
    if (!variable) {
        struct mr_stack_variable added = {search->function,
                                          offset,
                                          offset < 0 ? 0 : size_of(search->function, offset),
                                          .instruction = search->instruction,
                                          .trips = mr_origins_new(search->function),
                                          .parameter = -1};
        g_array_append_val(search->variables, added);
        variable =
            &g_array_index(search->variables, struct mr_stack_variable, search->variables->len - 1);
    }
    if (cause > variable->cause || (cause == variable->cause && origin > variable->origin)) {
        variable->cause = cause;
        variable->origin = origin;
        variable->instruction = search->instruction;
    }
    return variable;
}

/* Whether the access and its innermost loop both lie in one call of a library. */
static bool is_in_library_loop(const struct search *search)
{
    const struct mr_finder *finder = search->finder;
    const struct mr_instruction *instructions = finder->kernel->code->instructions;
    const struct mr_machine_loop *loop = NULL;
    for (size_t i = 0; i < finder->kernel->loop_count; i++) {
        bool holds = mr_machine_loop_holds(&finder->kernel->loops[i], search->instruction);
        loop = holds ? &finder->kernel->loops[i] : loop;
    }
    size_t place = instructions[search->instruction].place;
    size_t call = mr_analysis_users_place(finder->analysis, place);
    for (size_t i = 0; loop && loop->role == MR_ROLE_LIBRARY && call != place && i < loop->count;
         i++) {
        const struct mr_instruction *branch = &instructions[loop->members[i]];
        if (mr_flow_graph_steers(finder->kernel->code, loop, loop->members[i]) &&
            branch->place != call &&
            mr_analysis_users_place(finder->analysis, branch->place) == call) {
            return true;
        }
    }
    return false;
}

/* The kernel's parameter that a store copies from, counted from 0; or -1. */
static long copied_parameter(const struct mr_ptx_function *function,
                             const struct mr_ptx_statement *store)
{
    const GPtrArray *writers =
        g_hash_table_lookup(function->writers, store->words[store->word_count - 1]);
    const struct mr_ptx_statement *load = writers && writers->len == 1 ? writers->pdata[0] : NULL;
    if (!function->is_kernel || !load || !mr_text_starts(load->opcode, "ld.param") ||
        !load->address) {
        return -1;
    }
    g_auto(mr_origins) address = mr_origins_new(function);
    mr_origins_add(&address, load, load->address);
    g_autofree char *stem = g_strconcat(function->name, "_param_", NULL);
    g_autofree void **names = g_hash_table_get_keys_as_array(address.names, NULL);
    for (void **name = names; *name; name++) {
        if (mr_text_starts(*name, stem)) {
            return strtol((char *)*name + strlen(stem), NULL, 10);
        }
    }
    return -1;
}

static bool comes_from_alloca(const struct mr_origins *address)
{
    g_autofree void **inputs = g_hash_table_get_keys_as_array(address->inputs, NULL);
    void **input = inputs;
    while (*input && !mr_ptx_statement_is(*input, "alloca")) {
        input++;
    }
    return *input;
}

static void note_access(struct search *search, const struct mr_ptx_statement *access)
{
    g_auto(mr_origins) address = mr_origins_new(search->function);
    mr_origins_add(&address, access, access->address);
    if (comes_from_alloca(&address)) {
        note(search, 0, MR_STACK_ALLOCA, MR_ORIGIN_NONE);
    }
    g_autofree void **taken = g_hash_table_get_keys_as_array(address.variables, NULL);
    for (void **statement = taken; *statement; statement++) {
        long offset = mr_origins_variable_offset(*statement);

        struct mr_stack_variable *variable = note(search, offset, MR_STACK_UNKNOWN, MR_ORIGIN_NONE);
        if (!mr_ptx_statement_is(access, "ld")) {
            long parameter = copied_parameter(search->function, access);
            variable->is_written |=
                parameter < 0 || (variable->parameter >= 0 && parameter != variable->parameter);
            variable->parameter = variable->parameter < 0 ? parameter : variable->parameter;
        }
        mr_origins_add_trips(&variable->trips, &address);
    }
}

/* It comes after note_access of all accesses, since a remainder's index depends on a trip count. */
static void note_index(struct search *search, const struct mr_ptx_statement *access)
{
    g_auto(mr_origins) address = mr_origins_new(search->function);
    mr_origins_add(&address, access, access->address);
    g_autofree void **taken = g_hash_table_get_keys_as_array(address.variables, NULL);
    for (void **statement = taken; *statement; statement++) {
        long offset = mr_origins_variable_offset(*statement);

        const struct mr_origins *trips =
            &note(search, offset, MR_STACK_UNKNOWN, MR_ORIGIN_NONE)->trips;
        enum mr_origin origin = mr_origins_worst(&address, trips);
        g_autoptr(GPtrArray) loops = mr_finder_machine_loops(search->finder, &address);
        if ((origin != MR_ORIGIN_NONE || loops->len > 0) && is_in_library_loop(search)) {
            note(search, offset, MR_STACK_LIBRARY, MR_ORIGIN_NONE);
        } else if (mr_origin_words(origin)) {
            note(search, offset, MR_STACK_INDEX, origin);
        } else if (origin != MR_ORIGIN_NONE) {
            note(search, offset, MR_STACK_COMPUTED, origin);
        } else if (loops->len > 0) {
            note(search, offset, MR_STACK_COUNTER, MR_ORIGIN_NONE);
        }
    }
}

/* The function that a call's argument goes to, or NULL for a call through a pointer. */
static const char *callee_of(const struct mr_ptx_statement *call)
{
    size_t at = call->word_count > 1 && mr_text_starts(call->words[0], "retval");
    return call->word_count > 0 && *call->words[at] != '%' ? call->words[at] : NULL;
}

/* `reader` is the call that the store's value is passed to, or the store itself. */
static void note_escape(struct search *search, const struct mr_ptx_statement *store,
                        const struct mr_ptx_statement *reader)
{
    g_auto(mr_origins) value = mr_origins_new(search->function);
    for (size_t i = 1; i < store->word_count && strstr(store->opcode, "64"); i++) {
        mr_origins_add(&value, store, store->words[i]);
    }
    const char *callee = reader == store ? NULL : callee_of(reader);
    enum mr_stack_cause cause = g_strcmp0(callee, "vprintf") == 0  ? MR_STACK_PRINTF
                                : mr_sine_path_is_function(callee) ? MR_STACK_SINE
                                                                   : MR_STACK_ESCAPES;
    g_autofree void **taken = g_hash_table_get_keys_as_array(value.variables, NULL);
    for (void **statement = taken; *statement; statement++) {
        long offset = mr_origins_variable_offset(*statement);
        struct mr_stack_variable *variable = note(search, offset, cause, MR_ORIGIN_NONE);
        variable->callee = variable->instruction == search->instruction ? callee : variable->callee;
        if (cause != MR_STACK_ESCAPES) { /* the stores that fill it need no other cause */
            note(search, offset, MR_STACK_EXPLAINED, MR_ORIGIN_NONE);
        }
    }
}

/* A call's arguments are stored just before it, and its machine code may stand for any of them. */
static void note_call(struct search *search, const struct mr_ptx_statement *call)
{
    const struct mr_ptx_function *function = search->function;
    while (call + 1 < function->statements + function->count &&
           mr_text_starts(call->opcode, "st.param")) {
        call++;
    }
    for (const struct mr_ptx_statement *store = call;
         mr_ptx_statement_is(call, "call") && store > function->statements &&
         mr_text_starts((--store)->opcode, "st.param");) {
        note_escape(search, store, call);
    }
}

static bool is_access(const struct mr_instruction *instruction,
                      const struct mr_ptx_statement *statement)
{
    return mr_instruction_is(instruction, "LDL STL LD ST") && !instruction->spill && statement &&
           statement->address && !strstr(statement->opcode, ".param");
}

static void note_instruction(struct search *search, const struct mr_ptx_statement *statement)
{
    const struct mr_instruction *instruction =
        &search->finder->kernel->code->instructions[search->instruction];
    bool is_local = mr_instruction_is(instruction, "LDL STL") && !instruction->spill;
    if (is_local && mr_finder_is_in_sine(search->finder, search->instruction)) {
        note(search, 0, MR_STACK_SINE, MR_ORIGIN_NONE);
    } else if (is_access(instruction, statement)) {
        note_access(search, statement);
    } else if (is_local && (!search->function->is_kernel ||
                            (statement && (mr_ptx_statement_is(statement, "call") ||
                                           mr_text_starts(statement->opcode, "st.param"))))) {
        note(search, 0, MR_STACK_CALL, MR_ORIGIN_NONE);
    }
    if (statement && mr_instruction_is(instruction, "CALL")) {
        note_call(search, statement);
    } else if (statement && mr_instruction_is(instruction, "ST STG STS STL") &&
               mr_ptx_statement_is(statement, "st") && !strstr(statement->opcode, ".param")) {
        note_escape(search, statement, statement);
    }
}

GArray *mr_stack_variables_find(const struct mr_finder *finder)
{
    const struct mr_sass_function *code = finder->kernel->code;

    struct search search = {finder, g_array_new(FALSE, FALSE, sizeof(struct mr_stack_variable)), 0,
                            NULL};
    g_array_set_clear_func(search.variables, destroy_variable);

    for (size_t i = 0; i < code->count; i++) {
        search.instruction = i;
        search.function = mr_finder_function(finder, i);
        if (search.function) {
            note_instruction(&search, mr_finder_statement(finder, i));
        }
    }
    for (size_t i = 0; i < code->count; i++) {
        const struct mr_ptx_statement *statement = mr_finder_statement(finder, i);
        search.instruction = i;
        search.function = mr_finder_function(finder, i);
        if (is_access(&code->instructions[i], statement) && !mr_finder_is_in_sine(finder, i)) {
            note_index(&search, statement);
        }
    }
    return search.variables;
}
