#include "app/tools/source/source.h"

#include <stdlib.h>
#include <string.h>

#include "app/support/sorted.h"
#include "app/support/text.h"
#include "kernels/portable.h"

#define MAX_NESTING 256
#define NOT_NAMES                                                                                  \
    "if for while switch catch __launch_bounds__ __attribute__ __align__ alignas noexcept "        \
    "decltype __maxnreg__ __cluster_dims__"

static size_t after_bracket(const struct mr_source *source, size_t token)
{
    return token < source->token_count ? MR_MAX(source->tokens[token].partner, token) + 1 : token;
}

/* The last token of a block, or of a statement that holds no other. */
static size_t plain_end(const struct mr_source *source, size_t at)
{
    if (mr_source_is(source, at, "{")) {
        return source->tokens[at].partner;
    }
    while (at < source->token_count && !mr_source_is(source, at, "; }")) {
        at = after_bracket(source, at);
    }
    return at;
}

size_t mr_source_statement_end(const struct mr_source *source, size_t first)
{
    bool is_do[MAX_NESTING]; /* each `if` and `do` whose statement has not ended */
    size_t open = 0;
    for (size_t at = first;;) {
        while (mr_source_is(source, at, "if for while switch do") ||
               (mr_source_is(source, at + 1, "for while do") &&
                source->tokens[at].kind == MR_TOKEN_NAME)) { /* a macro before a loop */
            if (mr_source_is(source, at, "if do") && open < MAX_NESTING) {
                is_do[open++] = mr_source_is(source, at, "do");
            }
            bool has_condition = mr_source_is(source, at, "if for while switch");
            at += 1 + mr_source_is(source, at + 1, "constexpr");
            at = has_condition ? after_bracket(source, at) : at;
        }
        size_t end = plain_end(source, at);
        while (open > 0 && (is_do[open - 1] || !mr_source_is(source, end + 1, "else"))) {
            end = is_do[--open] ? plain_end(source, end + 1) : end;
        }
        if (open == 0) {
            return MR_MIN(end, source->token_count);
        }
        open--;
        at = end + 2;
    }
}

static void find_functions(struct mr_source *source)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof *source->functions);
    size_t parameters = 0; /* the first ( after a name, in this declaration */
    size_t start = 0;
    for (size_t at = 1; at < source->token_count; at++) {
        const struct mr_token *token = &source->tokens[at];
        if (mr_source_is(source, at, "(")) {
            /* In `MACRO(x) void name(`, the second parenthesis opens the parameters. */
            if (!mr_source_is(source, at - 1, NOT_NAMES) &&
                (!parameters || mr_source_is(source, at - 2, "void"))) {
                parameters = at;
            }
            at = MR_MAX(token->partner, at);
        } else if (mr_source_is(source, at, "; { }")) {
            bool is_type = false;
            for (size_t i = start; i + 2 < parameters && !is_type; i++) {
                is_type = mr_source_is(source, i, "namespace");
            }
            if (parameters && !is_type && token->partner > at) {
                struct mr_written_function function = {
                    parameters - 1, parameters, at, source->tokens[parameters - 1].line,
                    .last_line = source->tokens[token->partner].line};
                g_array_append_val(functions, function);
                at = token->partner;
            }
            parameters = 0;
            start = at + 1;
        }
    }
    source->functions = g_array_steal(functions, &source->function_count);
}

const struct mr_written_function *mr_source_function_at(const struct mr_source *source,
                                                        uint32_t line)
{
    size_t count = source ? source->function_count : 0;
    size_t i = 0;
    MR_SORTED_FIND(i, count, source->functions[i].last_line < line);
    return i < count && source->functions[i].line <= line ? &source->functions[i] : NULL;
}

const struct mr_written_loop *mr_source_loop_on(const struct mr_source *source, uint32_t line)
{
    size_t i = 0;
    MR_SORTED_FIND(i, source->loop_count, source->loops[i].line < line);
    return i < source->loop_count && source->loops[i].line == line ? &source->loops[i] : NULL;
}

/* Whether the token starts NAME(...) in a function, with a statement right after it. */
static bool is_loop_macro(const struct mr_source *source, size_t token)
{
    const struct mr_token *name = &source->tokens[token];
    const struct mr_written_function *function = mr_source_function_at(source, name->line);
    if (!function || token < function->body || name->kind != MR_TOKEN_NAME ||
        mr_source_is(source, token, "if constexpr while switch") ||
        !mr_source_is(source, token + 1, "(")) {
        return false;
    }
    size_t after = source->tokens[token + 1].partner + 1;
    return mr_source_is(source, after, "{") ||
           (after < source->token_count && source->tokens[after].kind == MR_TOKEN_NAME);
}

