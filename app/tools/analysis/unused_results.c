/* Follows the loop's results from variable to variable, to see if any leaves the kernel. */
#include "app/tools/analysis/unused_results.h"

#define MAX_CARRIERS 64
#define ASSIGNS "= += -= *= /= %= <<= >>= &= |= ^="
#define PURE                                                                                       \
    "if for while sizeof float double int min max abs fma fmaf fabs fabsf fmin fminf fmax fmaxf "  \
    "sqrt sqrtf rsqrt rsqrtf sin sinf cos cosf exp expf log logf pow powf tanhf __ldg __sinf "     \
    "__cosf __expf __logf"

struct trail {
    const struct mr_source *source;
    const struct mr_written_function *function;
    size_t carriers[MAX_CARRIERS], count; /* the names of the variables that hold a result */
    bool returned;
};

static bool is_carrier(const struct trail *trail, size_t at)
{
    const struct mr_token *tokens = trail->source->tokens;
    for (size_t i = 0; i < trail->count; i++) {
        if (mr_tokens_equal(&tokens[at], &tokens[trail->carriers[i]])) {
            return !mr_source_is(trail->source, at - 1, ". ->");
        }
    }
    return false;
}

static size_t statement_start(const struct mr_source *source, size_t at)
{
    while (at > 0 && !mr_source_is(source, at - 1, "; { }")) {
        at--;
    }
    return at;
}

/* Whether the name is a local variable, and not a pointer, a reference or shared memory. */
static bool is_private(const struct trail *trail, size_t name)
{
    const struct mr_source *source = trail->source;
    size_t at = trail->function->body;
    while (at < name && !mr_tokens_equal(&source->tokens[at], &source->tokens[name])) {
        at++;
    }
    size_t start = statement_start(source, at);
    start += mr_source_is(source, start, "for") ? 2 : 0;
    bool declared =
        start < at && source->tokens[start].kind == MR_TOKEN_NAME &&
        source->tokens[start + 1].kind == MR_TOKEN_NAME &&
        !mr_source_is(source, start, "return else do") &&
        (source->tokens[at - 1].kind == MR_TOKEN_NAME || mr_source_is(source, at - 1, ","));
    for (size_t i = start; declared && i < at; i++) {
        declared = !mr_source_is(source, i,
                                 "__shared__ __attribute__ static extern volatile __restrict__");
    }
    /* Indexing writes to the variable only if it is an array: `auto` can hide a pointer. */
    return declared && (!mr_source_is(source, name + 1, "[") || mr_source_is(source, at + 1, "["));
}

/* Adds the variable that the assignment or increment at `sign` writes. False if not private. */
static bool add_written(struct trail *trail, size_t sign)
{
    const struct mr_source *source = trail->source;
    bool prefix =
        mr_source_is(source, sign, "++ --") && source->tokens[sign + 1].kind == MR_TOKEN_NAME;
    size_t name = prefix ? sign + 1 : sign - 1;
    while (name > 2 && (mr_source_is(source, name, "]") || mr_source_is(source, name - 1, "."))) {
        name = mr_source_is(source, name, "]") ? source->tokens[name].partner - 1 : name - 2;
    }
    if (source->tokens[name].kind != MR_TOKEN_NAME || mr_source_is(source, name - 1, "* ->") ||
        !is_private(trail, name) || trail->count == MAX_CARRIERS) {
        return false;
    }
    if (!is_carrier(trail, name)) {
        trail->carriers[trail->count++] = name;
    }
    return true;
}

static bool add_all_written(struct trail *trail, size_t first, size_t last)
{
    const struct mr_source *source = trail->source;
    for (size_t at = first; at <= last && at < source->token_count; at++) {
        bool calls = source->tokens[at].kind == MR_TOKEN_NAME &&
                     mr_source_is(source, at + 1, "(") && !mr_source_is(source, at, PURE);
        if (calls || mr_source_is(source, at, "return goto asm") ||
            (mr_source_is(source, at, ASSIGNS " ++ --") && !add_written(trail, at))) {
            return false;
        }
    }
    return true;
}

/* Whether the token is between the brackets of a `for`, whose semicolons end no statement. */
static bool is_in_header(const struct trail *trail, size_t use)
{
    const struct mr_source *source = trail->source;
    for (size_t at = trail->function->body; at < use; at++) {
        if (mr_source_is(source, at, "for") && source->tokens[at + 1].partner > use) {
            return true;
        }
    }
    return false;
}

/* The statement that reads a result must itself only write private variables, or return it. */
static bool follow(struct trail *trail, size_t use)
{
    const struct mr_source *source = trail->source;
    size_t start = statement_start(source, use);
    if (mr_source_is(source, start, "return")) {
        trail->returned = true;
        return true;
    }
    return !mr_source_is(source, use - 1, "&") && !mr_source_is(source, start, "if while") &&
           !is_in_header(trail, use) &&
           !mr_source_is(source, mr_source_statement_end(source, start), "}") &&
           add_all_written(trail, start, mr_source_statement_end(source, start));
}

/* Follows each use of a variable that holds a result, except in the tokens `first` to `last`. */
static bool stays_private(struct trail *trail, size_t first, size_t last, size_t counter)
{
    const struct mr_token *tokens = trail->source->tokens;
    size_t body = trail->function->body;
    for (size_t known = 0; known != trail->count;) {
        known = trail->count;
        for (size_t at = body; at < tokens[body].partner; at++) {
            bool counts = counter && mr_tokens_equal(&tokens[at], &tokens[counter]);
            if ((at < first || at > last) && !counts && is_carrier(trail, at) &&
                !follow(trail, at)) {
                return false;
            }
        }
    }
    return true;
}

/* Whether every call of the function drops the result, or stores it where nothing reads it. */
static bool callers_ignore(const struct mr_sources *sources, const struct mr_token *name)
{
    size_t calls = 0;
    for (const struct mr_source *source = sources->first; source; source = source->next) {
        for (size_t i = 0; i < source->function_count; i++) {
            const struct mr_written_function *function = &source->functions[i];
            for (size_t at = function->body; at < source->tokens[function->body].partner; at++) {
                if (!mr_tokens_equal(&source->tokens[at], name)) {
                    continue;
                }
                struct trail trail = {.source = source, .function = function};
                size_t start = statement_start(source, at);
                size_t end = mr_source_statement_end(source, start);
                if (mr_source_is(source, start, "if while for") ||
                    !add_all_written(&trail, start, at - 1) ||
                    !stays_private(&trail, start, end, 0) || trail.returned) {
                    return false;
                }
                calls++;
            }
        }
    }
    return calls > 0;
}

const struct mr_token *mr_unused_results_find(const struct mr_sources *sources,
                                              const struct mr_written_loop *loop)
{
    const struct mr_source *source = loop->source;
    struct trail trail = {.source = source, .function = loop->function};
    if (!add_all_written(&trail, loop->body, loop->end) || trail.count == 0) {
        return NULL;
    }
    /* A counter that the loop declares ends with it, and its name may be used again. */
    size_t counter = loop->condition + 2;
    bool declares = source->tokens[counter].kind == MR_TOKEN_NAME;
    while (declares && source->tokens[counter + 1].kind == MR_TOKEN_NAME) {
        counter++;
    }
    bool unused =
        add_all_written(&trail, loop->condition, source->tokens[loop->condition].partner) &&
        stays_private(&trail, loop->keyword, loop->end, declares ? counter : 0) &&
        (!trail.returned || callers_ignore(sources, &source->tokens[loop->function->name]));
    return unused ? &source->tokens[trail.carriers[0]] : NULL;
}
