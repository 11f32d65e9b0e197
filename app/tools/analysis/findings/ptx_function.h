/* The PTX that -lineinfo embeds in a cubin, read a function at a time into statements and loops. */
#ifndef MR_APP_TOOLS_ANALYSIS_FINDINGS_PTX_FUNCTION_H
#define MR_APP_TOOLS_ANALYSIS_FINDINGS_PTX_FUNCTION_H

#include "app/tools/analysis/analysis.h"

struct mr_ptx_statement {
    const char *opcode; /* with its modifiers, such as "ld.local.f32" */
    const char *guard;  /* the predicate that it runs under, or NULL */
    bool is_negated;    /* it runs if the guard is false */
    const char **words; /* its registers, names and numbers; it writes the first `written` */
    size_t word_count, written;
    const char *address; /* the first word in square brackets, or NULL */
    uint32_t line;
    size_t target; /* the statement that it branches to, or MR_NONE */
    size_t loop;   /* the innermost that holds it, or MR_NONE */
};

struct mr_ptx_function {
    struct mr_bytes text;
    const char *name;
    bool is_kernel;
    struct mr_ptx_statement *statements;
    struct mr_machine_loop *loops; /* their members are statements */
    size_t count, loop_count;
    GHashTable *writers; /* from a register to a GPtrArray of the statements that write it */
    GStringChunk *strings;
};

struct mr_ptx_module;

/* `text` may be empty, and must outlive the module. */
struct mr_ptx_module *mr_ptx_module_new(struct mr_bytes text);
void mr_ptx_module_free(struct mr_ptx_module *module);

/* The function that holds a line of the text, or NULL. The module owns it. */
const struct mr_ptx_function *mr_ptx_module_function_at(struct mr_ptx_module *module,
                                                        uint32_t line);

/* The statement that starts on the line or runs over it; NULL in the function's heading. */
const struct mr_ptx_statement *mr_ptx_function_statement_at(const struct mr_ptx_function *function,
                                                            uint32_t line);

/* Whether `inner`, which may be MR_NONE, is the loop `outer` or lies inside it. */
bool mr_ptx_function_nests(const struct mr_ptx_function *function, size_t outer, size_t inner);

/* The statement that runs next if this one does not branch, or MR_NONE. */
size_t mr_ptx_function_next(const struct mr_ptx_function *function, size_t statement);

/* The number after some words of the function's text, such as ".minnctapersm "; or 0. */
unsigned long mr_ptx_function_number(const struct mr_ptx_function *function, const char *before);

/* Whether the opcode is one of a list such as "ld st", whatever modifiers follow. */
bool mr_ptx_statement_is(const struct mr_ptx_statement *statement, const char *opcodes);

#endif
