#include "app/explorer/viewer/state/ghosts.h"

#include <string.h>

#include "app/explorer/compare/saved_run.h"
#include "app/support/number_format.h"

/* An interrupted time is too long by an unknown amount, so it is left out. */
static void take_rows(struct mr_ghosts *ghosts, const struct mr_saved_case *saved)
{
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        const struct mr_saved_row *row = mr_saved_case_find(saved, mr_variants[i].name);
        ghosts->median_ms[i] = row && !row->time.interrupted ? row->time.median_ms : 0;
        ghosts->has_times |= ghosts->median_ms[i] > 0;
    }
}

void mr_ghosts_read(struct mr_ghosts *ghosts, const char *path)
{
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) { /* a pipe cannot be read twice */
        return;
    }
    struct mr_error ignored;
    struct mr_saved_run run;
    struct mr_ghosts read = {.view = ghosts->view}; /* takes over the view's memory */
    const struct mr_saved_case *saved =
        mr_saved_run_read(&run, path, &ignored) && run.is_screenshot ? run.cases->pdata[0] : NULL;
    if (saved && !saved->is_cholesky && !saved->is_unroll_chart) {
        take_rows(&read, saved);
        read.size = saved->size;
    }
    if (saved && read.has_times) {
        g_strlcpy(read.card, run.device, sizeof read.card);
        memcpy(read.date, run.date, sizeof read.date);
        mr_view_copy(&read.view, &saved->view);
        *ghosts = read;
    }
    mr_saved_run_destroy(&run);
}

bool mr_ghosts_belong_to(const struct mr_ghosts *ghosts, const struct mr_view *view)
{
    return ghosts->has_times && mr_view_same_place(&ghosts->view, view);
}

struct mr_ghosts_caption mr_ghosts_caption(const struct mr_ghosts *ghosts,
                                           const struct mr_view *view, struct mr_size size)
{
    struct mr_ghosts_caption caption = {"", ""};
    snprintf(caption.source, sizeof caption.source, "%s%s%s", ghosts->card,
             ghosts->date[0] ? ", " : "", ghosts->date);
    struct mr_size then = ghosts->size;
    bool other_size = then.width != size.width || then.height != size.height;
    bool other_limit = ghosts->view.iterations != view->iterations;
    char *text = caption.other_work;
    if (other_size && other_limit) {
        snprintf(text, sizeof caption.other_work, "timed at another size and limit: %u×%u, %s",
                 then.width, then.height, mr_format_count(ghosts->view.iterations).text);
    } else if (other_size) {
        snprintf(text, sizeof caption.other_work, "timed at %u×%u, not %u×%u", then.width,
                 then.height, size.width, size.height);
    } else if (other_limit) {
        snprintf(text, sizeof caption.other_work, "timed with limit %s, not %s",
                 mr_format_count(ghosts->view.iterations).text,
                 mr_format_count(view->iterations).text);
    }
    return caption;
}
