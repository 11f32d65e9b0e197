#include "app/explorer/user_loop/user_changes.h"

#include <string.h>

#include "kernels/portable.h"

struct mr_line_range mr_user_changes_find_loop(const char *text)
{
    struct mr_sources sources = {0};
    const struct mr_source *source = mr_sources_add(&sources, "", text);
    struct mr_line_range range = mr_excerpt_find_loops(source, "iterate");
    range = range.first ? range : mr_excerpt_find_loops(source, NULL);
    mr_sources_destroy(&sources);
    return range.first ? range : (struct mr_line_range){1, UINT32_MAX};
}

/* The line of the first byte that differs, or UINT32_MAX if the texts are equal. */
static uint32_t first_changed_line(const char *old_text, const char *text)
{
    uint32_t line = 1;
    for (; *text && *text == *old_text; text++, old_text++) {
        line += *text == '\n';
    }
    return *text == *old_text ? UINT32_MAX : line;
}

static void add_line(struct mr_user_changes *changes, const struct mr_excerpt_line *line,
                     bool is_removed)
{
    if (changes->diff.count < MR_EXCERPT_LINES) {
        changes->first_change += changes->first_change == changes->diff.count && !line->differs;
        changes->is_removed[changes->diff.count] = is_removed;
        changes->diff.lines[changes->diff.count++] = *line;
    }
}

static void merge(struct mr_user_changes *changes, const struct mr_excerpt *old,
                  const struct mr_excerpt *now, struct mr_line_range loop)
{
    /* Excerpts that hit the line limit may end at different lines, so ignore differences there. */
    bool is_old_cut = old->count == MR_EXCERPT_LINES;
    bool is_now_cut = now->count == MR_EXCERPT_LINES;
    size_t old_count = old->count;
    size_t count = now->count;
    while (is_now_cut && old_count > MR_EXCERPT_LINES / 2 && old->lines[old_count - 1].differs) {
        old_count--;
    }
    while (is_old_cut && count > MR_EXCERPT_LINES / 2 && now->lines[count - 1].differs) {
        count--;
    }
    for (size_t i = 0, j = 0; i < old_count || j < count;) {
        if (i < old_count && (old->lines[i].differs || j == count)) {
            add_line(changes, &old->lines[i++], true);
            continue;
        }
        const struct mr_excerpt_line *line = &now->lines[j++];
        if (line->differs || (line->number >= loop.first && line->number <= loop.last)) {
            add_line(changes, line, false);
        }
        i += !line->differs;
    }
}

void mr_user_changes_init(struct mr_user_changes *changes, const char *old_text, const char *text,
                          struct mr_line_range loop)
{
    old_text = old_text ? old_text : text;
    mr_excerpt_cut(&changes->loop, text, loop);

    /* In a long file, the comparison starts at the change even if that leaves out the loop. */
    uint32_t changed = first_changed_line(old_text, text);
    bool is_far = changed != UINT32_MAX && changed > loop.first + MR_EXCERPT_LINES / 2;
    struct mr_line_range range = {is_far ? changed : MR_MIN(changed, loop.first), UINT32_MAX};
    g_autofree struct mr_excerpt *both = g_new(struct mr_excerpt, 2);
    mr_excerpt_cut(&both[0], old_text, range);
    mr_excerpt_cut(&both[1], text, range);
    mr_excerpt_compare(&both[0], &both[1]);
    changes->diff.count = changes->first_change = 0;
    merge(changes, &both[0], &both[1], loop);

    uint32_t least = UINT32_MAX;
    for (size_t i = 0; i < changes->diff.count; i++) {
        least = MR_MIN(least, changes->diff.lines[i].indent);
    }
    for (size_t i = 0; i < changes->diff.count; i++) {
        changes->diff.lines[i].indent -= least;
    }
}