bool mr_source_find_loop_start(const struct mr_source *source, uint32_t line, size_t *token,
                               struct mr_error *error)
{
    const struct mr_written_loop *loop = mr_source_loop_on(source, line);
    if (loop) {
        *token = loop->keyword;
        return true;
    }
    for (*token = mr_source_line_start(source, line);
         *token < source->token_count && source->tokens[*token].line == line; ++*token) {
        if (mr_source_is(source, *token, "for") || is_loop_macro(source, *token)) {
            return true;
        }
    }
    return MR_FAIL(error, "no loop starts on line %u", line);
}

static bool read_loop(struct mr_written_loop *loop)
{
    const struct mr_source *source = loop->source;
    const struct mr_token *tokens = source->tokens;
    loop->end = mr_source_statement_end(source, loop->keyword);
    if (mr_source_is(source, loop->keyword, "do")) {
        loop->body = loop->keyword + 1;
        loop->condition = tokens[loop->end - 1].partner;
    } else {
        loop->condition = loop->keyword + 1;
        loop->body = after_bracket(source, loop->condition);
    }
    loop->line = tokens[loop->keyword].line;
    loop->last_line = tokens[loop->end].line;
    loop->test_line = tokens[loop->condition - 1].line;
    loop->test_last_line = tokens[tokens[loop->condition].partner].line;
    loop->asked = tokens[loop->keyword].asked;
    for (size_t at = loop->body; at < loop->end; at++) {
        loop->leaves_early |= mr_source_is(source, at, "break return goto");
    }
    bool runs_once = mr_source_is(source, loop->condition + 1, "0 false") &&
                     mr_source_is(source, loop->condition + 2, ")");
    return mr_source_is(source, loop->condition, "(") && !runs_once;
}

static void find_loops(struct mr_source *source)
{
    g_autoptr(GArray) loops = g_array_new(FALSE, FALSE, sizeof *source->loops);
    /* By token. The `while` that ends a `do` has a condition that is taken already. */
    bool *is_condition = g_new0(bool, source->token_count + 1);
    for (size_t i = 0; i < source->function_count; i++) {
        struct mr_written_function *function = &source->functions[i];
        function->first_loop = loops->len;
        for (size_t at = function->body; at < source->tokens[function->body].partner; at++) {
            struct mr_written_loop loop = {.source = source, .function = function, .keyword = at};
            if (mr_source_is(source, at, "for while do") && !is_condition[at + 1] &&
                read_loop(&loop)) {
                mr_source_read_bounds(&loop);
                is_condition[loop.condition] = true;
                g_array_append_val(loops, loop);
            }
        }
        function->loop_count = loops->len - function->first_loop;
    }
    g_free(is_condition);
    source->loops = g_array_steal(loops, &source->loop_count);
}

static GArray *find_lines(const char *text)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t at = 0; at == 0 || text[at - 1]; at++) {
        if (at == 0 || text[at - 1] == '\n' || !text[at]) {
            g_array_append_val(lines, at);
        }
    }
    return lines;
}

static const char *cut_line(const char *text, const GArray *lines, uint32_t line, int *length)
{
    text += g_array_index(lines, size_t, CLAMP(line, 1, lines->len) - 1);
    text += strspn(text, " \t");
    *length = (int)strcspn(text, "\n");
    *length -= *length > 0 && text[*length - 1] == '\r';
    return text;
}

const char *mr_source_text_line(const struct mr_source *source, uint32_t line, int *length)
{
    return cut_line(source->text, source->lines, line, length);
}

const char *mr_source_line(const struct mr_source *source, uint32_t line, int *length)
{
    return source->original ? cut_line(source->original, source->original_lines, line, length)
                            : mr_source_text_line(source, line, length);
}

uint32_t mr_source_line_at(const struct mr_source *source, size_t offset)
{
    size_t next = 0;
    MR_SORTED_FIND(next, source->lines->len, g_array_index(source->lines, size_t, next) <= offset);
    return (uint32_t)next;
}

void mr_source_set_original(struct mr_source *source, const char *original)
{
    source->original = g_strdup(original);
    source->original_lines = original ? find_lines(original) : NULL;
}

