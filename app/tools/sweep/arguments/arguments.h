/* A kernel's input, from --arg and --symbol. docs/sweep.md has the grammar. */
#ifndef MR_APP_TOOLS_SWEEP_ARGUMENTS_ARGUMENTS_H
#define MR_APP_TOOLS_SWEEP_ARGUMENTS_ARGUMENTS_H

#include "app/tools/sweep/arguments/buffer_fill.h"

#define MR_MAX_ARGUMENTS 128
#define MR_MAX_BUFFERS 64
#define MR_MAX_ARGUMENT_BYTES 8192

enum mr_argument_kind {
    MR_ARGUMENT_INTEGER,
    MR_ARGUMENT_FLOAT,
    MR_ARGUMENT_POINTER,
    MR_ARGUMENT_STRUCT,
};

struct mr_argument {
    enum mr_argument_kind kind;
    size_t offset, size; /* in the `bytes` of struct mr_arguments */
};

/* Device memory that the kernel can see. */
struct mr_input_buffer {
    struct mr_buffer_fill fill;
    char label[96];        /* for messages: "argument 2", or a symbol's name */
    bool is_symbol;        /* it is from --symbol, and not from --arg */
    size_t pointer_offset; /* for --arg: where in `bytes` the buffer's address goes */
};

/* Zeroed, it is empty. */
struct mr_arguments {
    size_t count, used_bytes, input_count;
    struct mr_argument items[MR_MAX_ARGUMENTS];
    _Alignas(16) unsigned char bytes[MR_MAX_ARGUMENT_BYTES];
    struct mr_input_buffer inputs[MR_MAX_BUFFERS];
};

bool mr_arguments_add(struct mr_arguments *arguments, const char *spec, struct mr_error *error);

/* NAME=SPEC */
bool mr_arguments_add_symbol(struct mr_arguments *arguments, const char *text,
                             struct mr_error *error);

#endif
