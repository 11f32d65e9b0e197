/* The user's loop in a command that has one thread, and builds it once: `render` and `bench`. */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_COMMAND_H
#define MR_APP_EXPLORER_USER_LOOP_USER_COMMAND_H

#include <jansson.h>

#include "app/explorer/user_loop/user_version.h"

/* Zeroed, there is none. */
struct mr_user_command {
    struct mr_user_version *version;
    const struct mr_variant *variant;
};

/* Builds it for the renderer's device, and adds its row. Close it either way. */
bool mr_user_command_open(struct mr_user_command *command, struct mr_user_request *request,
                          struct mr_renderer *renderer, struct mr_error *error);
void mr_user_command_close(struct mr_user_command *command, struct mr_device *device);

/* Prints the compiler's warnings and errors on standard error. */
void mr_user_say_log(const struct mr_user_version *version);

/* How a picture of the user's compares with rolled's. */
struct mr_user_outcome {
    bool correct;
    uint64_t differing, pixels;
};

/* Why it is different work, or how it rounds. */
struct mr_error mr_user_outcome_reason(const struct mr_user_version *version,
                                       struct mr_user_outcome outcome);

/* Both give a new object: this one of the outcome, and the next of what the trial found. */
json_t *mr_user_outcome_json(const struct mr_user_version *version, struct mr_user_outcome outcome);
json_t *mr_user_version_json(const struct mr_user_version *version);

#endif
