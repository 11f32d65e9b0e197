/* What a loop's text shows: whether only the first thread runs it, and whether it computes. */
#include "app/tools/source/source.h"

#define THREAD_NUMBERS "threadIdx thread_rank meta_group_rank"
#define MAX_DEPTH 3

/* Whether the tokens name the thread's number, or a variable that is initialized from it. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it. */
static bool names_thread(const struct mr_written_loop *loop, size_t first, size_t end, int depth)
{
    const struct mr_source *source = loop->source;
    for (size_t at = first; at < end; at++) {
        if (mr_source_is(source, at, "[")) {
            return false; /* an array's element is data, whatever its index */
        }
    }
    for (size_t at = first; at < end; at++) {
        if (mr_source_is(source, at, THREAD_NUMBERS)) {
            return true;
        }
        size_t given = loop->function->body;
        while (source->tokens[at].kind == MR_TOKEN_NAME && given < first &&
               !(mr_tokens_equal(&source->tokens[given], &source->tokens[at]) &&
                 mr_source_is(source, given + 1, "="))) {
            given++;
        }
        if (source->tokens[at].kind == MR_TOKEN_NAME && given < first && depth < MAX_DEPTH &&
            names_thread(loop, given + 2, mr_source_statement_end(source, given), depth + 1)) {
            return true;
        }
    }
    return false;
}

/* Whether a term of the condition is `thread == 0`, or `thread != 0` if `is_equal` is false. */
static bool tests_thread(const struct mr_written_loop *loop, size_t open, bool is_equal)
{
    const struct mr_source *source = loop->source;
    size_t close = source->tokens[open].partner;
    size_t term = open + 1;
    bool tests = false;
    for (size_t at = term; at <= close;
         at = source->tokens[at].partner > at ? source->tokens[at].partner + 1 : at + 1) {
        if (mr_source_is(source, at, is_equal ? "||" : "&&")) {
            return false;
        }
        if (at == close || mr_source_is(source, at, "&& ||")) {
            tests |= mr_source_is(source, at - 2, is_equal ? "==" : "!= >") &&
                     mr_source_is(source, at - 1, "0 0u 0U") && names_thread(loop, term, at - 2, 0);
            term = at + 1;
        }
    }
    return tests;
}

bool mr_source_is_for_first_thread(const struct mr_written_loop *loop)
{
    const struct mr_source *source = loop->source;
    for (size_t at = loop->function->body + 1; at < loop->keyword; at++) {
        if (mr_source_is(source, at, "{") && source->tokens[at].partner < loop->keyword) {
            at = source->tokens[at].partner;
        } else if (mr_source_is(source, at, "if") && mr_source_is(source, at + 1, "(")) {
            size_t then = source->tokens[at + 1].partner + 1;
            bool holds =
                then <= loop->keyword && mr_source_statement_end(source, then) >= loop->keyword;
            bool returns = mr_source_is(source, then + mr_source_is(source, then, "{"), "return");
            if ((holds || returns) && tests_thread(loop, at + 1, holds)) {
                return true;
            }
        }
    }
    return false;
}

bool mr_source_only_moves(const struct mr_written_loop *loop)
{
    const struct mr_source *source = loop->source;
    bool assigns = false;
    for (size_t at = loop->body; at < loop->end; at++) {
        bool is_header = mr_source_is(source, at, "for");
        if (is_header || mr_source_is(source, at, "[")) {
            size_t close = source->tokens[at + is_header].partner;
            assigns |= !is_header && mr_source_is(source, close + 1, "=");
            at = close > at ? close : at;
        } else if (source->tokens[at].kind == MR_TOKEN_SIGN &&
                   !mr_source_is(source, at, "= ; { } . ,") &&
                   !(mr_source_is(source, at, "-") && mr_source_is(source, at - 1, "="))) {
            return false;
        }
    }
    return assigns;
}
