#include "app/tools/analysis/call_repair.h"

#include <string.h>

#define UNSEEN (MR_NONE - 1)
#define MAX_DEPTH 256

/* What is known while the places of one kernel are made anew. */
struct repair {
    const struct mr_sources *sources;
    GHashTable *signatures; /* of the inlined functions, by symbol */
    GArray *old, *new;      /* the kernel's places as they were listed, and all the new places */
    GHashTable *old_indices, *new_indices;
    size_t (*made)[2]; /* for each old place, the new one: as a body's line, and as a call */
};

static struct mr_line_info *old_place(const struct repair *repair, size_t index)
{
    return &g_array_index(repair->old, struct mr_line_info, index);
}

static const char *signature_of(const struct repair *repair, const struct mr_line_info *place)
{
    if (place->inlined && !g_hash_table_contains(repair->signatures, place->inlined)) {
        g_hash_table_insert(repair->signatures, (char *)place->inlined,
                            mr_cubin_source_name(place->inlined));
    }
    return place->inlined ? g_hash_table_lookup(repair->signatures, place->inlined) : "";
}

/* 1 for a bracket that opens in a signature, and -1 for one that closes. */
static int nesting(char c)
{
    return (c == '<' || c == '(' || c == '{') - (c == '>' || c == ')' || c == '}');
}

static bool is_call_operator(const char *signature)
{
    const char *last = NULL; /* the last :: that is not inside brackets */
    int depth = 0;
    for (const char *at = signature; *at; at++) {
        depth += nesting(*at);
        last = depth == 0 && g_str_has_prefix(at, "::") ? at : last;
    }
    return last && g_str_has_prefix(last, "::operator()");
}

/* The first template argument that is a lambda's type, for the caller to free; or NULL. */
static char *lambda_argument(const char *signature)
{
    const char *start = NULL;
    int depth = 0;
    for (const char *at = signature; *at; at++) {
        depth += nesting(*at);
        if (depth == 1 && (*at == '<' || *at == ',')) {
            start = at + 1 + (at[1] == ' ');
        } else if (start && depth == 1 && *at == '}' && at[1] != ':') {
            return g_strndup(start, (size_t)(at + 1 - start));
        }
    }
    return NULL;
}

/* Whether the signature names the type itself, and not only a lambda that is written inside it. */
static bool names_type(const char *signature, const char *type)
{
    for (const char *at = signature; (at = strstr(at, type)); at++) {
        const char *end = at + strlen(type);
        for (int depth = 0; *end == '<' || (depth > 0 && *end); end++) {
            depth += nesting(*end);
        }
        if (at > signature && strchr("< :", at[-1]) && strchr(",>)& ", *end)) {
            return true;
        }
    }
    return false;
}

/* The lines around a call that are surely in its function. */
struct lines {
    const char *file;
    uint32_t first, last;
};

static struct lines lines_around(const struct repair *repair, const struct mr_line_info *call)
{
    const struct mr_written_function *function =
        is_call_operator(signature_of(repair, call))
            ? NULL
            : mr_source_function_at(mr_sources_find(repair->sources, call->file), call->line);
    return (struct lines){call->file, function ? function->line : call->line,
                          function ? function->last_line : call->line};
}

static bool is_inlined_from(const struct mr_line_info *place, struct lines lines)
{
    return place->caller != MR_NONE && place->file == lines.file && place->line >= lines.first &&
           place->line <= lines.last;
}

/*
 * Where one helper hands a lambda to another, both name the lambda's type, which shows the right
 * caller. Each inlined copy of a helper then gets a place on every line that calls a callback.
 */
static void relink_helpers(struct repair *repair)
{
    size_t listed = repair->old->len;
    for (size_t i = 0; i < MR_MIN(repair->old->len, 4 * listed); i++) {
        if (old_place(repair, i)->caller == MR_NONE) {
            continue;
        }
        const char *signature = signature_of(repair, old_place(repair, i));
        struct mr_line_info call = *old_place(repair, old_place(repair, i)->caller);
        bool is_callback = is_call_operator(signature);
        g_autofree char *type = is_callback ? NULL : lambda_argument(signature);
        if (!is_callback && (!type || names_type(signature_of(repair, &call), type))) {
            continue;
        }
        struct lines lines = lines_around(repair, &call);
        for (size_t k = 0; k < listed; k++) {
            struct mr_line_info copy = *old_place(repair, k);
            const char *theirs = is_inlined_from(&copy, lines) ? signature_of(repair, &copy) : NULL;
            if (theirs && (is_callback ? copy.line == call.line || !is_call_operator(theirs)
                                       : names_type(theirs, type))) {
                copy.line = call.line;
                size_t added = mr_sass_add_place(repair->old, repair->old_indices, copy);
                if (!is_callback) {
                    old_place(repair, i)->caller = added;
                    break;
                }
            }
        }
    }
}

