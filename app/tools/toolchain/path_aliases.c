#include "app/tools/toolchain/path_aliases.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/support/text.h"

#define LINK "/folder"

enum { SOURCE_DESCRIPTOR = 8, SCRATCH_DESCRIPTOR = 9 };

char *mr_path_aliases_add(struct mr_path_aliases *aliases, const char *scratch, const char *mirror,
                          const char *folder, struct mr_error *error)
{
    char *inside = mr_text_format("%s/", folder);
    char *target = mr_text_format("%s%s", mirror, folder);
    char *link = mr_text_format("%s" LINK "%zu", scratch, aliases->count);
    char *alias = mr_text_format(MR_ALIAS_OF_SCRATCH LINK "%zu", aliases->count);
    bool ok = ((inside && target && link && alias) || MR_FAIL(error, "out of memory")) &&
              (!*mirror || mr_scratch_mirror(mirror, inside, error)) &&
              (symlink(target, link) == 0 ||
               MR_FAIL(error, "cannot make a link in %s: %s; TMPDIR chooses another folder",
                       scratch, strerror(errno))) &&
              mr_text_list_add(&aliases->folders, &aliases->count, strdup(folder), error);
    free(inside);
    free(target);
    free(link);
    if (!ok) {
        free(alias);
    }
    return ok ? alias : NULL;
}

/* nvcc also gives its shell the source's real path, unless it has none, like a file in memory. */
bool mr_path_aliases_activate(const char *scratch, const char *source)
{
    return dup2(open(scratch, O_RDONLY | O_DIRECTORY), SCRATCH_DESCRIPTOR) >= 0 &&
           dup2(memfd_create("source", 0), SOURCE_DESCRIPTOR) >= 0 &&
           dprintf(SOURCE_DESCRIPTOR, "%s", source) >= 0;
}

/* The real path of the alias that the text starts with, which it moves past; or NULL. */
static const char *take_alias(const struct mr_path_aliases *aliases, const char **text)
{
    if (aliases->source && mr_text_starts(*text, MR_ALIAS_OF_SOURCE)) {
        *text += strlen(MR_ALIAS_OF_SOURCE);
        return aliases->source;
    }
    if (!mr_text_starts(*text, MR_ALIAS_OF_SCRATCH LINK)) {
        return NULL;
    }
    char *end = NULL;
    size_t number = strtoul(*text + strlen(MR_ALIAS_OF_SCRATCH LINK), &end, 10);
    if (number >= aliases->count) {
        return NULL;
    }
    *text = end;
    return aliases->folders[number];
}

char *mr_path_aliases_restore(const struct mr_path_aliases *aliases, const char *text)
{
    char *restored = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&restored, &size);
    while (stream && *text) {
        const char *real = take_alias(aliases, &text);
        if (real) {
            fputs(real, stream);
        } else {
            fputc(*text++, stream);
        }
    }
    if (stream) {
        fclose(stream);
    }
    return restored;
}

void mr_path_aliases_destroy(struct mr_path_aliases *aliases)
{
    mr_text_list_destroy(aliases->folders, aliases->count);
    free(aliases->source);
    *aliases = (struct mr_path_aliases){0};
}
