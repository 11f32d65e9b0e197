/* A loop's step, trip count and unroll factor, where its text leaves no doubt about them. */
#include "app/tools/source/source.h"

#include <stdlib.h>
#include <string.h>

#include "app/support/sorted.h"
#include "app/support/text.h"

#define MAX_DEPTH 8
#define ASSIGNS "= += -= *= /= %= <<= >>= &= |= ^= ++ --"

static bool read_integer(const struct mr_token *token, long long *value)
{
    char *end = NULL;
    *value = strtoll(token->text, &end, 0);
    while (end < token->text + token->length && mr_text_among(end, 1, "u U l L")) {
        end++;
    }
    return token->kind == MR_TOKEN_NUMBER && end == token->text + token->length;
}

/* The name's value, if the file defines it just once, as a positive number, outside any #if. */
static bool read_macro(const struct mr_source *source, const struct mr_token *name,
                       long long *value)
{
    const struct mr_source_name *known = mr_source_name(source, name);
    const struct mr_define *define = known->constant;
    if (known->constant_count != 1 || !define->value) {
        return false;
    }
    char *end = NULL;
    *value = strtoll(define->value + strspn(define->value, " \t("), &end, 0);
    return !define->name.branch_first && *value > 0 &&
           end + strspn(end, "uUlL) \t") >= define->value + define->value_length;
}

/* How many of the list's tokens are from `first` up to `end`. `found` gets the first of those. */
static size_t count_between(const GArray *list, size_t first, size_t end, size_t *found)
{
    size_t from = 0;
    size_t to = 0;
    MR_SORTED_FIND(from, list ? list->len : 0, g_array_index(list, size_t, from) < first);
    MR_SORTED_FIND(to, list ? list->len : 0, g_array_index(list, size_t, to) < end);
    *found = list && from < to ? g_array_index(list, size_t, from) : *found;
    return to - from;
}

/* The `=` of the name's definition, if the loop sees only one, and it is constant; else 0. */
static size_t find_definition(const struct mr_written_loop *loop, const struct mr_token *name)
{
    const struct mr_source *source = loop->source;
    const struct mr_source_name *known = mr_source_name(source, name);
    size_t first = mr_source_line_start(source, loop->function->line);
    size_t at = 0;
    size_t definitions = count_between(known->outer, 0, loop->keyword, &at) +
                         count_between(known->inner, first, loop->keyword, &at);
    bool is_constant = mr_source_is(source, at - 2, "const constexpr") ||
                       (mr_source_is(source, at - 3, "const constexpr") &&
                        mr_source_is(source, at - 2, "unsigned"));
    return definitions == 1 && is_constant && !source->tokens[at].branch_first &&
                   mr_source_is(source, at + 1, "=")
               ? at + 1
               : 0;
}

/* The name's place among the parameters of the function's template, from 1; or 0. */
static size_t find_parameter(const struct mr_written_loop *loop, const struct mr_token *name)
{
    const struct mr_source *source = loop->source;
    size_t at = loop->function->name;
    while (at > 0 && !mr_source_is(source, at, "template ; }")) {
        at--;
    }
    bool is_template = mr_source_is(source, at, "template");
    size_t place = 1;
    for (at += 2;
         is_template && at < loop->function->name && !mr_source_is(source, at, "< > >> ( .");
         at++) {
        if (mr_tokens_equal(&source->tokens[at], name) &&
            source->tokens[at - 1].kind == MR_TOKEN_NAME) {
            return place;
        }
        place += mr_source_is(source, at, ",");
    }
    return 0;
}

static bool read_argument(const char *instance, size_t place, long long *value)
{
    const char *at = instance ? instance + 1 : "";
    for (int depth = 0; *at && place > 1; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        place -= depth == 0 && *at == ',';
    }
    char *end = NULL;
    *value = strtoll(at, &end, 10);
    return end != at && strchr(",>", end[strspn(end, "ul")]);
}

