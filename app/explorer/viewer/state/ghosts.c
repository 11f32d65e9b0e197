#include "app/explorer/viewer/state/ghosts.h"

#include "app/support/number_format.h"

bool mr_ghosts_belong_to(const struct mr_ghosts *ghosts, const struct mr_view *view)
{
    struct mr_view place = ghosts->view; /* a shallow copy */
    place.iterations = view->iterations;
    return ghosts->has_times && mr_view_equal(&place, view);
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
