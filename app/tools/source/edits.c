#include "app/tools/source/edits.h"

#include <string.h>

#include "app/support/sorted.h"
#include "app/tools/source/python_string.h"

static void clear_edit(void *edit)
{
    g_free(((struct mr_edit *)edit)->text);
}

GArray *mr_edits_new(void)
{
    GArray *edits = g_array_new(FALSE, FALSE, sizeof(struct mr_edit));
    g_array_set_clear_func(edits, clear_edit);
    return edits;
}

/* By place, with an insertion before a replacement that starts at the same byte. */
static int compare_edits(const struct mr_edit *a, const struct mr_edit *b)
{
    return a->start != b->start ? (int)a->start - (int)b->start : (int)a->end - (int)b->end;
}

static void insert(GArray *edits, struct mr_edit edit)
{
    size_t place = 0;
    MR_SORTED_FIND(place, edits->len,
                   compare_edits(&g_array_index(edits, struct mr_edit, place), &edit) <= 0);
    g_array_insert_val(edits, (guint)place, edit);
}

void mr_edits_add(GArray *edits, const struct mr_source *file, const char *start, size_t length,
                  const char *format, ...)
{
    size_t offset = (size_t)(start - file->text);
    va_list arguments;
    va_start(arguments, format);
    insert(edits,
           (struct mr_edit){file, offset, offset + length, g_strdup_vprintf(format, arguments)});
    va_end(arguments);
}

static gboolean has_same_path(const void *a, const void *b)
{
    return strcmp(((const struct mr_source *)a)->path, ((const struct mr_source *)b)->path) == 0;
}

GPtrArray *mr_edits_files(const GArray *edits)
{
    GPtrArray *files = g_ptr_array_new();
    for (guint i = 0; i < edits->len; i++) {
        const struct mr_source *file = g_array_index(edits, struct mr_edit, i).file;
        if (!g_ptr_array_find_with_equal_func(files, file, has_same_path, NULL)) {
            g_ptr_array_add(files, (void *)file);
        }
    }
    return files;
}

static int count_newlines(const char *text, size_t length)
{
    int count = 0;
    for (size_t i = 0; i < length; i++) {
        count += text[i] == '\n';
    }
    return count;
}

static void keep_line_numbers(GString *edited, const struct mr_edit *edit)
{
    const char *text = edit->file->text;
    int added = count_newlines(edit->text, strlen(edit->text)) -
                count_newlines(text + edit->start, edit->end - edit->start);
    if (added > 0) {
        g_string_append_printf(edited, "#line %u\n", mr_source_line_at(edit->file, edit->end));
    }
    for (; added < 0; added++) {
        g_string_append_c(edited, '\n');
    }
}

static char *apply(const GArray *edits, const struct mr_source *file, enum mr_edits_use use,
                   struct mr_error *error)
{
    const char *text = use == MR_EDITS_TO_SAVE ? file->saved : file->text;
    bool has_lone_cr = strchr(text, '\r') && !strchr(text, '\n');
    const char *line_end = strstr(text, "\r\n") ? "\r\n" : has_lone_cr ? "\r" : "\n";
    GString *edited = g_string_new("");
    size_t done = 0;
    for (guint i = 0; i < edits->len; i++) {
        const struct mr_edit *edit = &g_array_index(edits, struct mr_edit, i);
        if (use == MR_EDITS_TO_COMPILE && edit->file != file) {
            continue;
        }
        if (edit->start < done) {
            mr_error_set(error, "two changes overlap at %.300s:%u", file->path,
                         mr_source_line_at(file, edit->start));
            return g_string_free(edited, TRUE);
        }
        g_autoptr(GString) replacement = g_string_new(edit->text);
        g_string_replace(replacement, "\n", line_end, 0);
        g_string_append_len(edited, text + done, (gssize)(edit->start - done));
        g_string_append(edited, replacement->str);
        if (use == MR_EDITS_TO_COMPILE) {
            keep_line_numbers(edited, edit);
        }
        done = edit->end;
    }
    return g_string_free(g_string_append(edited, text + done), FALSE);
}

/* Adds an edit of a file's saved bytes, unless another copy of the file has brought it. */
static void insert_once(GArray *edits, struct mr_edit edit)
{
    for (guint i = 0; i < edits->len; i++) {
        const struct mr_edit *old = &g_array_index(edits, struct mr_edit, i);
        if (old->file != edit.file && compare_edits(old, &edit) == 0 &&
            strcmp(old->text, edit.text) == 0) {
            clear_edit(&edit);
            return;
        }
    }
    insert(edits, edit);
}

/* Adds the edits of a script that make one edit of its string. */
static bool move_to_script(GArray *moved, const struct mr_edit *edit, struct mr_error *error)
{
    const struct mr_source *file = edit->file;
    const struct mr_python_origin *origins = (const void *)file->origins->data;
    const struct mr_python_origin *first = &origins[MIN(edit->start, file->origins->len - 1)];
    size_t uses = 0;
    for (guint i = 0; i < file->origins->len; i++) {
        uses += origins[i].start == first->start;
    }
    if (first->end == 0 || uses > 1) {
        return MR_FAIL(error, "the text at %.300s:%u does not stand in one place in the script",
                       file->path, mr_source_line_at(file, edit->start));
    }
    insert_once(
        moved, (struct mr_edit){file, first->start, first->start,
                                mr_python_string_escape(file->saved + first->literal, edit->text)});
    for (size_t at = edit->start; at < edit->end; at++) {
        if (origins[at].end > 0 &&
            (at == edit->start || origins[at].start != origins[at - 1].start)) {
            insert_once(moved,
                        (struct mr_edit){file, origins[at].start, origins[at].end, g_strdup("")});
        }
    }
    return true;
}

char *mr_edits_apply(const GArray *edits, const struct mr_source *file, enum mr_edits_use use,
                     struct mr_error *error)
{
    if (use == MR_EDITS_TO_COMPILE) {
        return apply(edits, file, use, error);
    }
    g_autoptr(GArray) moved = mr_edits_new();
    for (guint i = 0; i < edits->len; i++) {
        const struct mr_edit *edit = &g_array_index(edits, struct mr_edit, i);
        if (!has_same_path(edit->file, file)) {
            continue;
        }
        if (g_strcmp0(edit->file->saved, file->saved) != 0) {
            mr_error_set(error, "%.300s changed while it was tuned", file->path);
            return NULL;
        }
        if (!edit->file->origins) {
            insert_once(moved,
                        (struct mr_edit){edit->file, edit->start, edit->end, g_strdup(edit->text)});
        } else if (!move_to_script(moved, edit, error)) {
            return NULL;
        }
    }
    return apply(moved, file, use, error);
}
