#include "app/tools/source/patch.h"

#include <string.h>
#include <unistd.h>

#include "app/support/process.h"
#include "app/support/scratch_folder.h"

#define DIFF_LIMIT_S 60

char *mr_patch_folder(const GArray *edits, bool *is_current)
{
    g_autofree char *current = getcwd(NULL, 0);
    char *folder = g_build_filename("/", current ? current : "", "/", NULL);
    *is_current = current != NULL;
    for (guint i = 0; i < edits->len; i++) {
        while (!g_str_has_prefix(g_array_index(edits, struct mr_edit, i).file->path, folder)) {
            *strrchr(folder, '/') = '\0';
            strrchr(folder, '/')[1] = '\0';
            *is_current = false;
        }
    }
    return folder;
}

/* A name with spaces, quotes or backslashes is written as a C string, which `patch` reads. */
static char *label_option(char side, const char *name)
{
    g_autofree char *escaped = g_strescape(name, NULL);
    return strpbrk(name, " \t\r\n\"\\") ? g_strdup_printf("--label=\"%c/%s\"", side, escaped)
                                        : g_strdup_printf("--label=%c/%s", side, name);
}

static bool write_diff(const char *name, const char *saved, const char *edited, FILE *stream,
                       struct mr_error *error)
{
    g_autoptr(mr_scratch) scratch = mr_scratch_create(error);
    if (!scratch) {
        return false;
    }
    g_autofree char *old_label = label_option('a', name);
    g_autofree char *new_label = label_option('b', name);
    g_autofree char *old = g_build_filename(scratch, "old", NULL);
    g_autofree char *new = g_build_filename(scratch, "new", NULL);
    const char *arguments[] = {"diff", "--text", "-u", old_label, new_label, old, new, NULL};
    g_auto(mr_process) diff = {0};
    bool ok = mr_scratch_write(scratch, "old", saved, strlen(saved), error) &&
              mr_scratch_write(scratch, "new", edited, strlen(edited), error) &&
              mr_process_run(&diff, arguments, DIFF_LIMIT_S, error) &&
              (diff.status <= 1 || MR_FAIL(error, "diff failed: %.300s", diff.err));
    if (ok) {
        fputs(diff.out, stream);
    }
    return ok;
}

bool mr_patch_write(const GArray *edits, const char *folder, FILE *stream, struct mr_error *error)
{
    g_autoptr(GPtrArray) files = mr_edits_files(edits);
    for (guint i = 0; i < files->len; i++) {
        const struct mr_source *file = files->pdata[i];
        if (!file->saved) {
            return MR_FAIL(error, "`patch` cannot change %.300s, which is UTF-16", file->path);
        }
        g_autofree char *edited = mr_edits_apply(edits, file, MR_EDITS_TO_SAVE, error);
        if (!edited || !write_diff(folder ? file->path + strlen(folder) : basename(file->path),
                                   file->saved, edited, stream, error)) {
            return false;
        }
    }
    return true;
}
