/*
 * Source files as tokens, functions and loops. This is no C++ parser: it reads brackets and a few
 * keywords, and leaves out what it cannot follow. It expands no macro: see macro_expansion.h.
 */
#ifndef MR_APP_TOOLS_ANALYSIS_SOURCE_H
#define MR_APP_TOOLS_ANALYSIS_SOURCE_H

#include <stdint.h>

#include "kernels/error.h"

enum mr_token_kind { MR_TOKEN_NAME, MR_TOKEN_NUMBER, MR_TOKEN_SIGN, MR_TOKEN_QUOTED };

/* What #pragma unroll asks for, if it is no factor. */
enum { MR_ASKED_NOTHING = 0, MR_ASKED_FULL = -1, MR_ASKED_UNREADABLE = -2 };

struct mr_token {
    const char *text;
    uint32_t length, line;
    enum mr_token_kind kind;
    size_t partner;     /* a bracket's other half; any other token's own index */
    long asked;         /* by a pragma just before it */
    const char *factor; /* the rest of that pragma, or NULL */
    /* The lines of the innermost #if branch around it, include guards aside; or zeros. */
    uint32_t branch_first, branch_last;
};

/* Members that are size_t are indices of tokens. */
struct mr_written_function {
    size_t name, parameters, body; /* the last two are opening brackets */
    uint32_t line, last_line;
};

struct mr_written_loop {
    const struct mr_source *source;
    const struct mr_written_function *function;
    size_t keyword, condition, body, end; /* `condition` is a (, and `end` the last token */
    uint32_t line, last_line;
    uint32_t test_line, test_last_line; /* of its condition */
    long asked;
    uint64_t step;  /* of its counter, if that is a known constant; else 0 */
    uint64_t trips; /* likewise */
    size_t bound;   /* the name that its test compares the counter with, if that is all; else 0 */
    bool leaves_early;
    const char *instance; /* such as "<float, 8>", if its function is that template's; else NULL */
};

/* What the text of one line could be compiled to, at most. */
struct mr_line_operations {
    unsigned arithmetic, products, comparisons, accesses, collectives;
    unsigned extremes, specials; /* fmaxf() and its kin; and what takes one MUFU, such as expf() */
    bool opaque;  /* a call, a macro or a division could be any amount of arithmetic */
    bool unknown; /* it has a macro, or a call that could also load */
};

struct mr_source {
    char *path, *text;
    char *original;          /* as it is written, if `text` has its macros expanded; else NULL */
    struct mr_token *tokens; /* an empty one follows the last */
    struct mr_written_function *functions;
    struct mr_written_loop *loops;
    struct mr_token *macros;    /* the names of those that stand for more than a constant */
    struct mr_token *constants; /* the names of the others, which their text follows */
    size_t token_count, function_count, loop_count, macro_count, constant_count;
    struct mr_source *next;
};

/* The files of one analysis, each read once. Starts zeroed. */
struct mr_sources {
    struct mr_source *first;
};

/* It copies both strings. */
struct mr_source *mr_sources_add(struct mr_sources *sources, const char *path, const char *text,
                                 struct mr_error *error);
const struct mr_source *mr_sources_find(const struct mr_sources *sources, const char *path);
void mr_sources_destroy(struct mr_sources *sources);

bool mr_source_tokenize(struct mr_source *source, struct mr_error *error);

/* If a _Pragma("...") starts there, the end of it; else NULL. `words` gets what follows its quote.
 */
const char *mr_source_pragma_end(const char *at, const char **words);

/* Whether the token is one of a list such as "+ -". An index past the end is nothing. */
bool mr_source_is(const struct mr_source *source, size_t token, const char *words);
bool mr_tokens_equal(const struct mr_token *a, const struct mr_token *b);

/* NULL if the line is in none, or if the source is NULL. */
const struct mr_written_function *mr_source_function_at(const struct mr_source *source,
                                                        uint32_t line);

/* The first loop whose keyword is on that line, or NULL. */
const struct mr_written_loop *mr_source_loop_on(const struct mr_source *source, uint32_t line);

/* That loop's keyword; or else the name of a macro on the line that may start with a loop. */
bool mr_source_find_loop_start(const struct mr_source *source, uint32_t line, size_t *token,
                               struct mr_error *error);

/* The last token of the statement that starts there. */
size_t mr_source_statement_end(const struct mr_source *source, size_t first);

/* The first token on that line or after it. */
size_t mr_source_line_start(const struct mr_source *source, uint32_t line);

/* A line without its indentation and its end; empty if there is no such line. */
const char *mr_source_line(const struct mr_source *source, uint32_t line, int *length);

struct mr_line_operations mr_source_operations(const struct mr_source *source, uint32_t line);

/* Fills in `step`, `trips` and `bound`, and `asked` where the factor is a constant's name. */
void mr_source_read_bounds(struct mr_written_loop *loop);

/* Whether it stands under a test such as `if (threadIdx.x == 0)`. */
bool mr_source_is_for_first_thread(const struct mr_written_loop *loop);

/* Whether its body just assigns to elements of arrays, which in registers can take no instruction.
 */
bool mr_source_only_moves(const struct mr_written_loop *loop);

#endif