struct mr_source *mr_sources_add(struct mr_sources *sources, const char *path, const char *text)
{
    struct mr_source *source = g_new(struct mr_source, 1);
    *source = (struct mr_source){g_strdup(path), g_strdup(text), .next = sources->first};
    source->lines = find_lines(text);
    mr_source_tokenize(source);
    find_functions(source);
    mr_source_index_names(source);
    find_loops(source);
    return sources->first = source;
}

const struct mr_source *mr_sources_find(const struct mr_sources *sources, const char *path)
{
    const struct mr_source *source = sources->first;
    while (source && source->path != path && strcmp(source->path, path) != 0) {
        source = source->next;
    }
    return source;
}

void mr_sources_destroy(struct mr_sources *sources)
{
    while (sources->first) {
        struct mr_source *source = sources->first;
        sources->first = source->next;
        g_hash_table_unref(source->names);
        g_array_unref(source->lines);
        g_clear_pointer(&source->original_lines, g_array_unref);
        g_clear_pointer(&source->origins, g_array_unref);
        free(source->path);
        free(source->text);
        free(source->original);
        free(source->saved);
        free(source->pragmas);
        free(source->tokens);
        free(source->functions);
        free(source->loops);
        free(source->defines);
        free(source);
    }
}

static void count_call(struct mr_line_operations *operations, const struct mr_source *source,
                       size_t name)
{
    const char *text = source->tokens[name].text;
    if (mr_source_is(source, name, "fma fmaf __fmaf_rn __fma_rn __fadd_rn __fmul_rn")) {
        operations->arithmetic++;
        operations->products++;
    } else if (mr_text_starts(text, "__sync") || mr_text_starts(text, "__shfl")) {
        operations->collectives++;
    } else if (mr_source_is(
                   source, name,
                   "__ldg __ldca __ldcg __ldcs __ldlu __ldcv __stcg __stcs __stwb __stwt")) {
        operations->accesses++;
    } else if (mr_source_is(source, name, "fmaxf fminf")) {
        operations->extremes++;
    } else if (mr_source_is(source, name,
                            "expf __expf exp2f logf __logf log2f __log2f sqrtf rsqrtf __sinf "
                            "__cosf __fdividef")) {
        operations->specials++;
        operations->opaque = true;
    } else if (!mr_source_is(source, name, "if for while return float double int fabs fabsf")) {
        operations->opaque = operations->unknown = true;
    }
}

static bool is_macro(const struct mr_source *source, size_t name)
{
    if (mr_source_name(source, &source->tokens[name])->is_code_macro) {
        return true;
    }
    /* A macro from another file is recognized only where it is a statement by itself. */
    return mr_source_is(source, name - 1, "; { }") &&
           (mr_source_is(source, name + 1, "; } if for while") ||
            mr_tokens_equal(&source->tokens[name], &source->tokens[name + 1])) &&
           !mr_source_is(source, name, "break continue return else");
}

struct mr_line_operations mr_source_operations(const struct mr_source *source, uint32_t line)
{
    struct mr_line_operations operations = {0};
    size_t first = mr_source_line_start(source, line);
    size_t last = mr_source_line_start(source, line + 1);
    /* The compiler often puts all the code of a statement of several lines on the first. */
    while (last > first && last < source->token_count &&
           !mr_source_is(source, last - 1, "; { } )")) {
        last++;
    }
    size_t index_end = 0; /* arithmetic between [ and ] is on integers */
    for (size_t at = first; at < last; at++) {
        bool binary = at > 0 && (source->tokens[at - 1].kind != MR_TOKEN_SIGN ||
                                 mr_source_is(source, at - 1, ") ]"));
        if (mr_source_is(source, at, "[ ->") || (!binary && mr_source_is(source, at, "*"))) {
            operations.accesses++;
            index_end = MR_MAX(index_end, source->tokens[at].partner);
        } else if (at > index_end) {
            operations.arithmetic += binary && mr_source_is(source, at, "+ - * += -= *=");
            operations.products += binary && mr_source_is(source, at, "* *=");
            operations.comparisons += mr_source_is(source, at, "< > <= >= == !=");
            operations.opaque |= mr_source_is(source, at, "/ /=");
        }
        operations.specials += mr_source_is(source, at, "/ /= % %=");
        if (source->tokens[at].kind != MR_TOKEN_NAME) {
            continue;
        }
        if (mr_source_is(source, at + 1, "(")) {
            count_call(&operations, source, at);
        }
        operations.unknown |= at > index_end && is_macro(source, at);
    }
    operations.unknown |= first == last;
    operations.opaque |= operations.unknown;
    return operations;
}
