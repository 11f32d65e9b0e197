/* The limit of the commands that write pictures: choosing an automatic one, and warning of it. */
#ifndef MR_APP_CLI_LIMIT_OPTION_H
#define MR_APP_CLI_LIMIT_OPTION_H

#include "app/cli/options.h"
#include "kernels/device/device.h"

/* What an automatic limit is for. */
struct mr_limit_option {
    const struct mr_view *start; /* of a film, which has one limit for its whole way; or NULL */
    struct mr_size size;
    uint32_t least; /* a limit that was chosen for a part of the way; or 0 */
};

/*
 * Sets the view's limit and says it. Where the search cannot tell what the view needs, the limit
 * that the view came with stays if it is higher.
 */
bool mr_limit_option_choose(const struct mr_limit_option *wanted, const struct mr_options *options,
                            struct mr_device *device, struct mr_view *view, struct mr_error *error);

/* For pictures in which nothing escaped, and that are not known to be inside. `where` names them.
 */
void mr_limit_option_warn_of_blank(uint32_t limit, bool is_automatic, const char *where);

#endif
