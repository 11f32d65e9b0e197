#include "app/explorer/viewer/places/destination.h"

#include <ctype.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>

#include "render/formats/location_file.h"
#include "render/formats/reader.h"
#include "render/support/built_in_list.h"
#include "render/support/file_name.h"

enum likeness { SAME, SAME_BUT_FOR_CASE, STARTS_SO, HOLDS_IT, UNLIKE };

static enum likeness compare(const char *name, const char *text)
{
    const char *found = strcasestr(name, text);
    return !found                        ? UNLIKE
           : found > name                ? HOLDS_IT
           : strlen(name) > strlen(text) ? STARTS_SO
           : strcmp(name, text) == 0     ? SAME
                                         : SAME_BUT_FOR_CASE;
}

static void add_match(struct mr_go_line *go, const char *name, bool is_kept, const char *text)
{
    enum likeness likeness = compare(name, text);
    size_t place = go->match_count;
    while (place > 0 && compare(go->matches[place - 1].name, text) > likeness) {
        place--;
    }
    if (likeness != UNLIKE && place < MR_MOST_MATCHES) {
        go->match_count += go->match_count < MR_MOST_MATCHES;
        struct mr_name_match *match = &go->matches[place];
        memmove(match + 1, match, (go->match_count - place - 1) * sizeof *match);
        snprintf(match->name, sizeof match->name, "%s", name);
        match->is_kept = is_kept;
    }
}

static void find_matches(struct mr_go_line *go, const char *text)
{
    for (size_t i = 0, count = mr_location_count(); i < count; i++) {
        json_t *entry = mr_built_in_list_entry(&mr_asset_locations, i);
        add_match(go, json_string_value(json_object_get(entry, "name")), false, text);
        json_decref(entry);
    }
    struct mr_bookmarks bookmarks;
    struct mr_error none;
    mr_bookmarks_list(&bookmarks, &none);
    for (size_t i = 0; i < bookmarks.count; i++) {
        add_match(go, bookmarks.items[i].name, true, text);
    }
    mr_bookmarks_destroy(&bookmarks);
}

static void forget(struct mr_go_line *go)
{
    mr_location_destroy(&go->location);
    mr_location_init(&go->location);
    go->is_understood = false;
    g_clear_pointer(&go->path, g_free);
    go->source[0] = go->said.text[0] = go->problem.message[0] = '\0';
}

static void conclude(struct mr_go_line *go, bool ok, const char *source)
{
    g_strlcpy(go->source, source, sizeof go->source);
    go->is_understood = ok || go->location.entries;
    if (ok) {
        go->said = mr_location_summarize(&go->location);
    } else if (go->is_understood) {
        snprintf(go->said.text, sizeof go->said.text, "%zu entries to choose from",
                 mr_reader_count_marks(go->location.entries, "\n"));
    }
    if (go->is_understood) {
        go->problem.message[0] = '\0';
    }
}

/* Refuses pipes, devices and files of size 0 (as in /proc), which could block the window. */
static bool read_file(struct mr_go_line *go)
{
    struct stat status;
    if (stat(go->path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size == 0)) {
        return MR_FAIL(&go->problem, S_ISDIR(status.st_mode)   ? "this is a folder"
                                     : S_ISREG(status.st_mode) ? "it is empty"
                                                               : "this is not an ordinary file");
    }
    struct mr_location_request wanted = {.only_palette = mr_file_name_ends_in(go->path, ".kfp")};
    return mr_location_file_read_unnamed(&go->location, go->path, wanted, &go->problem);
}

void mr_destination_choose(struct mr_go_line *go, size_t match)
{
    forget(go);
    go->chosen = match;
    const char *name = go->matches[match].name;
    go->path = go->matches[match].is_kept ? mr_bookmark_find(name) : NULL;
    bool ok = !go->matches[match].is_kept ? mr_location_open(&go->location, name, &go->problem)
              : go->path                  ? read_file(go)
                                          : MR_FAIL(&go->problem, "it has been removed");
    conclude(go, ok, name);
}

/* The path that the text stands for, or NULL. Pasted code that opens with a comment is no path. */
static char *path_in(const char *text)
{
    g_autofree char *path = mr_file_name_from_text(text);
    if (!path) {
        path = g_str_has_prefix(text, "~/") ? g_strconcat(g_get_home_dir(), text + 1, NULL)
                                            : g_strdup(text);
    }
    struct stat status;
    bool is_path = (stat(path, &status) == 0 && !S_ISDIR(status.st_mode)) ||
                   (path[0] == '/' && path[1] != '/' && path[1] != '*') ||
                   g_str_has_prefix(text, "./") || g_str_has_prefix(text, "../");
    return is_path ? g_steal_pointer(&path) : NULL;
}

/* Removes the spaces round the text, and the quotes that a terminal or file manager adds. */
static char *unquote(char *text)
{
    size_t length = strlen(g_strstrip(text));
    bool is_quoted =
        length >= 2 && strchr("'\"", text[0]) && strchr(text + 1, text[0]) == text + length - 1;
    text[length - is_quoted] = '\0';
    return text + is_quoted;
}

static void understand(struct mr_go_line *go, const char *text)
{
    find_matches(go, text);
    if (go->match_count > 0 && compare(go->matches[0].name, text) <= SAME_BUT_FOR_CASE) {
        mr_destination_choose(go, 0);
        return;
    }
    go->path = path_in(text);
    if (go->path) {
        const char *name = basename(go->path);
        go->match_count = 0;
        conclude(go, read_file(go), *name ? name : go->path);
        return;
    }
    const char *whole = mr_text_line_text(&go->line);
    bool ok = mr_location_file_read_bytes(&go->location, whole, strlen(whole),
                                          (struct mr_location_request){0}, &go->problem);
    conclude(go, ok, ok && go->location.has_view ? "coordinates" : "the text");
    if (go->is_understood) {
        go->match_count = 0;
    } else if (go->match_count > 0) {
        mr_destination_choose(go, 0);
    } else if (!strpbrk(text, ",=:\n") && !ispunct((unsigned char)*text) &&
               !isdigit((unsigned char)*text) && mr_reader_count_marks(text, ".") < 2) {
        mr_error_set(&go->problem, "there is no place or file of this name");
    }
}

void mr_destination_find(struct mr_go_line *go)
{
    forget(go);
    go->match_count = go->chosen = 0;
    g_autofree char *copy = g_strdup(go->renames ? "" : mr_text_line_text(&go->line));
    const char *text = unquote(copy);
    if (*text) {
        understand(go, text);
    }
}
