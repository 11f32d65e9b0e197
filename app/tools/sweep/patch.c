#include "app/tools/sweep/patch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/support/text.h"

#define CONTEXT_LINES 3

/* The changes to one file, whose bytes are taken as they are, since `patch` compares bytes. */
struct edits {
    const char *original;
    const char *text; /* the same lines, but with macros spelled out; the spans are in this */
    struct edit {
        struct mr_span span;
        char *text;
    } * items;
    size_t count;
    struct mr_error *error;
};

static size_t line_start(const char *text, size_t at)
{
    while (at > 0 && text[at - 1] != '\n') {
        at--;
    }
    return at;
}

/* Just past the line's newline, if it has one. */
static size_t line_end(const char *text, size_t at)
{
    at += strcspn(text + at, "\n");
    return at + (text[at] == '\n');
}

static bool starts_line(const char *text, size_t at)
{
    size_t start = line_start(text, at);
    return strspn(text + start, " \t") >= at - start;
}

/* Takes the text over. */
static bool add_edit(struct edits *edits, size_t start, size_t end, char *text)
{
    struct edit *edit = text ? MR_APPEND(edits->items, edits->count, edits->error) : NULL;
    if (!edit) {
        free(text);
        return MR_FAIL(edits->error, "out of memory");
    }
    for (; edit > edits->items && edit[-1].span.start > start; edit--) {
        *edit = edit[-1];
    }
    *edit = (struct edit){{start, end}, text};
    return true;
}

/* With its line, if nothing else is on that. */
static bool remove_span(struct edits *edits, struct mr_span span)
{
    const char *text = edits->text;
    size_t end = span.end + strspn(text + span.end, " \t\r");
    bool alone = starts_line(text, span.start) && text[end] == '\n';
    return alone
               ? add_edit(edits, line_start(text, span.start), end + 1, strdup(""))
               : add_edit(edits, span.start, span.end + strspn(text + span.end, " \t"), strdup(""));
}

static bool insert_pragma(struct edits *edits, size_t loop, const char *pragma)
{
    const char *text = edits->text;
    size_t start = line_start(text, loop);
    bool follows_splice = start > 2 && (text[start - 2] == '\\' || text[start - 3] == '\\');
    if (!starts_line(text, loop) || follows_splice) {
        return add_edit(edits, loop, loop, mr_text_format("_Pragma(\"%s\") ", pragma));
    }
    return add_edit(edits, start, start,
                    mr_text_format("%.*s#pragma %s%s", (int)(loop - start), text + start, pragma,
                                   strstr(text, "\r\n") ? "\r\n" : "\n"));
}