/* The brace that opens the body, if a lambda starts at the token; else 0. */
static size_t lambda_body(const struct mr_source *source, size_t at)
{
    if (!mr_source_is(source, at, "[") || !mr_source_is(source, at - 1, "( , = { return")) {
        return 0;
    }
    while (at < source->token_count && !mr_source_is(source, at, "{ ; } )")) {
        at = MR_MAX(source->tokens[at].partner, at) + 1;
    }
    return mr_source_is(source, at, "{") ? at : 0;
}

/* The `[` of the innermost lambda with code on the line, or 0. A call is outside what it passes. */
static size_t find_lambda(const struct mr_source *source, uint32_t line, bool is_call)
{
    const struct mr_written_function *function = mr_source_function_at(source, line);
    const struct mr_token *tokens = source->tokens;
    size_t found = 0;
    for (size_t at = function ? function->body : source->token_count;
         at < source->token_count && tokens[at].line + is_call <= line; at++) {
        size_t body = lambda_body(source, at);
        size_t close = tokens[body].partner;
        if (body && close > body && tokens[body + 1].line <= line &&
            line <= tokens[close - (tokens[close + 1].line == line && is_call)].line) {
            found = at;
        }
    }
    return found;
}

/* Whether a call on that line takes the lambda, written in place or by its variable's name. */
static bool is_passed_on(const struct mr_source *source, size_t lambda, uint32_t line)
{
    const struct mr_token *tokens = source->tokens;
    bool is_named = mr_source_is(source, lambda - 1, "=");
    for (size_t open = mr_source_line_start(source, line);
         open < source->token_count && tokens[open].line == line; open++) {
        for (size_t at = open + 1; mr_source_is(source, open, "(") && at < tokens[open].partner;
             at = MR_MAX(tokens[at].partner, at) + 1) {
            if (is_named ? mr_tokens_equal(&tokens[at], &tokens[lambda - 2]) : at == lambda) {
                return true;
            }
        }
    }
    return false;
}

/* Whether the nearest caller that is in the lambda's own function passes the lambda on. */
static bool leads_to_lambda(const struct repair *repair, size_t at, const struct mr_source *source,
                            size_t lambda)
{
    const struct mr_written_function *home =
        mr_source_function_at(source, source->tokens[lambda].line);
    for (int depth = 0; at != MR_NONE && depth < MAX_DEPTH; depth++) {
        const struct mr_line_info *place = old_place(repair, at);
        if (place->file == source->path && mr_source_function_at(source, place->line) == home) {
            return depth == 0 || is_passed_on(source, lambda, place->line);
        }
        at = place->caller;
    }
    return false;
}

