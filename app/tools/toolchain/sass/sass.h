/* Machine code as nvdisasm lists it, with the source line of each instruction. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_SASS_SASS_H
#define MR_APP_TOOLS_TOOLCHAIN_SASS_SASS_H

#include "app/tools/toolchain/cubin.h"

#define MR_NONE SIZE_MAX

enum mr_unit {
    MR_UNIT_FP64,
    MR_UNIT_FP32, /* with half precision and the special functions */
    MR_UNIT_TENSOR,
    MR_UNIT_INTEGER,
    MR_UNIT_MEMORY,
    MR_UNIT_BRANCH,
    MR_UNIT_OTHER,
    MR_UNIT_COUNT,
};

/*
 * A place is a source line together with the chain of inlined calls that led to it. Equal places
 * have the same index in the `places` of struct mr_sass.
 */
struct mr_line_info {
    const char *file;
    uint32_t line;
    size_t caller;       /* a place, or MR_NONE */
    const char *inlined; /* the interned symbol of the inlined function that it is in, or NULL */

    /* The analysis fills in the rest: see call_repair.h. */
    bool is_callback;  /* it is in a lambda or a function object, and `inlined` is NULL */
    bool is_uncertain; /* its caller may be another inlined copy of the same line */
    size_t lambda;     /* the token that opens the body of the lambda that it is in, or 0 */
};

struct mr_instruction {
    const char *text;     /* such as "@P0 BRA .L_x_1" */
    const char *operands; /* the end of `text` */
    const char *label;    /* the label before this instruction, or NULL */
    char opcode[40];      /* with its modifiers */
    uint32_t address;
    uint32_t bytes;    /* with the NOPs that follow it */
    uint32_t ptx_line; /* in its function's `ptx_section`, from 1; or 0 */
    enum mr_unit unit;
    bool predicated, spill;
    bool inherits;                 /* `place` was listed before a label, so it may be wrong */
    bool starts_function;          /* the kernel, or a subroutine that follows it */
    size_t target;                 /* of a branch: an index in the function, or MR_NONE */
    size_t first_case, case_count; /* of a jump through a table, among the function's `cases` */
    size_t place;                  /* or MR_NONE */
};

struct mr_sass_function {
    const char *symbol;
    const char *ptx_section;             /* the section of the cubin that holds its PTX, or NULL */
    struct mr_instruction *instructions; /* without NOPs, padding and uncalled subroutines */
    size_t count;
    size_t *cases; /* indices of instructions */
    size_t case_count;
    size_t first_place, place_count; /* with the inlined calls that no instruction is credited to */
};

struct mr_sass {
    struct mr_sass_function *functions;
    GHashTable *by_symbol; /* each function, under its symbol */
    size_t function_count;
    struct mr_line_info *places;
    size_t place_count;
    char *listing; /* owns the strings */
};

/* False if there is no nvdisasm; the error says how to get it. */
bool mr_sass_available(struct mr_error *error);

/* False with no nvdisasm, or for an architecture, such as 61, whose code has another layout. */
bool mr_sass_can_read(int arch, struct mr_error *error);

/* `only` is a kernel of the cubin, or NULL for all. Destroy the result either way. */
bool mr_sass_read(struct mr_sass *sass, const struct mr_cubin *cubin,
                  const struct mr_cubin_kernel *only, struct mr_error *error);

/* Parses the output of `nvdisasm -c -gi -gp`, and takes ownership of it. */
void mr_sass_parse(struct mr_sass *sass, char *listing);
void mr_sass_destroy(struct mr_sass *sass);

/* The index of the place in an array of places. It is added, unless `indices` has seen it. */
size_t mr_sass_add_place(GArray *places, GHashTable *indices, struct mr_line_info place);
GHashTable *mr_sass_new_indices(void);

const char *mr_unit_name(enum mr_unit unit);

/* Whether the opcode is one of a list such as "LDG LDS", whatever modifiers follow. */
bool mr_instruction_is(const struct mr_instruction *instruction, const char *opcodes);

/* The 32-bit words that a load or a store moves. */
uint32_t mr_instruction_words(const struct mr_instruction *instruction);

#endif
