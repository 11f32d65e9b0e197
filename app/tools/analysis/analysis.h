/*
 * The result of analysing a cubin: each kernel's loops in the source and in the SASS, how often
 * each was unrolled, and the findings. analyse.h computes it, and docs/inspect.md has the method. A
 * place is a source line with the inlined calls that led to it, as an index into `sass.places`.
 */
#ifndef MR_APP_TOOLS_ANALYSIS_ANALYSIS_H
#define MR_APP_TOOLS_ANALYSIS_ANALYSIS_H

#include "app/tools/source/source.h"
#include "app/tools/toolchain/compile.h"
#include "app/tools/toolchain/sass/sass.h"

#define MR_COPIES_UNKNOWN 0

enum mr_loop_unrolling {
    MR_LOOP_GONE,
    MR_LOOP_FULLY_UNROLLED,
    MR_LOOP_ROLLED,
    MR_LOOP_UNROLLED,
    MR_LOOP_UNKNOWN, /* still a loop, with a number of copies that could not be established */
};

/* One use of a loop of the source: a loop in a function has a use for each inlined call. */
struct mr_source_loop {
    const char *file; /* absolute, if it is on disk */
    uint32_t line;    /* of its `for`, `while` or `do` */
    enum mr_loop_unrolling unrolling;
    uint32_t copies;  /* of its body in one trip of the machine loop; in all, if fully unrolled */
    size_t main;      /* the machine loop that does most of its work, or MR_NONE */
    bool shares_line; /* with another loop, so a machine loop may come from either */
    const struct mr_written_loop *written;
    const struct mr_line_info *frame; /* a place in this use of the loop; NULL if it left no code */
    const struct mr_line_info *call;  /* what tells it from the loop's other uses; NULL if none */
};

enum mr_loop_role {
    MR_ROLE_MAIN,      /* from a source loop, and no remainder */
    MR_ROLE_REMAINDER, /* runs the trips that an unrolled loop leaves over */
    MR_ROLE_LIBRARY,   /* from no source loop, as for a loop inside sinf() */
    MR_ROLE_UNKNOWN,   /* its source could not be read */
};

/* A loop that is left in the machine code. */
struct mr_machine_loop {
    size_t *members; /* its instructions in order, with those of loops inside it */
    size_t count, head;
    size_t bytes;     /* with the NOPs among them */
    size_t parent;    /* a machine loop, or MR_NONE */
    size_t source;    /* a source loop, or MR_NONE, as for a loop inside sinf() */
    const char *file; /* NULL if there is no line information */
    uint32_t line, copies;
    enum mr_loop_role role;
    size_t mix[MR_UNIT_COUNT];
};

struct mr_finding {
    const char *kind;
    const char *file; /* may be NULL */
    uint32_t line;
    char sentence[400];
};

struct mr_kernel_analysis {
    const struct mr_cubin_kernel *kernel;
    const struct mr_sass_function *code;
    uint32_t spill_bytes; /* stored by spills; the loads are not counted */
    struct mr_source_loop *source_loops;
    struct mr_written_loop *written; /* for each source loop, with the template arguments put in */
    struct mr_machine_loop *loops;
    struct mr_finding *findings;
    size_t source_loop_count, loop_count, finding_count;
};

typedef struct mr_analysis {
    struct mr_cubin cubin;
    struct mr_sass sass;
    struct mr_sources sources;
    struct mr_kernel_analysis *kernels;
    size_t kernel_count;
    bool is_preprocessed; /* the sources are as the compiler saw them, with any edits */
} mr_analysis;

void mr_analysis_destroy(struct mr_analysis *analysis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_analysis, mr_analysis_destroy)

/*
 * The loop that starts on that line, or NULL. Of several uses, it gives the one whose machine loop
 * lies deepest. `file` is a path, its last part, or NULL for any.
 */
const struct mr_source_loop *mr_analysis_loop_at(const struct mr_kernel_analysis *kernel,
                                                 const char *file, uint32_t line);

/* Whether both are uses of one loop of the source. */
static inline bool mr_source_loops_are_one(const struct mr_source_loop *a,
                                           const struct mr_source_loop *b)
{
    return a->file == b->file && a->written->keyword == b->written->keyword;
}

static inline bool mr_line_info_is_on_test(const struct mr_line_info *place,
                                           const struct mr_written_loop *loop)
{
    return place->line >= loop->test_line && place->line <= loop->test_last_line;
}

/* Whether the loop's body has no line of its own. */
static inline bool mr_loop_is_all_on_test(const struct mr_written_loop *loop)
{
    return loop->line >= loop->test_line && loop->last_line <= loop->test_last_line;
}

/* Whether the file is the toolkit's or the system's, so that its loops are not the user's. */
bool mr_analysis_is_system_header(const char *path);

/* `place` or its nearest inlining caller whose source was read; or else MR_NONE. */
size_t mr_analysis_users_place(const struct mr_analysis *analysis, size_t place);

/* Whether any instruction of the kernel came from those lines, or was inlined there. */
bool mr_analysis_has_code(const struct mr_analysis *analysis,
                          const struct mr_kernel_analysis *kernel, const struct mr_source *source,
                          uint32_t first_line, uint32_t last_line);

const char *mr_loop_role_name(enum mr_loop_role role);

/* "gone", "fully-unrolled", "rolled", "unrolled" or "unknown". */
const char *mr_loop_unrolling_name(enum mr_loop_unrolling unrolling);

/* In words, such as "unrolled 4 times". */
struct mr_loop_words {
    char text[128];
};
struct mr_loop_words mr_loop_describe(const struct mr_source_loop *loop);

/* Such as ", as called from line 7"; empty if the loop has just one use. */
struct mr_loop_words mr_loop_describe_call(const struct mr_source_loop *loop);

#endif