/* Evaluates constants joined by + - * / and brackets, and refuses values beyond 32 bits. */
struct reader {
    const struct mr_written_loop *loop;
    size_t at;
    int depth;
};

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
static bool read_sum(struct reader *reader, long long *value);

static bool read_name(const struct reader *reader, const struct mr_token *name, long long *value)
{
    const struct mr_source *source = reader->loop->source;
    if (find_parameter(reader->loop, name)) {
        return read_argument(reader->loop->instance, find_parameter(reader->loop, name), value);
    }
    if (mr_text_among(name->text, name->length, "warpSize")) {
        *value = 32;
        return true;
    }
    struct reader inner = {reader->loop, find_definition(reader->loop, name) + 1,
                           reader->depth + 1};
    return inner.at > 1 ? read_sum(&inner, value) && mr_source_is(source, inner.at, ";")
                        : read_macro(source, name, value);
}

static bool read_term(struct reader *reader, long long *value)
{
    const struct mr_source *source = reader->loop->source;
    if (reader->depth > MAX_DEPTH || reader->at >= source->token_count) {
        return false;
    }
    size_t at = reader->at++;
    bool ok = false;
    reader->depth++;
    if (mr_source_is(source, at, "(")) {
        ok = read_sum(reader, value) && mr_source_is(source, reader->at++, ")");
    } else if (mr_source_is(source, at, "-")) {
        ok = read_term(reader, value);
        *value = ok ? -*value : 0;
    } else if (source->tokens[at].kind == MR_TOKEN_NAME) {
        ok = read_name(reader, &source->tokens[at], value);
    } else {
        ok = read_integer(&source->tokens[at], value);
    }
    reader->depth--;
    return ok && *value >= -INT32_MAX && *value <= UINT32_MAX;
}

static bool read_product(struct reader *reader, long long *value)
{
    const struct mr_source *source = reader->loop->source;
    bool ok = read_term(reader, value);
    while (ok && mr_source_is(source, reader->at, "* /")) {
        bool divides = mr_source_is(source, reader->at++, "/");
        long long other = 0;
        ok = read_term(reader, &other) && (divides ? other != 0 : llabs(*value) <= INT32_MAX);
        *value = !ok ? 0 : divides ? *value / other : *value * other;
    }
    return ok && llabs(*value) <= UINT32_MAX;
}

static bool read_sum(struct reader *reader, long long *value)
{
    const struct mr_source *source = reader->loop->source;
    bool ok = read_product(reader, value);
    while (ok && mr_source_is(source, reader->at, "+ -")) {
        bool subtracts = mr_source_is(source, reader->at++, "-");
        long long other = 0;
        ok = read_product(reader, &other);
        *value += !ok ? 0 : subtracts ? -other : other;
    }
    return ok;
}
/* NOLINTEND(misc-no-recursion) */

/* Evaluates the tokens from `first` up to `end`. */
static bool read_constant(const struct mr_written_loop *loop, size_t first, size_t end,
                          long long *value)
{
    struct reader reader = {loop, first, 0};
    return read_sum(&reader, value) && reader.at == end;
}

static void read_factor(struct mr_written_loop *loop)
{
    const char *text = loop->source->tokens[loop->keyword].factor;
    struct mr_token name = {.text = text,
                            .length = text ? (uint32_t)mr_source_word_length(text) : 0};
    long long factor = 0;
    if (text && read_name(&(struct reader){.loop = loop}, &name, &factor) && factor > 0) {
        loop->asked = (long)factor;
    }
}

/* Reads `i++`, `++i` or `i += 4` from `first` up to `end`, and gives the counter's token or 0. */
static size_t read_step(const struct mr_written_loop *loop, size_t first, size_t end,
                        long long *step)
{
    const struct mr_source *source = loop->source;
    bool prefix = mr_source_is(source, first, "++ --");
    size_t sign = prefix ? first : first + 1;
    *step = 1;
    bool known = (end == first + 2 && mr_source_is(source, sign, "++ --")) ||
                 (mr_source_is(source, sign, "+= -=") &&
                  read_constant(loop, first + 2, end, step) && *step > 0);
    *step = known && mr_source_is(source, sign, "-- -=") ? -*step : *step;
    return known ? first + prefix : 0;
}

