#include "app/tools/toolchain/path_aliases.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"

#define LINK "/folder"

char *mr_path_aliases_add(struct mr_path_aliases *aliases, const char *scratch, const char *mirror,
                          const char *folder, struct mr_error *error)
{
    aliases->folders = aliases->folders ? aliases->folders : g_ptr_array_new_with_free_func(g_free);
    guint number = aliases->folders->len;
    g_ptr_array_add(aliases->folders, g_strdup(folder));
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    g_autofree char *target = g_strconcat(mirror, folder, NULL);
    g_autofree char *link = g_strdup_printf("%s" LINK "%u", scratch, number);
    bool ok = (!*mirror || mr_scratch_mirror(mirror, inside, error)) &&
              (symlink(target, link) == 0 ||
               MR_FAIL(error, "cannot make a link in %s: %s; TMPDIR chooses another folder",
                       scratch, strerror(errno)));
    return ok ? g_strdup_printf(MR_ALIAS_OF_SCRATCH LINK "%u", number) : NULL;
}

/* If the text starts with an alias, moves past it and returns its real path. Otherwise NULL. */
static const char *take_alias(const struct mr_path_aliases *aliases, const char **text)
{
    if (aliases->source && g_str_has_prefix(*text, MR_ALIAS_OF_SOURCE)) {
        *text += strlen(MR_ALIAS_OF_SOURCE);
        return aliases->source;
    }
    if (!g_str_has_prefix(*text, MR_ALIAS_OF_SCRATCH LINK)) {
        return NULL;
    }
    char *end = NULL;
    size_t number = strtoul(*text + strlen(MR_ALIAS_OF_SCRATCH LINK), &end, 10);
    if (!aliases->folders || number >= aliases->folders->len) {
        return NULL;
    }
    *text = end;
    return aliases->folders->pdata[number];
}

char *mr_path_aliases_restore(const struct mr_path_aliases *aliases, const char *text)
{
    GString *restored = g_string_new("");
    while (*text) {
        const char *real = take_alias(aliases, &text);
        if (real) {
            g_string_append(restored, real);
        } else {
            g_string_append_c(restored, *text++);
        }
    }
    return g_string_free(restored, false);
}

void mr_path_aliases_destroy(struct mr_path_aliases *aliases)
{
    g_clear_pointer(&aliases->folders, g_ptr_array_unref);
    free(aliases->source);
    *aliases = (struct mr_path_aliases){0};
}
