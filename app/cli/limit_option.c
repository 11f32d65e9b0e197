#include "app/cli/limit_option.h"

#include "app/support/console.h"
#include "render/compute/limit_choice.h"
#include "render/compute/limit_search.h"
#include "render/place/dive.h"

bool mr_limit_option_choose(const struct mr_limit_option *wanted, const struct mr_options *options,
                            struct mr_device *device, struct mr_view *view, struct mr_error *error)
{
    struct mr_limit_choice choice = {.start = wanted->start,
                                     .flies = wanted->start && options->from &&
                                              !mr_dive_reaches(wanted->start, view),
                                     .size = wanted->size,
                                     .variant = options->variant,
                                     .least = wanted->least};
    struct mr_progress_bar progress;
    mr_progress_bar_begin(&progress, "choosing the limit");
    bool ok = mr_limit_choice_make(&choice, device, view, &progress.monitor, error);
    mr_progress_bar_end(&progress);
    if (!ok) {
        return false;
    }
    if (choice.held_back) {
        mr_say("warning: the search for a limit stopped where its orbit would pass the %zu MiB "
               "that it may take here; a number for --iterations may take more",
               mr_limit_search_most_bytes() >> 20);
    }
    mr_say("chose --iterations %u", view->iterations);
    return true;
}

void mr_limit_option_warn_of_blank(uint32_t limit, bool is_automatic, const char *where)
{
    mr_say("warning: nothing in %s escaped within %u iterations; %s", where, limit,
           is_automatic
               ? "unless the view is inside the set, --iterations needs a far higher number"
               : "try --iterations auto, or a higher number");
}
