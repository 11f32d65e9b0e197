/* What the command line asks for, as option_parser.h fills it in for every command. */
#ifndef MR_APP_CLI_OPTIONS_H
#define MR_APP_CLI_OPTIONS_H

#include "app/explorer/viewer/state/viewer_params.h"
#include "app/support/device_choice.h"
#include "app/tools/toolchain/compile_options.h"
#include "kernels/mandelbrot/variants.h"
#include "render/place/location.h"

#define MR_MAX_CASES 128

/* Which commands take an option. */
enum {
    MR_FOR_VIEW = 1,
    MR_FOR_RENDER = 2,
    MR_FOR_BENCH = 4,
    MR_FOR_INFO = 8,
    MR_FOR_INSPECT = 16,
    MR_FOR_LAB = 32,
    MR_FOR_SWEEP = 64,
    MR_FOR_TUNE = 128,
    MR_FOR_ZOOM = 256,
    MR_FOR_LOCATION = 512,
    MR_FOR_COMPARE = 1024,
};

/* sweep_plan.h parses the strings later, since a {block} in them needs the value of --block. */
struct mr_sweep_options {
    const char *line, *factors, *grid, *block, *shared, *patch;
    struct mr_names arguments, symbols, macros, against;
    double tolerance, time_limit_s;
    uint32_t seed;
    bool cold, no_merge;
};

/* Strings point into argv. Zero or NULL means "not given", where there is no has_ member. */
struct mr_options {
    struct mr_names operands; /* the first is NULL if there is none */
    bool help, version;

    struct mr_error center_warning; /* from reading --center; may be empty */
    bool center_is_posted;          /* --center is more than RE,IM, like text from a web page */
    struct mr_view overrides;       /* holds the values of the view's flags */
    bool has_center, has_span, has_angle, has_iterations, has_bailout;
    bool span_from_width; /* --center gave the picture's width, and not its span */
    bool auto_iterations; /* --iterations auto; `overrides` then has the least automatic limit */

    struct mr_size size;
    const struct mr_variant *variant; /* NULL is auto */
    const char *user_file; /* --kernel FILE.cu; `variant` then holds `rolled` in its place */
    const char *palette, *entry;
    bool fit, no_fit, has_shading, has_shift;
    enum mr_shading shading;
    double shift, stretch;
    uint32_t samples;
    struct mr_device_choice device;

    const char *output, *counts, *json, *plot, *screenshots;
    struct mr_names cases;
    bool all_cases, solve, deep, unroll, check;
    double text_scale;
    enum mr_present present;
    uint32_t frames;
    double fps;  /* negative if not given */
    double dive; /* doublings a second */
    double seconds, hold_seconds;
    const char *from;
    bool ease;
    uint32_t shard, shards; /* I and N, both from 1 */

    struct mr_compile_options compile;
    bool sass, ptx, diff, source, markdown;
    struct mr_sweep_options sweep;
    struct {
        const char *block, *shared;
    } inspect;
    struct {
        const char *source;
        uint32_t launch;
        double run_limit_s, memory_limit_mb;
    } tune;
};

void mr_options_init(struct mr_options *options);
void mr_options_destroy(struct mr_options *options);

/*
 * Copies the centre that --center gave, and any zoom, limit, angle, bailout, mirroring or Julia
 * set in that text that no other flag has set.
 */
void mr_options_take_posted(struct mr_options *options, const struct mr_location *posted);

/* Whether any of the view's flags was given. */
bool mr_options_change_view(const struct mr_options *options);

/* Whether the flags give another centre, span or set than the location's. */
bool mr_options_move_view(const struct mr_options *options);

/* Whether the limit is automatic: the flags ask for that, or nobody chose one for this view. */
bool mr_options_leave_limit_open(const struct mr_options *options,
                                 const struct mr_location *location);

/* Overrides the location's view with the view's flags. */
void mr_options_apply(const struct mr_options *options, struct mr_location *location);

#endif
