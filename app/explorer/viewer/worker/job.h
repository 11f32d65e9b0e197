/*
 * The table of the worker's jobs. A job is one file, which defines a `struct mr_job_type`, and one
 * row of MR_JOBS. The main thread starts it and takes its result; the worker's thread runs it.
 */
#ifndef MR_APP_EXPLORER_VIEWER_WORKER_JOB_H
#define MR_APP_EXPLORER_VIEWER_WORKER_JOB_H

#include "app/explorer/viewer/state/state.h"
#include "render/compute/renderer.h"

/* Of two jobs that are due at the same priority, the earlier row starts. */
#define MR_JOBS(X)                                                                                 \
    X(RACE, mr_race_job)                                                                           \
    X(SEARCH, mr_search_job)                                                                       \
    X(PAIR, mr_pair_job)                                                                           \
    X(CHOLESKY, mr_cholesky_job)                                                                   \
    X(DIAL, mr_dial_job)                                                                           \
    X(USER_CHECK, mr_user_check_job)                                                               \
    X(ANTIALIAS, mr_antialias_job)                                                                 \
    X(RATIO, mr_ratio_job)                                                                         \
    X(SHORT_RACE, mr_short_race_job)                                                               \
    X(FRAME, mr_frame_job)

#define MR_JOB_KIND(kind, type) MR_JOB_##kind,
enum mr_job_kind {
    MR_JOB_NONE, /* posting this only cancels the previous job */
    MR_JOBS(MR_JOB_KIND) MR_JOB_COUNT
};

/* The part of a job that owns no memory. A copy comes back with the result. */
struct mr_job_request {
    enum mr_job_kind kind;
    uint64_t id, scene_id;
    struct mr_size size;
    struct mr_size least_size, sought_size; /* for a race: see struct mr_race_plan */
    const struct mr_variant *variant;
    size_t item; /* a parameter whose meaning each job defines */
    double posted_ms;
    enum mr_aim aim;
    bool auto_limit;
    bool with_deep;   /* the deep kernels join a race on a shallow view */
    double period_ms; /* between frames, if fp32 may replace double to keep up; or else 0 */
    bool stands_in;   /* the worker sets this, and `variant`, if fp32 did replace double */
    uint32_t samples;
};

struct mr_job {
    struct mr_job_request request;
    struct mr_view view, aim; /* `aim` is set unless the request's is MR_AIM_NONE */
    struct mr_palette palette;
};

struct mr_job_result {
    struct mr_job_request request;
    struct mr_error refusal; /* why it could not be done; else empty */
    void *data;              /* what `run` filled in, `data_bytes` long; or NULL */

    /* The rest is set only by frames. */
    const struct mr_variant *differs_from; /* a kernel whose counts differ, or NULL */
    const struct mr_variant *refuted;      /* a kernel that this run proved wrong, or NULL */
    double kernel_ms, doubt_ms, iterations;
    double differing; /* the share of pixels where bla and perturb differ; negative if unknown */
    struct mr_float_shares floats;
};

struct mr_mailbox;
struct mr_schedule;

/* What a job needs to run. Only the worker's thread uses it. */
struct mr_job_context {
    struct mr_mailbox *mailbox;
    struct mr_renderer renderer;
    struct mr_monitor monitor; /* reports progress, and says to stop once a newer job has come */
    void *kept[MR_JOB_COUNT];  /* see mr_job_kept */
};

enum mr_job_priority {
    MR_PRIORITY_IDLE,  /* starts when the worker is free; a frame for new input displaces it */
    MR_PRIORITY_ASKED, /* by a key: displaces an idle job, and ends if the view changes */
};

/* `run` and `finish` are required. The other functions may be NULL. */
struct mr_job_type {
    const char *name;     /* in notices */
    const char *activity; /* in the panel, beside its progress; NULL if that is never shown */
    enum mr_job_priority priority;
    bool runs_beside_export; /* otherwise it waits, since an export would spoil its times */
    bool outlasts_view;      /* its result holds for any view */
    size_t data_bytes;

    /* On the main thread. An MR_PRIORITY_ASKED job has `asked`, and an idle job has `due_ms`. */
    bool *(*asked)(struct mr_requests *wants);
    double (*due_ms)(const struct mr_schedule *schedule, const struct mr_state *state);

    /* Completes the schedule's request, which is then posted. */
    void (*start)(struct mr_schedule *schedule, const struct mr_state *state);
    bool (*should_cancel)(const struct mr_schedule *schedule, const struct mr_state *state);

    /* Takes a result or a refusal. Unless `is_timed`, other work has spoiled the result's times. */
    void (*finish)(struct mr_schedule *schedule, struct mr_state *state,
                   const struct mr_job_result *result, bool is_timed);

    /*
     * On the worker's thread: works in steps, asking the context's monitor between them, and fills
     * `data`, which starts zeroed. A failure is posted as a refusal. With `posts_itself`, the job
     * posts its own results, and a failure means that the device is lost.
     */
    bool (*run)(struct mr_job_context *context, const struct mr_job *job, void *data,
                struct mr_error *error);
    bool posts_itself;

    /* Each frees what its argument owns, but not the argument. Either thread may destroy `data`. */
    void (*destroy_data)(void *data);
    void (*destroy_kept)(void *kept);
};

#define MR_JOB_DECLARATION(kind, type) extern const struct mr_job_type type;
MR_JOBS(MR_JOB_DECLARATION)

/* By kind. The type of MR_JOB_NONE has no functions. */
extern const struct mr_job_type *const mr_job_types[MR_JOB_COUNT];

/* Memory that a job keeps between its runs: zeroed at first, and freed with the worker. */
void *mr_job_kept(struct mr_job_context *context, enum mr_job_kind kind, size_t bytes);

void mr_job_result_destroy(struct mr_job_result *result);

#endif
