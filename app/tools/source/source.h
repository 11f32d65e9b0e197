/*
 * Source files as tokens, unroll pragmas, #defines, functions and loops. This is no C++ parser: it
 * reads brackets and a few keywords, leaves out what it cannot follow, and expands no macro.
 */
#ifndef MR_APP_TOOLS_SOURCE_SOURCE_H
#define MR_APP_TOOLS_SOURCE_SOURCE_H

#include <glib.h>
#include <stdint.h>

#include "kernels/error.h"

enum mr_token_kind { MR_TOKEN_NAME, MR_TOKEN_NUMBER, MR_TOKEN_SIGN, MR_TOKEN_QUOTED };

/* What #pragma unroll asks for, other than a number of copies. */
enum { MR_ASKED_NOTHING = 0, MR_ASKED_FULL = -1, MR_ASKED_UNREADABLE = -2 };

struct mr_token {
    const char *text;
    uint32_t length, line;
    enum mr_token_kind kind;
    bool in_parentheses;
    size_t partner;     /* a bracket's other half; any other token's own index */
    long asked;         /* the factor or MR_ASKED_ value of a pragma just before the token */
    const char *factor; /* the name that this pragma gives as its factor, or NULL */
    /* The lines of the innermost #if branch around it, include guards aside; or zeros. */
    uint32_t branch_first, branch_last;
};

/* A `#pragma unroll` or `#pragma nounroll`, or the same written with _Pragma. */
struct mr_unroll_pragma {
    const char *text; /* a directive runs to the end of its line, with any comment */
    size_t length;
    const char *word;   /* where "unroll" or "nounroll" starts */
    long asked;         /* a number of copies, or an MR_ASKED_ value */
    const char *factor; /* the name that is its factor, or NULL */
    size_t next_token;
    uint32_t branch_last; /* the line that ends the innermost #if branch around it, or 0 */
};

struct mr_define {
    struct mr_token name;
    const char *value; /* without comments; NULL if it has parameters, is empty or spans lines */
    size_t value_length;
    bool is_constant; /* its value seems to name no variable */
};

struct mr_written_function {
    size_t name, parameters, body; /* tokens; the last two are opening brackets */
    uint32_t line, last_line;
    size_t first_loop, loop_count; /* its part of the source's `loops` */
};

struct mr_written_loop {
    const struct mr_source *source;
    const struct mr_written_function *function;
    size_t keyword, condition, body, end; /* tokens; `condition` is the opening parenthesis */
    uint32_t line, last_line;
    uint32_t test_line, test_last_line; /* of its condition */
    long asked;
    uint64_t step;  /* of its counter, if that is a known constant; else 0 */
    uint64_t trips; /* 0 unless the text gives their number */
    size_t bound;   /* the token N in a test like `i < N`, if N is no known constant; else 0 */
    bool leaves_early;
    const char *instance; /* its function's template arguments, such as "<float, 8>"; or NULL */
};

/* Upper bounds on the instructions that the text of one line can be compiled to. */
struct mr_line_operations {
    unsigned arithmetic, products, comparisons, accesses, collectives;
    unsigned extremes, specials; /* calls like fmaxf(); and calls like expf(), of one MUFU each */
    bool opaque;  /* a call, a macro or a division could be any amount of arithmetic */
    bool unknown; /* the line has a macro or a call, which could also access memory */
};

/* What a name stands for in one source. */
struct mr_source_name {
    const struct mr_written_function *function; /* the last of that name */
    const struct mr_define *constant;           /* the last #define that `is_constant` */
    size_t function_count, constant_count;
    bool is_code_macro; /* some #define of it is no constant */
    /* The tokens where it follows another name, as in `int n`, in and outside functions; or NULL.
     */
    GArray *inner, *outer;
};

struct mr_source {
    char *path, *text;
    char *saved;     /* the bytes on disk, from mr_source_file_load; NULL for UTF-16 */
    char *original;  /* as it is written, if `text` has its macros expanded; else NULL */
    GArray *origins; /* for a script's string, where `saved` has each byte: see python_string.h */
    struct mr_token *tokens; /* an empty token follows the last */
    struct mr_unroll_pragma *pragmas;
    struct mr_define *defines;
    struct mr_written_function *functions;
    struct mr_written_loop *loops;
    size_t token_count, pragma_count, define_count, function_count, loop_count;
    GArray *lines, *original_lines; /* the offset of each line in `text` and in `original` */
    GHashTable *names;              /* for mr_source_name */
    struct mr_source *next;
};

/* The files of one analysis, each read once. Starts zeroed. */
typedef struct mr_sources {
    struct mr_source *first;
} mr_sources;

/* Copies both strings, and finds the tokens, functions and loops of the text. */
struct mr_source *mr_sources_add(struct mr_sources *sources, const char *path, const char *text);
void mr_source_set_original(struct mr_source *source, const char *original);
const struct mr_source *mr_sources_find(const struct mr_sources *sources, const char *path);
void mr_sources_destroy(struct mr_sources *sources);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_sources, mr_sources_destroy)

/* Fills in the tokens, pragmas and defines. mr_sources_add calls it. */
void mr_source_tokenize(struct mr_source *source);

/* Fills in `names`, once the functions are known. mr_sources_add calls it. */
void mr_source_index_names(struct mr_source *source);

/* Never NULL. The token may be from another source. */
const struct mr_source_name *mr_source_name(const struct mr_source *source,
                                            const struct mr_token *token);

/* The length of the name or number that starts the text. */
size_t mr_source_word_length(const char *text);

/* Whether the token is one of a list such as "+ -". False for an index past the end. */
bool mr_source_is(const struct mr_source *source, size_t token, const char *words);
bool mr_tokens_equal(const struct mr_token *a, const struct mr_token *b);

/* NULL if the line is in no function, or if the source is NULL. */
const struct mr_written_function *mr_source_function_at(const struct mr_source *source,
                                                        uint32_t line);

/* The first loop whose keyword is on that line, or NULL. */
const struct mr_written_loop *mr_source_loop_on(const struct mr_source *source, uint32_t line);

/* The keyword of the line's first loop, or else a macro on the line that may start a loop. */
bool mr_source_find_loop_start(const struct mr_source *source, uint32_t line, size_t *token,
                               struct mr_error *error);

/* The last token of the statement that starts at token `first`. */
size_t mr_source_statement_end(const struct mr_source *source, size_t first);

/* The first token on that line or after it. */
size_t mr_source_line_start(const struct mr_source *source, uint32_t line);

/* The line that holds the byte at an offset into `text`. */
uint32_t mr_source_line_at(const struct mr_source *source, size_t offset);

/* A line of `text` without its indentation and its end; empty if there is no such line. */
const char *mr_source_text_line(const struct mr_source *source, uint32_t line, int *length);

/* The same of `original`, if there is one. */
const char *mr_source_line(const struct mr_source *source, uint32_t line, int *length);

struct mr_line_operations mr_source_operations(const struct mr_source *source, uint32_t line);

/* Fills in `step`, `trips` and `bound`, and `asked` where the factor is a constant's name. */
void mr_source_read_bounds(struct mr_written_loop *loop);

/* Whether the loop stands under a test such as `if (threadIdx.x == 0)`. */
bool mr_source_is_for_first_thread(const struct mr_written_loop *loop);

/* Whether the loop only copies into array elements, which needs no code if they are registers. */
bool mr_source_only_moves(const struct mr_written_loop *loop);

#endif
