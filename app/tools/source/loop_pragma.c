#include "app/tools/source/loop_pragma.h"

#include <string.h>

#include "app/support/sorted.h"
#include "kernels/portable.h"

struct span {
    const char *start, *end;
};

/* A piece of the file that has to change: an old pragma, or the macros of one line. */
struct piece {
    struct span written;
    struct span expanded;                  /* what the macros became; NULLs for a plain pragma */
    const struct mr_unroll_pragma *pragma; /* the loop's last pragma in this piece, or NULL */
};

static bool holds(struct span span, const char *at)
{
    return span.start && at >= span.start && at < span.end;
}

static size_t length_of(struct span span)
{
    return (size_t)(span.end - span.start);
}

/* The line with that number, without its indentation and its line end. */
static struct span line_of(const struct mr_source *source, uint32_t number)
{
    int length = 0;
    const char *text = mr_source_text_line(source, number, &length);
    return (struct span){text, text + length};
}

/* The index of the first pragma that starts at `at` or later. */
static size_t pragma_from(const struct mr_source *source, const char *at)
{
    size_t i = 0;
    MR_SORTED_FIND(i, source->pragma_count, source->pragmas[i].text < at);
    return i;
}

static size_t count(struct span span, const char *word)
{
    size_t found = 0;
    for (const char *at = span.start; at < span.end; at++) {
        found += strncmp(at, word, strlen(word)) == 0;
    }
    return found;
}

/* Whether a line's macros write the loop's pragma. Sets the piece's `pragma`. */
static bool hides_pragma(const struct mr_loop_site *site, struct piece *piece)
{
    const struct mr_source *expansion = site->written->source;
    size_t first = pragma_from(expansion, piece->expanded.start);
    size_t end = pragma_from(expansion, piece->expanded.end);
    for (size_t i = first; i < end; i++) {
        const struct mr_unroll_pragma *pragma = &expansion->pragmas[i];
        piece->pragma = pragma->next_token == site->written->keyword ? pragma : piece->pragma;
    }
    return piece->pragma && end - first > pragma_from(site->file, piece->written.end) -
                                              pragma_from(site->file, piece->written.start);
}

/* Adds the lines whose macros must be written out. `start` is the loop's first written token. */
static bool find_macros(GArray *pieces, const struct mr_loop_site *site,
                        const struct mr_token *start, struct mr_error *error)
{
    const struct mr_source *expansion = site->written->source;
    const struct mr_token *keyword = &expansion->tokens[site->written->keyword];
    bool shows_keyword = mr_tokens_equal(start, keyword);
    bool hides_start = !shows_keyword && keyword[-1].line == site->line;
    for (uint32_t line = keyword[-1].line; line <= site->line; line++) {
        struct piece piece = {line_of(site->file, line), line_of(expansion, line), NULL};
        if (line == site->line && shows_keyword) {
            piece.written.end = start->text;
            piece.expanded.end = keyword->text;
        }
        if (!hides_pragma(site, &piece) && !hides_start) {
            continue;
        }
        if (count(piece.written, "(") + count(piece.expanded, ")") !=
                count(piece.written, ")") + count(piece.expanded, "(") ||
            count(piece.written, "/*") != count(piece.written, "*/")) {
            return MR_FAIL(error,
                           "the macro on line %u writes the loop or its pragma, and its use "
                           "spans lines: put it on one",
                           line);
        }
        g_array_append_val(pieces, piece);
    }
    return true;
}

/* Adds the pragmas between the last code that the compiler saw and the loop's first token. */
static void find_pragmas(GArray *pieces, const struct mr_loop_site *site, size_t start)
{
    const struct mr_written_loop *loop = site->written;
    uint32_t last_code = loop ? loop->source->tokens[loop->keyword - 1].line : site->line;
    size_t first = MR_MIN(mr_source_line_start(site->file, last_code + 1), start);
    size_t i = 0;
    MR_SORTED_FIND(i, site->file->pragma_count, site->file->pragmas[i].next_token < first);
    for (; i < site->file->pragma_count && site->file->pragmas[i].next_token <= start; i++) {
        const struct mr_unroll_pragma *pragma = &site->file->pragmas[i];
        bool is_new = true;
        for (guint k = 0; is_new && k < pieces->len; k++) {
            is_new = !holds(g_array_index(pieces, struct piece, k).written, pragma->text);
        }
        if (is_new) {
            struct piece piece = {{pragma->text, pragma->text + pragma->length}, .pragma = pragma};
            g_array_append_val(pieces, piece);
        }
    }
}

/* An array of struct piece, or NULL. `start` gets the loop's first token in the file. */
static GArray *find_pieces(const struct mr_loop_site *site, size_t *start, struct mr_error *error)
{
    const struct mr_source *file = site->file;
    bool is_expanded = site->written && site->written->source->original;
    if (!mr_source_find_loop_start(file, site->line, start, error)) {
        /* Only its expansion shows a macro such as FOREVER to be a loop. */
        *start = mr_source_line_start(file, site->line);
        if (!is_expanded || file->tokens[*start].line != site->line) {
            return NULL;
        }
    }
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
    if (is_expanded && !find_macros(pieces, site, &file->tokens[*start], error)) {
        return NULL;
    }
    find_pragmas(pieces, site, *start);
    return g_steal_pointer(&pieces);
}

/* The pragma up to a comment or the end of its first line. */
static struct span words_of(const struct mr_unroll_pragma *pragma)
{
    const char *end = pragma->text + MR_MIN(pragma->length, strcspn(pragma->text, "/\\\r\n"));
    while (g_ascii_isspace(end[-1])) {
        end--;
    }
    return (struct span){pragma->text, end};
}