static bool edit_loop(struct edits *edits, const struct mr_sweep_loop *loop, const char *pragma)
{
    struct mr_loop_site site;
    if (!mr_rewrite_pragma_find(edits->text, loop->line, loop->written, &site, edits->error)) {
        return false;
    }
    /* One plain directive changes where it stands, and keeps its comment. */
    const char *old = edits->text + site.pragmas[0].start;
    if (*pragma && site.pragma_count == 1 && *old == '#' && mr_text_starts(old, site.pragma)) {
        size_t end = site.pragmas[0].start + strlen(site.pragma);
        const char *rest = edits->text + end + strspn(edits->text + end, " \t\r");
        if (*rest == '\n' || mr_text_starts(rest, "//")) {
            return add_edit(edits, site.pragmas[0].start, end,
                            mr_text_format("#pragma %s", pragma));
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < site.pragma_count; i++) {
        ok = remove_span(edits, site.pragmas[i]);
    }
    return ok && (!*pragma || insert_pragma(edits, site.offset, pragma));
}

/* The file that a recipe's change of a loop, or after those of a macro, is in; or NULL. */
static const char *file_of(const struct mr_sweep *sweep, const struct mr_recipe *recipe,
                           size_t change)
{
    if (change < sweep->loop_count) {
        return recipe->factors[change] ? sweep->loops[change].file : NULL;
    }
    const char *file = sweep->macro_files[change - sweep->loop_count];
    return recipe->setting > 0 && *file ? file : NULL;
}

static bool add_change(struct edits *edits, const struct mr_sweep *sweep,
                       const struct mr_recipe *recipe, size_t change)
{
    const struct mr_plan *plan = &sweep->plan;
    if (change < sweep->loop_count) {
        return edit_loop(edits, &sweep->loops[change],
                         plan->factors[recipe->factors[change]].pragma);
    }
    size_t macro = change - sweep->loop_count;
    bool ok = true;
    for (struct mr_span span = {0};
         ok && mr_macro_axis_find(&plan->macros[macro], edits->text, &span);) {
        ok = add_edit(edits, span.start, span.end,
                      strdup(mr_plan_value(plan, recipe->setting, macro)));
    }
    return ok;
}

static size_t count_lines(const char *text, size_t start, size_t end)
{
    size_t count = 0;
    for (; start < end; start = line_end(text, start)) {
        count++;
    }
    return count;
}

static void put_lines(FILE *stream, char mark, const char *text, size_t start, size_t end)
{
    for (size_t next = 0; start < end; start = next) {
        next = line_end(text, start);
        fprintf(stream, "%c%.*s%s", mark, (int)(next - start), text + start,
                text[next - 1] == '\n' ? "" : "\n\\ No newline at end of file\n");
    }
}

/* The whole lines that an edit touches; none, if it only adds lines. */
static struct mr_span lines_of(const char *text, const struct edit *edit)
{
    size_t end = edit->span.end;
    bool is_whole = line_start(text, end) == end && (!*edit->text || strchr(edit->text, '\n'));
    return (struct mr_span){line_start(text, edit->span.start),
                            is_whole ? end : line_end(text, end)};
}

/* An empty edit marks each line that differs only by a macro that is spelled out. */
static bool add_spelled_lines(struct edits *edits)
{
    const char *text = edits->text;
    bool ok = true;
    for (size_t at = 0, old = 0; ok && text[at];
         at = line_end(text, at), old = line_end(edits->original, old)) {
        bool is_covered = strncmp(text + at, edits->original + old, line_end(text, at) - at) == 0;
        for (size_t i = 0; !is_covered && i < edits->count; i++) {
            struct mr_span lines = lines_of(text, &edits->items[i]);
            is_covered = lines.start <= at && at < lines.end;
        }
        size_t end = at + strcspn(text + at, "\n");
        ok = is_covered || add_edit(edits, end, end, strdup(""));
    }
    return ok;
}

/* Where the original has the line that starts there. */
static size_t in_original(const struct edits *edits, size_t start)
{
    size_t at = 0;
    for (size_t lines = count_lines(edits->text, 0, start); lines > 0; lines--) {
        at = line_end(edits->original, at);
    }
    return at;
}

/* Joins the edits that share a line, so that each replaces whole lines. */
static bool widen(const struct edits *edits, struct edits *wide)
{
    const char *text = edits->text;
    bool ok = true;
    for (size_t i = 0; ok && i < edits->count;) {
        struct mr_span lines = lines_of(text, &edits->items[i]);
        size_t done = lines.start;
        char *joined = strdup("");
        do {
            const struct edit *edit = &edits->items[i++];
            char *longer = joined
                               ? mr_text_format("%s%.*s%s", joined, (int)(edit->span.start - done),
                                                text + done, edit->text)
                               : NULL;
            free(joined);
            joined = longer;
            done = edit->span.end;
            lines.end = MR_MAX(lines.end, lines_of(text, edit).end);
        } while (i < edits->count && edits->items[i].span.start < lines.end);
        ok = add_edit(
            wide, lines.start, lines.end,
            joined ? mr_text_format("%s%.*s", joined, (int)(lines.end - done), text + done) : NULL);
        free(joined);
    }
    return ok;
}

/* Writes the edits from `first` on whose contexts touch, and returns the next. */
static size_t put_hunk(FILE *stream, const struct edits *wide, size_t first, size_t *shift)
{
    const char *text = wide->text;
    const struct edit *items = wide->items;
    size_t next = first + 1;
    while (next < wide->count && count_lines(text, items[next - 1].span.end,
                                             items[next].span.start) <= (size_t)2 * CONTEXT_LINES) {
        next++;
    }
    struct mr_span all = {items[first].span.start, items[next - 1].span.end};
    for (int i = 0; i < CONTEXT_LINES; i++) {
        all = (struct mr_span){line_start(text, all.start - (all.start > 0)),
                               line_end(text, all.end)};
    }
    size_t line = count_lines(text, 0, all.start) + 1;
    size_t old_count = count_lines(text, all.start, all.end);
    size_t new_count = old_count;
    for (size_t i = first; i < next; i++) {
        new_count += count_lines(items[i].text, 0, strlen(items[i].text)) -
                     count_lines(text, items[i].span.start, items[i].span.end);
    }
    fprintf(stream, "@@ -%zu,%zu +%zu,%zu @@\n", line, old_count, line + *shift, new_count);
    *shift += new_count - old_count;
    for (size_t i = first; i < next; all.start = items[i++].span.end) {
        put_lines(stream, ' ', text, all.start, items[i].span.start);
        put_lines(stream, '-', wide->original, in_original(wide, items[i].span.start),
                  in_original(wide, items[i].span.end));
        put_lines(stream, '+', items[i].text, 0, strlen(items[i].text));
    }
    put_lines(stream, ' ', text, all.start, all.end);
    return next;
}

/* In C's quotes, if `patch` would not otherwise take the name whole. */
static void put_name(FILE *stream, const char *mark, char side, const char *name)
{
    const char *odd = " \t\r\n\"\\";
    const char *quote = strpbrk(name, odd) ? "\"" : "";
    fprintf(stream, "%s %s%c/", mark, quote, side);
    for (; *name; name++) {
        fprintf(stream, strchr(odd + 1, *name) ? "\\%03o" : "%c", *name);
    }
    fprintf(stream, "%s\n", quote);
}

static char *read_bytes(const char *path, struct mr_error *error)
{
    size_t size = 0;
    char *text = mr_scratch_read("", path + 1, &size, error);
    if (text && (strlen(text) < size || (strchr(text, '\r') && !strchr(text, '\n')))) {
        mr_error_set(error, "`patch` cannot change %.300s, which is UTF-16 or has CR line ends",
                     path);
        free(text);
        return NULL;
    }
    return text;
}

static void destroy_edits(struct edits *edits)
{
    for (size_t i = 0; i < edits->count; i++) {
        free(edits->items[i].text);
    }
    free(edits->items);
}

static bool put_file(const struct mr_patch *patch, const struct mr_sweep *sweep,
                     const struct mr_recipe *recipe, const char *path, FILE *stream,
                     struct mr_error *error)
{
    char *original = read_bytes(path, error);
    if (!original) {
        return false;
    }
    char *text = strdup(original);
    for (size_t i = 0; i < sweep->loop_count; i++) {
        if (recipe->factors[i] && strcmp(sweep->loops[i].file, path) == 0) {
            text = mr_sweep_loop_expose(&sweep->loops[i], text, error);
        }
    }
    if (!text) {
        free(original);
        return false;
    }
    struct edits edits = {original, text, .error = error};
    struct edits wide = edits;
    bool ok = true;
    for (size_t i = 0; ok && i < sweep->loop_count + sweep->plan.macro_count; i++) {
        const char *file = file_of(sweep, recipe, i);
        ok = !file || strcmp(file, path) != 0 || add_change(&edits, sweep, recipe, i);
    }
    ok = ok && add_spelled_lines(&edits) && widen(&edits, &wide);
    if (ok) {
        put_name(stream, "---", 'a', path + strlen(patch->folder));
        put_name(stream, "+++", 'b', path + strlen(patch->folder));
    }
    for (size_t i = 0, shift = 0; ok && i < wide.count;) {
        i = put_hunk(stream, &wide, i, &shift);
    }
    destroy_edits(&edits);
    destroy_edits(&wide);
    free(original);
    free(text);
    return ok;
}

bool mr_patch_write(struct mr_patch *patch, const struct mr_sweep *sweep,
                    const struct mr_recipe *recipe, FILE *stream, struct mr_error *error)
{
    char here[PATH_MAX - 1];
    *patch = (struct mr_patch){.applies_here = getcwd(here, sizeof here)};
    snprintf(patch->folder, sizeof patch->folder, "%s/",
             patch->applies_here && here[1] ? here : "");
    const char *files[MR_MAX_LOOPS + MR_MAX_MACROS];
    size_t count = 0;
    for (size_t i = 0; i < sweep->loop_count + sweep->plan.macro_count; i++) {
        const char *file = file_of(sweep, recipe, i);
        for (size_t k = 0; file && k < count; k++) {
            file = strcmp(file, files[k]) == 0 ? NULL : file;
        }
        while (file && !mr_text_starts(file, patch->folder)) {
            *strrchr(patch->folder, '/') = '\0';
            strrchr(patch->folder, '/')[1] = '\0';
            patch->applies_here = false;
        }
        if (file) {
            files[count++] = file;
        }
    }
    patch->file_count = count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = put_file(patch, sweep, recipe, files[i], stream, error);
    }
    return ok;
}
