/*
 * One version of the user's file: its text, its code, and what its trial found. It lies in memory
 * that is shared with the child process that compiles and tries it. After that it never changes,
 * and any thread may hold it.
 */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_VERSION_H
#define MR_APP_EXPLORER_USER_LOOP_USER_VERSION_H

#include <limits.h>
#include <stdatomic.h>

#include "app/explorer/user_loop/user_changes.h"
#include "render/compute/renderer.h"

#define MR_USER_CHILD_ROLE "user-loop" /* see user_child.h */
#define MR_USER_MOST_SCENES 8

/* The child ends itself, with SIGALRM or SIGPROF, when a launch takes about this long. */
#define MR_USER_LAUNCH_LIMIT_S 1.5

#define MR_USER_JULIA_REMARK                                                                       \
    "It calls points inside by their c alone, so it draws Julia sets wrongly."

enum mr_user_rounding { MR_ROUNDS_ALIKE, MR_ROUNDS_OTHERWISE, MR_ROUNDS_TO_FLOATS };

struct mr_user_findings {
    struct mr_error fault; /* what the loop gets wrong, whatever the view; or empty */
    enum mr_user_rounding rounding;
    bool loses_escape;   /* it does not leave the z that escaped, which colouring needs */
    bool skips;          /* it stops early on points inside the set */
    bool misdraws_julia; /* it judges by c alone, as the cardioid test does */
    double slowness;     /* its worst time per iteration divided by rolled's; at least 1 */
    uint32_t most_steps; /* the longest call in the trial */
};

/* The large arrays cost little, since pages that are never touched take no memory. */
struct mr_user_version {
    atomic_int holders;

    /* From the parent. */
    char path[PATH_MAX];     /* absolute */
    struct mr_device device; /* only its description */
    struct mr_scene scenes[MR_USER_MOST_SCENES];
    size_t scene_count;
    char text[1 << 20];
    struct mr_line_range loop; /* where the text's loop is */

    /* From the child. */
    bool compiled, passed;
    struct mr_error problem; /* why it has not passed */
    unsigned line;           /* where in the file the problem is, or 0 */
    uint32_t steps;          /* of the latest launch */
    char compiler[48];
    double compile_ms;
    int registers; /* -1 on the CPU */
    struct mr_user_findings findings;
    size_t image_size;
    char log[1 << 16];
    _Alignas(64) char image[1 << 24]; /* a cubin, or a shared library */
    char ptx[1 << 24];
};

struct mr_user_request {
    const char *path;
    struct mr_device device;
    struct mr_scene scenes[MR_USER_MOST_SCENES]; /* which the loop is about to draw */
    size_t scene_count;
};

/* Whether a --kernel or a dropped file is a user's loop, by its name. */
bool mr_user_is_file(const char *name);

/* Fails, naming the file, unless it is an ordinary one that can be read. */
bool mr_user_check_file(const char *path, struct mr_error *error);

/*
 * Reads the file, and has a child process compile and try it. The result has one holder, and may
 * not have passed. NULL if the file cannot be read, or the monitor cancels.
 */
struct mr_user_version *mr_user_version_build(const struct mr_user_request *request,
                                              const struct mr_monitor *monitor,
                                              struct mr_error *error);

/* Both functions accept NULL. */
struct mr_user_version *mr_user_version_hold(struct mr_user_version *version);
void mr_user_version_release(struct mr_user_version *version);

/*
 * Describes the signal `number`, which ended a trial. True only for a fault that would happen on
 * every device. SIGFPE is not one, since a card lets an integer be divided by zero.
 */
bool mr_user_version_fault(const struct mr_user_version *version, int number,
                           struct mr_error *fault);

/* A sentence on what is odd, but allowed, in a version that has passed; it may be empty. */
struct mr_error mr_user_version_remarks(const struct mr_user_version *version);

#endif
