#include "app/tools/analysis/inlined_calls.h"

#include <string.h>

const struct mr_line_info *mr_inlined_calls_place(const struct mr_sass *sass, size_t place)
{
    return place == MR_NONE ? NULL : &sass->places[place];
}

bool mr_inlined_calls_is_in(const struct mr_line_info *place, const struct mr_written_loop *loop)
{
    return place->file == loop->source->path && place->line >= loop->line &&
           place->line <= loop->last_line && place->lambda < loop->keyword;
}

bool mr_inlined_calls_are_same(const struct mr_sass *sass, const struct mr_line_info *a,
                               const struct mr_line_info *b)
{
    const struct mr_line_info *left = mr_inlined_calls_place(sass, a->caller);
    const struct mr_line_info *right = mr_inlined_calls_place(sass, b->caller);
    if (!left || !right) {
        return left == right;
    }
    /* A library may call a lambda from several lines, which mean nothing to the lambda's author. */
    return (a->is_callback && b->is_callback && left->file != a->file && right->file != a->file) ||
           (a->inlined == b->inlined && left->file == right->file && left->line == right->line);
}

const struct mr_line_info *mr_inlined_calls_frame(const struct mr_sass *sass, size_t place,
                                                  const struct mr_source_loop *loop)
{
    for (; loop->frame && place != MR_NONE; place = sass->places[place].caller) {
        const struct mr_line_info *frame = &sass->places[place];
        if (mr_inlined_calls_is_in(frame, loop->written) &&
            mr_inlined_calls_are_same(sass, frame, loop->frame)) {
            return frame;
        }
        if (frame->is_uncertain) {
            break;
        }
    }
    return NULL;
}

const struct mr_line_info *mr_inlined_calls_any_frame(const struct mr_sass *sass,
                                                      const struct mr_line_info *place,
                                                      const struct mr_source_loop *loop)
{
    return !place || mr_inlined_calls_is_in(place, loop->written)
               ? place
               : mr_inlined_calls_frame(sass, (size_t)(place - sass->places), loop);
}

bool mr_inlined_calls_lies_inside(const struct mr_sass *sass, const struct mr_line_info *place,
                                  const struct mr_source_loop *inner,
                                  const struct mr_source_loop *outer)
{
    const struct mr_line_info *in = mr_inlined_calls_any_frame(sass, place, inner);
    const struct mr_line_info *out = mr_inlined_calls_any_frame(sass, place, outer);
    return in && out &&
           (in > out || (in == out && inner->written->keyword > outer->written->keyword));
}

bool mr_inlined_calls_are_uncertain(const struct mr_sass *sass, const struct mr_line_info *place)
{
    while (place && !place->is_uncertain) {
        place = mr_inlined_calls_place(sass, place->caller);
    }
    return place;
}

/* Whether the line is under a NAME(...) that stands before a statement, after token `first`. */
static bool is_under_macro(const struct mr_source *source, size_t first, uint32_t line)
{
    const struct mr_token *tokens = source->tokens;
    for (size_t at = first; at < source->token_count && tokens[at].line <= line; at++) {
        size_t after = tokens[at + 1].partner + 1;
        if (tokens[at].kind == MR_TOKEN_NAME && mr_source_is(source, at + 1, "(") &&
            mr_source_is(source, at - 1, "; { } ) else") && after < source->token_count &&
            !mr_source_is(source, at, "if for while switch") &&
            (mr_source_is(source, after, "{") || tokens[after].kind == MR_TOKEN_NAME) &&
            tokens[mr_source_statement_end(source, after)].line >= line) {
            return true;
        }
    }
    return false;
}

/* Whether the line has at most one call, and no pack of calls. */
static bool calls_once(const struct mr_source *source, uint32_t line)
{
    size_t calls = 0;
    for (size_t at = mr_source_line_start(source, line);
         at < source->token_count && source->tokens[at].line == line; at++) {
        calls += source->tokens[at].kind == MR_TOKEN_NAME && mr_source_is(source, at + 1, "(") &&
                 !mr_source_is(source, at, "if for while");
        calls += mr_source_is(source, at, ".") && mr_source_is(source, at + 1, ".");
    }
    return calls <= 1;
}

bool mr_inlined_calls_may_hide_loop(const struct mr_analysis *analysis,
                                    const struct mr_line_info *place,
                                    const struct mr_source_loop *loop)
{
    const struct mr_sass *sass = &analysis->sass;
    const struct mr_line_info *last =
        loop ? mr_inlined_calls_frame(sass, (size_t)(place - sass->places), loop) : NULL;
    for (const struct mr_line_info *callee = NULL; place;
         place = mr_inlined_calls_place(sass, place->caller)) {
        const struct mr_source *source = mr_sources_find(&analysis->sources, place->file);
        const struct mr_written_function *function = mr_source_function_at(source, place->line);
        size_t first = place == last ? loop->written->body : function ? function->body : 0;
        if ((callee && !source) ||
            (callee && callee->is_callback && !calls_once(source, place->line)) ||
            (function && is_under_macro(source, MR_MAX(first, place->lambda), place->line))) {
            return true;
        }
        if (place == last || place->is_uncertain) {
            return place != last;
        }
        callee = source ? place : NULL;
    }
    return loop;
}

/* The interned text after `function` in a signature, if template arguments follow it; or NULL. */
static const char *arguments_in(const char *signature, const struct mr_token *function)
{
    int depth = 0;
    for (const char *at = signature; at && *at; at++) {
        if (depth == 0 && (at == signature || at[-1] == ' ' || at[-1] == ':') &&
            strncmp(at, function->text, function->length) == 0 && at[function->length] == '<') {
            return g_intern_string(at + function->length);
        }
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
    }
    return NULL;
}

const char *mr_inlined_calls_instance(const struct mr_analysis *analysis,
                                      const struct mr_kernel_analysis *kernel,
                                      const struct mr_line_info *place,
                                      const struct mr_token *function)
{
    const char *found = arguments_in(kernel->kernel->name, function);
    /* A lambda has the arguments of the function that it is written in, which is among its callers.
     */
    for (; place && !found && !place->is_uncertain;
         place = mr_inlined_calls_place(&analysis->sass, place->caller)) {
        g_autofree char *signature = place->inlined ? mr_cubin_source_name(place->inlined) : NULL;
        found = arguments_in(signature, function);
    }
    return found;
}
