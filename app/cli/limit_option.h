/* Chooses the automatic iteration limit of `render` and `zoom`, and warns if a limit is too low. */
#ifndef MR_APP_CLI_LIMIT_OPTION_H
#define MR_APP_CLI_LIMIT_OPTION_H

#include "app/cli/options.h"
#include "kernels/device/device.h"

/* The picture or the film that needs a limit. */
struct mr_limit_option {
    const struct mr_view *start; /* a film's first view, or NULL for a picture */
    struct mr_size size;
    uint32_t least; /* the result is at least this, such as the limit saved with the film's start */
};

/* Sets the view's limit with mr_limit_choice_make, and prints it. */
bool mr_limit_option_choose(const struct mr_limit_option *wanted, const struct mr_options *options,
                            struct mr_device *device, struct mr_view *view, struct mr_error *error);

/* Warns that nothing escaped in `where`, such as "the picture". */
void mr_limit_option_warn_of_blank(uint32_t limit, bool is_automatic, const char *where);

#endif
