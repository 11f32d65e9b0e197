/* The user's loop for `render` and `bench`, which have one thread and build the loop once. */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_COMMAND_H
#define MR_APP_EXPLORER_USER_LOOP_USER_COMMAND_H

#include <jansson.h>

#include "app/explorer/user_loop/user_version.h"

/* A zeroed struct means that the user gave no loop. */
struct mr_user_command {
    struct mr_user_version *version;
    const struct mr_variant *variant;
};

/* Builds the loop for the renderer's device, and adds it to the kernels. Close it either way. */
bool mr_user_command_open(struct mr_user_command *command, struct mr_user_request *request,
                          struct mr_renderer *renderer, struct mr_error *error);
void mr_user_command_close(struct mr_user_command *command, struct mr_device *device);

/* Prints the compiler's warnings and errors on standard error. */
void mr_user_say_log(const struct mr_user_version *version);

/* How a picture drawn by the user's loop compares with that of the kernel `rolled`. */
struct mr_user_outcome {
    bool correct;
    uint64_t differing, pixels;
};

/* A sentence on why the counts differ from those of `rolled`, or that they do not. */
struct mr_error mr_user_outcome_reason(const struct mr_user_version *version,
                                       struct mr_user_outcome outcome);

/* Each returns a new JSON object. */
json_t *mr_user_outcome_json(const struct mr_user_version *version, struct mr_user_outcome outcome);
json_t *mr_user_version_json(const struct mr_user_version *version);

#endif
