#include "app/tools/sweep/arguments/arguments.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/tools/sweep/arguments/expression.h"
#include "kernels/portable.h"

#define MAX_BUFFER_BYTES (UINT64_C(1) << 42)
#define POINTER_BYTES 8
#define WIDEST_ALIGNMENT 16

/* TYPE=VALUE or TYPE[COUNT]=FILL. */
static bool read_spec(struct mr_buffer_fill *fill, bool *is_buffer, const char *text,
                      struct mr_error *error)
{
    *fill = (struct mr_buffer_fill){.count = 1};
    if (!mr_element_type_read(&fill->element, &text, error)) {
        return false;
    }
    *is_buffer = *text == '[';
    if (*is_buffer) {
        uint64_t count = 0;
        if (*++text != ']' && !mr_expression_read_whole(
                                  &text, 1, MAX_BUFFER_BYTES / fill->element.size, &count, error)) {
            return false;
        }
        if (*text++ != ']') {
            return MR_FAIL(error, "the length should end with ]");
        }
        fill->count = count;
    }
    text += strspn(text, " ");
    if (*text++ != '=' || !*text) {
        return MR_FAIL(error, "it needs a value, as in i32=1000 or f32[1000]=random");
    }
    return mr_buffer_fill_read(fill, text + strspn(text, " "), error);
}

static struct mr_input_buffer *add_input(struct mr_arguments *arguments, struct mr_error *error)
{
    if (arguments->input_count == MR_MAX_BUFFERS) {
        mr_error_set(error, "there can be at most %d buffers and symbols", MR_MAX_BUFFERS);
        return NULL;
    }
    return &arguments->inputs[arguments->input_count++];
}

/* Appends a value or a pointer to the last argument, and raises `alignment` to what it needs. */
static bool add_member(struct mr_arguments *arguments, const char *text, size_t *alignment,
                       struct mr_error *error)
{
    struct mr_argument *argument = &arguments->items[arguments->count - 1];
    struct mr_buffer_fill fill;
    bool is_buffer = false;
    bool is_null = strcmp(text, "null") == 0;
    if (!read_spec(&fill, &is_buffer, is_null ? "u64=0" : text, error)) {
        return false;
    }
    size_t needed = is_buffer ? POINTER_BYTES : fill.element.alignment;
    size_t offset = mr_align_up(argument->offset + argument->size, needed);
    size_t end = offset + (is_buffer ? POINTER_BYTES : fill.element.size);
    if (end > MR_MAX_ARGUMENT_BYTES) {
        return MR_FAIL(error, "the arguments take more than %d bytes", MR_MAX_ARGUMENT_BYTES);
    }
    *alignment = MR_MAX(*alignment, needed);
    argument->size = end - argument->offset;
    argument->kind = is_buffer || is_null                                     ? MR_ARGUMENT_POINTER
                     : fill.element.count > 1                                 ? MR_ARGUMENT_STRUCT
                     : fill.element.fields[0].scalar->kind == MR_SCALAR_FLOAT ? MR_ARGUMENT_FLOAT
                                                                              : MR_ARGUMENT_INTEGER;
    if (!is_buffer) {
        return mr_buffer_fill_make(&fill, arguments->count, arguments->bytes + offset, error);
    }
    struct mr_input_buffer *input = add_input(arguments, error);
    if (input) {
        *input = (struct mr_input_buffer){.fill = fill, .pointer_offset = offset};
        snprintf(input->label, sizeof input->label, "argument %zu", arguments->count);
    }
    return input != NULL;
}

/* A member ends at the first comma after its = that is not followed by another number. */
static size_t member_length(const char *text)
{
    size_t length = strcspn(text, strncmp(text, "null", 4) == 0 ? "," : "=");
    for (length += strcspn(text + length, ","); text[length];) {
        const char *next = text + length + 1;
        char *end = NULL;
        strtod(next, &end);
        if (end == next && next[strspn(next, " -")] != '(') {
            break;
        }
        length += 1 + strcspn(next, ",");
    }
    return length;
}

/* {SPEC,SPEC...}: a struct passed by value, which may hold pointers. */
static bool add_members(struct mr_arguments *arguments, const char *spec, struct mr_error *error)
{
    size_t length = strlen(spec) - 2;
    g_autofree char *list = g_strndup(spec + 1, length);
    size_t alignment = 1;
    bool ok = true;
    for (char *member = list; ok && member <= list + length;) {
        member += strspn(member, " ");
        char *end = member + member_length(member);
        *end = '\0';
        ok = add_member(arguments, member, &alignment, error);
        member = end + 1;
    }
    struct mr_argument *argument = &arguments->items[arguments->count - 1];
    argument->kind = MR_ARGUMENT_STRUCT;
    argument->size = mr_align_up(argument->size, alignment);
    return ok;
}

bool mr_arguments_add(struct mr_arguments *arguments, const char *spec, struct mr_error *error)
{
    if (arguments->count == MR_MAX_ARGUMENTS) {
        return MR_FAIL(error, "there can be at most %d arguments", MR_MAX_ARGUMENTS);
    }
    struct mr_argument *argument = &arguments->items[arguments->count++];
    argument->offset = mr_align_up(arguments->used_bytes, WIDEST_ALIGNMENT);
    size_t alignment = 1;
    bool ok = spec[0] == '{' && spec[strlen(spec) - 1] == '}'
                  ? add_members(arguments, spec, error)
                  : add_member(arguments, spec, &alignment, error);
    arguments->used_bytes = argument->offset + argument->size;
    return ok || MR_FAIL(error, "--arg '%.100s': %s", spec, error->message);
}

bool mr_arguments_add_symbol(struct mr_arguments *arguments, const char *text,
                             struct mr_error *error)
{
    struct mr_input_buffer *input = add_input(arguments, error);
    size_t length = strcspn(text, "=");
    if (!input) {
        return false;
    }
    if (length == 0 || length >= sizeof input->label ||
        !strchr(text + length + !!text[length], '=')) {
        return MR_FAIL(error, "--symbol '%.100s' is not NAME=SPEC, such as 'weights=f32[9]=random'",
                       text);
    }
    bool is_buffer = false;
    input->is_symbol = true;
    memcpy(input->label, text, length);
    for (const struct mr_input_buffer *other = arguments->inputs; other < input; other++) {
        if (strcmp(other->label, input->label) == 0) {
            return MR_FAIL(error, "--symbol names %s twice", input->label);
        }
    }
    return read_spec(&input->fill, &is_buffer, text + length + 1, error) ||
           MR_FAIL(error, "--symbol '%.100s': %s", text, error->message);
}
