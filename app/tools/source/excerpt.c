#include "app/tools/source/excerpt.h"

#include <string.h>

#include "kernels/portable.h"

#define TAB_COLUMNS 4

/* MR_ROLLED is the kernels' macro for `#pragma unroll 1`. */
static bool is_pragma(const char *line)
{
    return g_str_has_prefix(line, "#pragma") || g_str_has_prefix(line, "_Pragma") ||
           g_str_has_prefix(line, "MR_ROLLED");
}

struct mr_line_range mr_excerpt_find_loops(const struct mr_source *source, const char *function)
{
    struct mr_line_range range = {0};
    for (size_t i = 0; i < source->loop_count; i++) {
        const struct mr_written_loop *loop = &source->loops[i];
        if (!function || (loop->function && mr_source_is(source, loop->function->name, function))) {
            range.first = range.first ? MR_MIN(range.first, loop->line) : loop->line;
            range.last = MR_MAX(range.last, loop->last_line);
        }
    }
    int length = 0;
    while (range.first > 1 && is_pragma(mr_source_line(source, range.first - 1, &length))) {
        range.first--;
    }
    return range;
}

static void add_line(struct mr_excerpt *excerpt, const char *text, size_t length, uint32_t number)
{
    struct mr_excerpt_line line = {.number = number};
    for (const char *blank = text; *blank == ' ' || *blank == '\t'; blank++) {
        line.indent += *blank == '\t' ? TAB_COLUMNS : 1;
    }
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    g_strdelimit(g_strstrip(valid), "\t", ' ');
    if (!*valid) {
        return;
    }
    size_t most = sizeof line.text - sizeof "…";
    bool is_cut = strlen(valid) > most;
    size_t kept = is_cut ? (size_t)(g_utf8_find_prev_char(valid, valid + most) - valid) : most;
    g_snprintf(line.text, sizeof line.text, "%.*s%s", (int)kept, valid, is_cut ? "…" : "");
    line.hash = g_str_hash(valid);
    line.is_pragma = is_pragma(valid);
    excerpt->lines[excerpt->count++] = line;
}

void mr_excerpt_cut(struct mr_excerpt *excerpt, const char *text, struct mr_line_range range)
{
    excerpt->count = 0;
    for (uint32_t number = 1; *text && number <= range.last && excerpt->count < MR_EXCERPT_LINES;
         number++) {
        size_t length = strcspn(text, "\n");
        if (number >= range.first) {
            add_line(excerpt, text, length, number);
        }
        text += length + (text[length] == '\n');
    }
    uint32_t least = UINT32_MAX;
    for (size_t i = excerpt->count; i-- > 0;) {
        struct mr_excerpt_line *line = &excerpt->lines[i];
        line->indent = line->is_pragma && i + 1 < excerpt->count ? line[1].indent : line->indent;
        least = MR_MIN(least, line->indent);
    }
    for (size_t i = 0; i < excerpt->count; i++) {
        excerpt->lines[i].indent -= least;
    }
}

static bool are_equal(const struct mr_excerpt_line *a, const struct mr_excerpt_line *b)
{
    return a->hash == b->hash && strcmp(a->text, b->text) == 0;
}

/* Sets `differs` on every line outside the longest common subsequence. */
static void match_lines(struct mr_excerpt *a, struct mr_excerpt *b)
{
    G_STATIC_ASSERT(MR_EXCERPT_LINES <= UINT8_MAX);
    uint8_t common[MR_EXCERPT_LINES + 1][MR_EXCERPT_LINES + 1] = {{0}};
    for (size_t i = a->count; i-- > 0;) {
        for (size_t j = b->count; j-- > 0;) {
            common[i][j] = are_equal(&a->lines[i], &b->lines[j])
                               ? (uint8_t)(common[i + 1][j + 1] + 1)
                               : MAX(common[i + 1][j], common[i][j + 1]);
        }
    }
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        if (i < a->count && j < b->count && are_equal(&a->lines[i], &b->lines[j])) {
            a->lines[i++].differs = false;
            b->lines[j++].differs = false;
        } else if (j == b->count || (i < a->count && common[i + 1][j] >= common[i][j + 1])) {
            a->lines[i++].differs = true;
        } else {
            b->lines[j++].differs = true;
        }
    }
}

/* Whether a highlight may begin or end before this byte: not within a word or a sign such as <=. */
static bool is_boundary(const char *text, size_t at)
{
    const char *edges = " ()[]{},;";
    return at == 0 || strchr(edges, text[at]) || strchr(edges, text[at - 1]);
}

/* Narrows `from` and `to`, to leave out the prefix and suffix that the line shares with `other`. */
static void narrow_mark(struct mr_excerpt_line *line, const char *other)
{
    const char *text = line->text;
    size_t length = strlen(text);
    size_t other_length = strlen(other);
    size_t shorter = MR_MIN(length, other_length);
    size_t start = 0;
    for (size_t i = 1; i <= shorter && text[i - 1] == other[i - 1]; i++) {
        start = is_boundary(text, i) && is_boundary(other, i) ? i : start;
    }
    size_t end = 0;
    for (size_t i = 1; start + i <= shorter && text[length - i] == other[other_length - i]; i++) {
        end = is_boundary(text, length - i) && is_boundary(other, other_length - i) ? i : end;
    }
    bool is_similar = 2 * (start + end) >= MR_MAX(length, other_length);
    if (is_similar && length - start - end < line->to - line->from) {
        line->from = (uint32_t)start;
        line->to = (uint32_t)(length - end);
    }
}

static void mark_lines(struct mr_excerpt *excerpt, const struct mr_excerpt *other)
{
    for (size_t i = 0; i < excerpt->count; i++) {
        struct mr_excerpt_line *line = &excerpt->lines[i];
        line->from = 0;
        line->to = line->differs ? (uint32_t)strlen(line->text) : 0;
        for (size_t j = 0; line->differs && j < other->count; j++) {
            if (other->lines[j].differs && strcmp(line->text, other->lines[j].text) != 0) {
                narrow_mark(line, other->lines[j].text);
            }
        }
    }
}

void mr_excerpt_compare(struct mr_excerpt *a, struct mr_excerpt *b)
{
    match_lines(a, b);
    mark_lines(a, b);
    mark_lines(b, a);
}