/* The name of the struct or class around the line, for the caller to free; or NULL. */
static char *type_around(const struct mr_source *source, uint32_t line)
{
    const struct mr_token *tokens = source->tokens;
    size_t inside = mr_source_line_start(source, line + 1) - 1;
    for (size_t at = MR_MIN(inside, source->token_count); at-- > 0;) {
        size_t open = at + 2;
        if (!mr_source_is(source, at, "struct class") || !mr_source_is(source, open, "{ : final")) {
            continue;
        }
        while (open < source->token_count && !mr_source_is(source, open, "{")) {
            open++;
        }
        if (tokens[tokens[open].partner].line >= line) {
            return g_strndup(tokens[at + 1].text, tokens[at + 1].length);
        }
    }
    return NULL;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
static size_t remake(struct repair *repair, size_t old, bool is_call, int depth);

/* Chooses a callback's caller among the inlined copies of the line that calls it. */
static void choose_caller(struct repair *repair, struct mr_line_info *place,
                          const struct mr_source *source, size_t lambda, int depth)
{
    const struct mr_line_info *listed = old_place(repair, place->caller);
    struct lines line = {listed->file, listed->line, listed->line};
    g_autofree char *type = lambda ? NULL : type_around(source, place->line);
    size_t first = place->caller;
    size_t chosen = MR_NONE;
    bool has_rivals = false;
    for (size_t i = 0; i < repair->old->len; i++) {
        const struct mr_line_info *call = old_place(repair, i);
        if (!is_inlined_from(call, line)) {
            continue;
        }
        first = MR_MIN(first, i);
        has_rivals = true;
        if (lambda ? leads_to_lambda(repair, i, source, lambda)
                   : type && names_type(signature_of(repair, call), type)) {
            size_t made = remake(repair, i, false, depth);
            place->is_uncertain |= chosen != MR_NONE && made != chosen;
            chosen = MR_MIN(chosen, made);
        }
    }
    place->is_uncertain |= chosen == MR_NONE && has_rivals;
    place->caller = chosen != MR_NONE ? chosen : remake(repair, first, false, depth);
}

/* `is_call` says that the place calls a function that takes a lambda. */
static size_t remake(struct repair *repair, size_t old, bool is_call, int depth)
{
    if (old == MR_NONE || depth >= MAX_DEPTH) {
        return MR_NONE;
    }
    size_t *made = &repair->made[old][is_call];
    if (*made != UNSEEN) {
        return *made;
    }
    *made = MR_NONE; /* ends a chain that would lead back here */
    struct mr_line_info place = *old_place(repair, old);
    const struct mr_source *source = mr_sources_find(repair->sources, place.file);
    const char *signature = signature_of(repair, &place);
    place.is_callback = source && place.caller != MR_NONE && is_call_operator(signature);
    if (place.is_callback) {
        size_t lambda = find_lambda(source, place.line, is_call);
        place.lambda = lambda ? lambda_body(source, lambda) : 0;
        place.inlined = NULL; /* a row that is credited to the wrong call has the wrong name too */
        choose_caller(repair, &place, source, lambda, depth + 1);
    } else {
        place.caller = remake(repair, place.caller, strstr(signature, "{lambda"), depth + 1);
    }
    return *made = mr_sass_add_place(repair->new, repair->new_indices, place);
}
/* NOLINTEND(misc-no-recursion) */

static void repair_function(struct repair repair, const struct mr_sass *sass,
                            struct mr_sass_function *function)
{
    g_autoptr(GArray) old = repair.old = g_array_new(FALSE, FALSE, sizeof *sass->places);
    g_autoptr(GHashTable) old_indices = repair.old_indices = mr_sass_new_indices();
    repair.new_indices = mr_sass_new_indices();
    size_t *moved = g_new(size_t, function->place_count); /* to its index in `old` */
    size_t first = function->first_place;
    for (size_t i = 0; i < function->place_count; i++) {
        struct mr_line_info place = sass->places[first + i];
        place.caller = place.caller == MR_NONE ? MR_NONE : moved[place.caller - first];
        moved[i] = mr_sass_add_place(old, old_indices, place);
    }
    size_t listed = old->len;
    relink_helpers(&repair);
    repair.made = g_malloc_n(old->len, sizeof *repair.made);
    for (size_t i = 0; i < old->len; i++) {
        repair.made[i][0] = repair.made[i][1] = UNSEEN;
    }
    function->first_place = repair.new->len;
    for (size_t i = 0; i < listed; i++) {
        if (!is_call_operator(signature_of(&repair, old_place(&repair, i)))) {
            remake(&repair, i, false, 0);
        }
    }
    for (size_t i = 0; i < function->count; i++) {
        size_t *place = &function->instructions[i].place;
        *place = *place == MR_NONE ? MR_NONE : remake(&repair, moved[*place - first], false, 0);
    }
    function->place_count = repair.new->len - function->first_place;
    g_hash_table_unref(repair.new_indices);
    g_free(repair.made);
    g_free(moved);
}

void mr_call_repair(struct mr_analysis *analysis)
{
    struct mr_sass *sass = &analysis->sass;
    g_autoptr(GHashTable) signatures = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) new = g_array_new(FALSE, FALSE, sizeof *sass->places);
    for (size_t i = 0; i < sass->function_count; i++) {
        repair_function((struct repair){&analysis->sources, signatures, .new = new}, sass,
                        &sass->functions[i]);
    }
    g_free(sass->places);
    sass->places = g_array_steal(new, &sass->place_count);
}