/* Whether the preprocessor may leave the pragma out and still keep the loop. */
static bool is_conditional(const struct mr_unroll_pragma *pragma, const struct mr_loop_site *site)
{
    return pragma->branch_last && pragma->branch_last < site->line;
}

char *mr_loop_pragma_read(const struct mr_loop_site *site, struct mr_error *error)
{
    size_t start = 0;
    g_autoptr(GArray) pieces = find_pieces(site, &start, error);
    const struct piece *last = NULL;
    for (guint i = 0; pieces && i < pieces->len; i++) {
        const struct piece *piece = &g_array_index(pieces, struct piece, i);
        last =
            piece->pragma && (!last || piece->written.start > last->written.start) ? piece : last;
    }
    if (!last) {
        return pieces ? g_strdup("") : NULL;
    }
    struct span words = words_of(last->pragma);
    return g_strdup_printf("%.*s%s", (int)length_of(words), words.start,
                           is_conditional(last->pragma, site) ? " (under an #if)" : "");
}

/* The start of the line, if only blanks lie between it and `at`; else NULL. */
static const char *indentation_before(const struct mr_source *file, const char *at)
{
    while (at > file->text && (at[-1] == ' ' || at[-1] == '\t')) {
        at--;
    }
    return at == file->text || at[-1] == '\n' ? at : NULL;
}

/* Removes the span with the blanks after it, or its whole line if nothing else is there. */
static void remove_span(GArray *edits, const struct mr_source *file, struct span span)
{
    const char *line = indentation_before(file, span.start);
    const char *rest = span.end + strspn(span.end, " \t\r");
    span = line && *rest == '\n' ? (struct span){line, rest + 1}
                                 : (struct span){span.start, span.end + strspn(span.end, " \t")};
    mr_edits_add(edits, file, span.start, length_of(span), "%s", "");
}

/*
 * Writes a directive where one can stand, and else _Pragma: after `if (a)`, or in parentheses,
 * which may hold a macro's arguments.
 */
static void insert_pragma(GArray *edits, const struct mr_source *file, size_t token,
                          const char *pragma)
{
    const char *loop = file->tokens[token].text;
    const char *line = indentation_before(file, loop);
    bool continues_line = line && line - file->text > 2 && (line[-2] == '\\' || line[-3] == '\\');
    if (line && !continues_line && !file->tokens[token].in_parentheses) {
        mr_edits_add(edits, file, line, 0, "%.*s#pragma %s\n", (int)(loop - line), line, pragma);
    } else {
        mr_edits_add(edits, file, loop, 0, "_Pragma(\"%s\") ", pragma);
    }
}

/*
 * Puts the expansion in place of a line's macros, without the loop's old pragmas. If the loop
 * starts in that expansion, the new pragma goes there too, and the result is true.
 */
static bool write_out(GArray *edits, const struct mr_loop_site *site, const struct piece *piece,
                      const char *pragma)
{
    const struct mr_source *expansion = site->written->source;
    const char *keyword = expansion->tokens[site->written->keyword].text;
    const char *start = piece->expanded.start;
    g_autoptr(GString) text = g_string_new_len(start, (gssize)length_of(piece->expanded));
    if (*pragma && holds(piece->expanded, keyword)) {
        g_autofree char *added = g_strdup_printf("_Pragma(\"%s\") ", pragma);
        g_string_insert(text, keyword - start, added);
    }
    size_t first = pragma_from(expansion, start);
    for (size_t i = pragma_from(expansion, piece->expanded.end); i-- > first;) {
        const struct mr_unroll_pragma *old = &expansion->pragmas[i];
        if (old->next_token == site->written->keyword) {
            g_string_erase(text, old->text - start,
                           (gssize)(old->length + strspn(old->text + old->length, " \t")));
        }
    }
    if (text->len == 0) {
        remove_span(edits, site->file, piece->written);
    } else {
        mr_edits_add(edits, site->file, piece->written.start, length_of(piece->written), "%s",
                     text->str);
    }
    return holds(piece->expanded, keyword);
}

/* A single plain directive changes where it stands, and keeps its comment. */
static bool change_in_place(GArray *edits, const struct mr_loop_site *site,
                            const struct piece *piece, const char *pragma)
{
    if (piece->expanded.start || *piece->pragma->text != '#' ||
        is_conditional(piece->pragma, site)) {
        return false;
    }
    struct span words = words_of(piece->pragma);
    const char *rest = words.end + strspn(words.end, " \t\r");
    bool is_plain = *rest == '\n' || strncmp(rest, "//", 2) == 0;
    if (is_plain) {
        mr_edits_add(edits, site->file, words.start, length_of(words), "#pragma %s", pragma);
    }
    return is_plain;
}

bool mr_loop_pragma_set(GArray *edits, const struct mr_loop_site *site, const char *pragma,
                        struct mr_error *error)
{
    size_t start = 0;
    g_autoptr(GArray) pieces = find_pieces(site, &start, error);
    if (!pieces || (*pragma && pieces->len == 1 &&
                    change_in_place(edits, site, (struct piece *)pieces->data, pragma))) {
        return pieces != NULL;
    }
    bool is_placed = false;
    for (guint i = 0; i < pieces->len; i++) {
        const struct piece *piece = &g_array_index(pieces, struct piece, i);
        if (piece->expanded.start) {
            is_placed |= write_out(edits, site, piece, pragma);
        } else {
            remove_span(edits, site->file, piece->written);
        }
    }
    if (*pragma && !is_placed) {
        insert_pragma(edits, site->file, start, pragma);
    }
    return true;
}