static bool body_changes(const struct mr_written_loop *loop, size_t counter)
{
    const struct mr_source *source = loop->source;
    for (size_t at = loop->body; at < loop->end; at++) {
        if (mr_tokens_equal(&source->tokens[at], &source->tokens[counter]) &&
            (mr_source_is(source, at + 1, ASSIGNS) || mr_source_is(source, at - 1, "++ --"))) {
            return true;
        }
    }
    return false;
}

/* Reads FIRST from `i = FIRST; i < BOUND`. `ends` are the two semicolons. */
static bool read_start(const struct mr_written_loop *loop, const size_t ends[2], size_t counter,
                       long long *first)
{
    const struct mr_source *source = loop->source;
    size_t start = loop->condition + 1;
    while (start < ends[0] && !mr_source_is(source, start, "=")) {
        start++;
    }
    return mr_tokens_equal(&source->tokens[start - 1], &source->tokens[counter]) &&
           mr_tokens_equal(&source->tokens[ends[0] + 1], &source->tokens[counter]) &&
           read_constant(loop, start + 1, ends[0], first);
}

/* The trips of a loop whose counter is multiplied or divided, as in a reduction; or 0. */
static uint64_t count_scalings(const struct mr_written_loop *loop, const size_t ends[2])
{
    const struct mr_source *source = loop->source;
    size_t counter = ends[1] + 1;
    size_t test = ends[0] + 2;
    bool grows = mr_source_is(source, counter + 1, "*= <<=");
    long long by = 0;
    long long value = 0;
    long long bound = 0;
    if (!mr_source_is(source, counter + 1, "*= <<= /= >>=") || body_changes(loop, counter) ||
        mr_source_is(source, loop->condition + 1, "float double") ||
        !mr_source_is(source, test, grows ? "< <=" : "> >=") ||
        !read_constant(loop, counter + 2, source->tokens[loop->condition].partner, &by) || by < 1 ||
        by > 16 || !read_start(loop, ends, counter, &value) ||
        !read_constant(loop, test + 1, ends[1], &bound)) {
        return 0;
    }
    by = mr_source_is(source, counter + 1, "<<= >>=") ? 1LL << by : by;
    bound += mr_source_is(source, test, "<=") - mr_source_is(source, test, ">=");
    uint64_t trips = 0;
    for (; value > 0 && by > 1 && bound >= 0 && (grows ? value < bound : value > bound); trips++) {
        value = grows ? value * by : value / by;
    }
    return trips;
}

void mr_source_read_bounds(struct mr_written_loop *loop)
{
    const struct mr_source *source = loop->source;
    read_factor(loop);
    size_t close = source->tokens[loop->condition].partner;
    size_t ends[2] = {0}; /* the two semicolons */
    size_t count = 0;
    for (size_t at = loop->condition; at < close && count < 2; at++) {
        if (mr_source_is(source, at, ";")) {
            ends[count++] = at;
        }
    }
    long long step = 0;
    size_t counter = count == 2 ? read_step(loop, ends[1] + 1, close, &step) : 0;
    if (!counter || body_changes(loop, counter)) {
        loop->trips = count == 2 ? count_scalings(loop, ends) : 0;
        return;
    }
    loop->step = (uint64_t)llabs(step);

    long long first = 0;
    long long bound = 0;
    size_t test = ends[0] + 2;
    if (!mr_source_is(source, test, step > 0 ? "< <=" : "> >=") ||
        !read_start(loop, ends, counter, &first)) {
        return;
    }
    if (read_constant(loop, test + 1, ends[1], &bound)) {
        long long distance = step > 0 ? bound - first : first - bound;
        uint64_t span = (uint64_t)distance + mr_source_is(source, test, "<= >=");
        loop->trips = distance >= 0 ? (span + loop->step - 1) / loop->step : 0;
    } else if (ends[1] == test + 2) {
        loop->bound = test + 1;
    }
}
