#include "app/tools/sweep/arguments/signature.h"

#include <glib.h>
#include <string.h>

#include "app/support/text.h"

#define INTEGER_WORDS "bool char short int long signed unsigned"
#define FLOAT_WORDS "float double __half __nv_bfloat16"

/* Reads from the end, since the name and its template arguments may hold commas and brackets. */
char *mr_signature_parameter_type(const struct mr_cubin_kernel *kernel, size_t index)
{
    const char *signature = kernel->signature;
    const char *end = strrchr(signature, ')');
    size_t position = kernel->parameter_count;
    int depth = 0;
    for (const char *at = end; at && at > signature && depth >= 0;) {
        at--;
        depth += (strchr(")>]", *at) != NULL) - (strchr("(<[", *at) != NULL);
        if (depth < 0 || (depth == 0 && *at == ',')) {
            const char *start = at + 1 + strspn(at + 1, " ");
            if (--position == index) {
                return g_strndup(start, (size_t)(end - start));
            }
            end = at;
        }
    }
    return g_strdup("");
}

/* A type that is not known counts as a struct, which any argument of its size may fill. */
static enum mr_argument_kind kind_of(const char *type)
{
    const char *star = strrchr(type, '*');
    if (star && !strchr(star, '>')) {
        return MR_ARGUMENT_POINTER;
    }
    size_t length = strcspn(type, " ");
    return mr_text_among(type, length, INTEGER_WORDS) ? MR_ARGUMENT_INTEGER
           : mr_text_among(type, length, FLOAT_WORDS) ? MR_ARGUMENT_FLOAT
                                                      : MR_ARGUMENT_STRUCT;
}

bool mr_signature_explain(const struct mr_cubin_kernel *kernel, struct mr_error *error)
{
    mr_error_set(error, "%s; the kernel is %.300s", error->message, kernel->signature);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        mr_error_set(error, "%s%s%u%s", error->message, i == 0 ? ", with parameters of " : ", ",
                     kernel->parameter_bytes[i], i + 1 == kernel->parameter_count ? " bytes" : "");
    }
    return false;
}

static bool check_one(const struct mr_cubin_kernel *kernel, size_t index,
                      const struct mr_argument *argument, struct mr_error *error)
{
    static const char *const kinds[] = {[MR_ARGUMENT_INTEGER] = "an integer",
                                        [MR_ARGUMENT_FLOAT] = "a float",
                                        [MR_ARGUMENT_POINTER] = "a buffer",
                                        [MR_ARGUMENT_STRUCT] = "a vector or struct"};
    g_autofree char *type = mr_signature_parameter_type(kernel, index);
    enum mr_argument_kind wanted = kind_of(type);
    if (wanted != MR_ARGUMENT_STRUCT && wanted != argument->kind) {
        return MR_FAIL(error, "argument %zu is %s, and %s needs %s", index + 1,
                       kinds[argument->kind], type, kinds[wanted]);
    }
    return argument->size == kernel->parameter_bytes[index] ||
           MR_FAIL(error, "argument %zu has %zu bytes, and needs %u", index + 1, argument->size,
                   kernel->parameter_bytes[index]);
}

bool mr_signature_check(const struct mr_cubin_kernel *kernel, const struct mr_arguments *arguments,
                        struct mr_error *error)
{
    bool ok = arguments->count == kernel->parameter_count ||
              MR_FAIL(error, "%zu --arg given, and %zu needed", arguments->count,
                      kernel->parameter_count);
    for (size_t i = 0; ok && i < arguments->count; i++) {
        ok = check_one(kernel, i, &arguments->items[i], error);
    }
    return ok || mr_signature_explain(kernel, error);
}

bool mr_signature_find_symbols(const struct mr_cubin *cubin, const struct mr_arguments *arguments,
                               const char *symbols[MR_MAX_BUFFERS], struct mr_error *error)
{
    for (size_t i = 0; i < arguments->input_count; i++) {
        const struct mr_input_buffer *input = &arguments->inputs[i];
        if (!input->is_symbol) {
            continue;
        }
        const struct mr_cubin_variable *variable =
            mr_cubin_find_variable(cubin, input->label, error);
        if (!variable) {
            return MR_FAIL(error, "--symbol: %s", error->message);
        }
        if (mr_buffer_fill_bytes(&input->fill) > variable->bytes) {
            return MR_FAIL(error, "--symbol gives %s %zu bytes, and it holds %zu", input->label,
                           mr_buffer_fill_bytes(&input->fill), variable->bytes);
        }
        symbols[i] = variable->symbol;
    }
    return true;
}
