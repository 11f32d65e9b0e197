#include "app/tools/sweep/restrict.h"

struct parameter {
    size_t star; /* the token of its last `*`, or 0 if it is no plain pointer */
    bool is_marked, is_read_only;
};

/* Reads the parameter that starts at `*token`, and moves on to the comma or bracket after it. */
static struct parameter take_parameter(const struct mr_source *file, size_t *token, size_t end)
{
    struct parameter parameter = {0};
    bool is_const = false;
    bool is_plain = true;
    int depth = 0; /* in a template's arguments */
    for (; *token < end && (depth > 0 || !mr_source_is(file, *token, ",")); ++*token) {
        size_t at = *token;
        depth += mr_source_is(file, at, "<") - mr_source_is(file, at, ">") -
                 2 * mr_source_is(file, at, ">>");
        if (mr_source_is(file, at, "( [ {")) {
            *token = MAX(at, file->tokens[at].partner);
            is_plain = false;
        } else if (depth == 0 && is_plain && mr_source_is(file, at, "*")) {
            parameter.is_read_only = is_const && !parameter.star;
            parameter.star = at;
        }
        is_plain &= !mr_source_is(file, at, "=");
        is_const |= depth == 0 && mr_source_is(file, at, "const");
        parameter.is_marked |= mr_source_is(file, at, "__restrict__ __restrict");
    }
    return is_plain ? parameter : (struct parameter){0};
}

static size_t read_parameters(const struct mr_restrict *change,
                              struct parameter parameters[MR_MAX_RESTRICTED])
{
    size_t count = 0;
    size_t end = change->file->tokens[change->kernel->parameters].partner;
    for (size_t token = change->kernel->parameters + 1; token < end; token++) {
        if (count == MR_MAX_RESTRICTED) {
            return 0;
        }
        parameters[count++] = take_parameter(change->file, &token, end);
    }
    return count;
}

struct mr_restrict mr_restrict_read(const struct mr_source *file,
                                    const struct mr_written_function *kernel, size_t count)
{
    struct mr_restrict change = {.file = file, .kernel = kernel};
    struct parameter parameters[MR_MAX_RESTRICTED] = {0};
    bool fits = read_parameters(&change, parameters) == count;
    for (size_t i = 0; fits && i < count; i++) {
        change.marked |= (uint64_t)(parameters[i].star && !parameters[i].is_marked) << i;
        change.read_only |= (uint64_t)parameters[i].is_read_only << i;
    }
    return change;
}

void mr_restrict_set(GArray *edits, const struct mr_restrict *change)
{
    struct parameter parameters[MR_MAX_RESTRICTED];
    size_t count = read_parameters(change, parameters);
    for (size_t i = 0; i < count; i++) {
        if (change->marked >> i & 1) {
            const char *after = change->file->tokens[parameters[i].star].text + 1;
            mr_edits_add(edits, change->file, after, 0, "%s",
                         g_ascii_isspace(*after) ? " __restrict__" : "__restrict__ ");
        }
    }
}
