/* Each line of the input is tried as an --arg, a --symbol and a --grid. */
#include <stdlib.h>
#include <string.h>

#include "app/tools/sweep/arguments/arguments.h"
#include "app/tools/sweep/arguments/expression.h"

#define MOST_BYTES 4096

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_line(struct mr_arguments *arguments, const char *line)
{
    struct mr_error error;
    char *text = mr_expression_expand_block(line, (struct mr_extent){1024, 1, 1});
    const char *rest = text;
    mr_extent_read(&rest, "xX,", &(struct mr_extent){0}, &error);
    size_t before = arguments->input_count;
    bool ok = mr_arguments_add(arguments, text, &error);
    if (!ok) {
        before = arguments->input_count;
        ok = mr_arguments_add_symbol(arguments, text, &error);
    }
    for (size_t i = before; ok && i < arguments->input_count; i++) {
        const struct mr_buffer_fill *fill = &arguments->inputs[i].fill;
        void *memory =
            mr_buffer_fill_bytes(fill) <= MOST_BYTES ? calloc(mr_buffer_fill_bytes(fill), 1) : NULL;
        if (memory && !mr_buffer_fill_make(fill, i, memory, &error)) {
            abort(); /* a buffer that was accepted must be possible to fill */
        }
        free(memory);
    }
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    struct mr_arguments *arguments = calloc(1, sizeof *arguments);
    /* Arguments that name a file are left to fuzz_npy.c. */
    for (char *rest = arguments && text && !strcasestr(text, ".npy") ? text : NULL; rest;) {
        try_line(arguments, strsep(&rest, "\n"));
    }
    free(arguments);
    free(text);
    return 0;
}
