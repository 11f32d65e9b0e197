#include "app/cli/option_table.h"

#include <glib.h>
#include <string.h>
#include <strings.h>

#include "kernels/mandelbrot/common/blending.h"
#include "render/compute/auto_limit.h"
#include "render/formats/location_file.h"
#include "render/place/location.h"
#include "render/place/zoom_factor.h"
#include "render/support/file_name.h"
#include "render/support/loose_number.h"
#include "render/support/number.h"

/* Reads two whole numbers from 1 to `most`, with one of the separators between them. */
static bool read_pair(const char *text, const char *separators, uint32_t most, uint32_t *first,
                      uint32_t *second, struct mr_error *error)
{
    g_auto(GStrv) parts = g_strsplit_set(text, separators, -1);
    return g_strv_length(parts) == 2 && mr_number_read_whole(parts[0], 1, most, first, error) &&
           mr_number_read_whole(g_strchug(parts[1]), 1, most, second, error);
}

/* Coordinates from a web page may also give a zoom or a limit. Separate flags override those. */
static bool read_center(struct mr_options *options, const char *text, struct mr_error *error)
{
    struct mr_location posted;
    mr_location_init(&posted);
    options->has_center = mr_location_file_read_coordinates(&posted, text, error);
    options->center_warning = posted.warning;
    options->center_is_posted = text[strspn(text, "0123456789+-.eE, ")] != '\0';
    mr_options_take_posted(options, &posted);
    mr_location_destroy(&posted);
    return options->has_center;
}

/* A plain pair is read first, since the reader of posted coordinates takes 0,1 for a decimal. */
static bool read_julia(struct mr_options *options, const char *text, struct mr_error *error)
{
    g_auto(GStrv) pair = g_strsplit(text, ",", -1);
    g_auto(mr_location) c;
    mr_location_init(&c);
    bool ok = (g_strv_length(pair) == 2 && mr_view_set_center(&c.view, pair[0], pair[1], error)) ||
              mr_location_file_read_coordinates(&c, text, error) ||
              MR_FAIL(error, "give c as RE,IM, such as -0.8,0.156: %s", error->message);
    options->overrides.julia =
        (struct mr_julia){mpfr_get_d(c.view.re, MPFR_RNDN), mpfr_get_d(c.view.im, MPFR_RNDN), true};
    return ok;
}

static bool read_zoom(struct mr_options *options, const char *text, struct mr_error *error)
{
    options->has_span = true;
    options->span_from_width = false;
    return mr_zoom_factor_read_loose(&options->overrides, text, error);
}

static bool read_span(struct mr_options *options, const char *text, struct mr_error *error)
{
    options->has_span = true;
    options->span_from_width = false;
    g_autofree char *plain = mr_loose_number_plain(text, " ");
    return mr_view_set_span(&options->overrides, plain, error);
}

static bool read_angle(struct mr_options *options, const char *text, struct mr_error *error)
{
    options->has_angle = true;
    g_autofree char *plain = mr_loose_number_plain(text, " \u00B0");
    return mr_number_read(plain, -MR_MAX_EXTENT, MR_MAX_EXTENT, &options->overrides.angle_degrees,
                          error);
}

static bool read_iterations(struct mr_options *options, const char *text, struct mr_error *error)
{
    options->has_iterations = true;
    return mr_number_read_whole(text, 1, MR_MAX_ITERATIONS, &options->overrides.iterations, error);
}

static bool read_iterations_or_auto(struct mr_options *options, const char *text,
                                    struct mr_error *error)
{
    options->has_iterations = true;
    options->auto_iterations = strcasecmp(text, "auto") == 0;
    options->overrides.iterations = MR_LEAST_AUTO_LIMIT;
    return options->auto_iterations || read_iterations(options, text, error) ||
           MR_FAIL(error, "%s, or auto", error->message);
}

static bool read_bailout(struct mr_options *options, const char *text, struct mr_error *error)
{
    options->has_bailout = true;
    return mr_number_read(text, 2, MR_MAX_EXTENT, &options->overrides.bailout, error);
}

static bool read_size(struct mr_options *options, const char *text, struct mr_error *error)
{
    return read_pair(text, "xX", MR_MAX_SIDE, &options->size.width, &options->size.height, error) ||
           MR_FAIL(error, "'%.60s' is not WxH with sides from 1 to %u, such as 1920x1080", text,
                   MR_MAX_SIDE);
}

static bool read_user_file(struct mr_options *options, const char *text, struct mr_error *error)
{
    options->user_file = text;
    options->variant = &mr_variants[MR_VARIANT_rolled];
    return mr_file_name_ends_in(text, ".cu") ||
           MR_FAIL(error, "'%.60s' is no FILE.cu, and the built-in kernels race anyway", text);
}

static bool read_built_in(struct mr_options *options, const char *text, struct mr_error *error)
{
    options->user_file = NULL;
    return mr_file_name_ends_in(text, ".cu")
               ? MR_FAIL(error, "a loop of your own goes with view, render and bench mandelbrot")
               : mr_variant_find(text, &options->variant, error);
}

static bool read_kernel(struct mr_options *options, const char *text, struct mr_error *error)
{
    return (mr_file_name_ends_in(text, ".cu") ? read_user_file : read_built_in)(options, text,
                                                                                error);
}

static bool read_palette(struct mr_options *options, const char *text, struct mr_error *error)
{
    struct mr_palette palette;
    options->palette = text;
    return mr_palette_open(&palette, text, error) || mr_location_file_is_path(text);
}

static bool read_shading(struct mr_options *options, const char *text, struct mr_error *error)
{
    options->has_shading = true;
    return mr_shading_find(text, &options->shading, error);
}

static bool read_shift(struct mr_options *options, const char *text, struct mr_error *error)
{
    options->has_shift = true;
    return mr_number_read(text, -MR_MAX_EXTENT, MR_MAX_EXTENT, &options->shift, error);
}

static bool read_device(struct mr_options *options, const char *text, struct mr_error *error)
{
    struct mr_device_choice *choice = &options->device;
    uint32_t index = 0;
    choice->automatic = strcmp(text, "auto") == 0;
    choice->any_card = choice->automatic || strcmp(text, "cuda") == 0;
    choice->spec.kind = strcmp(text, "cpu") == 0 ? MR_DEVICE_CPU : MR_DEVICE_CUDA;
    bool ok =
        choice->any_card || choice->spec.kind == MR_DEVICE_CPU ||
        (strncmp(text, "cuda:", 5) == 0 && mr_number_read_whole(text + 5, 0, 999, &index, error));
    choice->spec.index = (int)index;
    return ok || MR_FAIL(error, "'%.60s' is not auto, cpu, cuda or cuda:N", text);
}

static bool read_case(struct mr_options *options, const char *text, struct mr_error *error)
{
    if (!options->cases.items || !g_strv_contains(options->cases.items, text)) {
        mr_names_add(&options->cases, text);
    }
    return options->cases.count <= MR_MAX_CASES ||
           MR_FAIL(error, "there can be at most %d cases", MR_MAX_CASES);
}

static bool read_present(struct mr_options *options, const char *text, struct mr_error *error)
{
    options->present = strcmp(text, "copy") == 0 ? MR_PRESENT_COPY : MR_PRESENT_INTEROP;
    return options->present == MR_PRESENT_COPY || strcmp(text, "interop") == 0 ||
           MR_FAIL(error, "'%.60s' is not interop or copy", text);
}

static bool read_shard(struct mr_options *options, const char *text, struct mr_error *error)
{
    return (read_pair(text, "/", 1000000, &options->shard, &options->shards, error) &&
            options->shard <= options->shards) ||
           MR_FAIL(error, "'%.60s' is not I/N with I from 1 to N, such as 1/4", text);
}

#define SWEEPS (MR_FOR_SWEEP | MR_FOR_TUNE)
#define COMPILERS (MR_FOR_INSPECT | SWEEPS)
#define PICTURES (MR_FOR_VIEW | MR_FOR_RENDER | MR_FOR_ZOOM)
#define PLACES (PICTURES | MR_FOR_BENCH)
#define VIEWS (PLACES | MR_FOR_LOCATION)
#define ALL (~0U)
#define TARGET(kind, member, least, most)                                                          \
    kind, offsetof(struct mr_options, member), least, most, NULL
#define KEEP(member) TARGET(MR_OPTION_KEPT, member, 0, 0)
#define APPEND(member) TARGET(MR_OPTION_LISTED, member, 0, 0)
#define WHOLE(member, least, most) TARGET(MR_OPTION_WHOLE, member, least, most)
#define REAL(member, least, most) TARGET(MR_OPTION_REAL, member, least, most)
#define READ(function) MR_OPTION_READ, 0, 0, 0, function
#define LIST(name, ...) #name ", "

const struct mr_option mr_option_table[] = {
    {"--output", "-o", "OUT.png", MR_FOR_RENDER, KEEP(output), "write the picture"},
    {"--counts", NULL, "OUT.npy", MR_FOR_RENDER, KEEP(counts),
     "write the escape counts as a NumPy array"},
    {"--output", "-o", "OUT", MR_FOR_ZOOM, KEEP(output),
     "an .mp4, .mkv, .mov or .webm file; or DIR/, for numbered PNGs"},
    {"--seconds", NULL, "S", MR_FOR_ZOOM, REAL(seconds, 0.001, 1e6),
     "the film's length (default: two doublings a second)"},
    {"--from", NULL, "LOCATION", MR_FOR_ZOOM, KEEP(from), "where the film starts (default: home)"},
    {"--hold", NULL, "SECONDS", MR_FOR_ZOOM, REAL(hold_seconds, 0, 1e6),
     "then rest on the last frame for so long"},
    {"--ease", NULL, NULL, MR_FOR_ZOOM, KEEP(ease),
     "gather pace at the start, and lose it at the end"},
    {"--fps", NULL, "F", MR_FOR_ZOOM, REAL(fps, 1, 1000), "frames a second (default 30)"},
    {"--shard", NULL, "I/N", MR_FOR_ZOOM, READ(read_shard),
     "render every Nth frame into DIR/, from the Ith; I is 1 to N"},
    {"--samples", NULL, "N", MR_FOR_RENDER | MR_FOR_ZOOM, WHOLE(samples, 1, MR_MAX_SAMPLES),
     "antialias with N samples a pixel, up to 1024 (default 1)"},
    {"--samples", NULL, "N", MR_FOR_VIEW, WHOLE(samples, 1, MR_MAX_SAMPLES),
     "samples a pixel when paused, and for E (default 16)"},
    {"--case", NULL, "NAME", MR_FOR_BENCH, READ(read_case), "run this case only; may be repeated"},
    {"--all", NULL, NULL, MR_FOR_BENCH, KEEP(all_cases), "cholesky: every n from 1 to 32"},
    {"--solve", NULL, NULL, MR_FOR_BENCH, KEEP(solve),
     "cholesky: factor and solve, with one vector a matrix"},
    {"--unroll", NULL, NULL, MR_FOR_BENCH, KEEP(unroll),
     "mandelbrot: speed against the unroll factor, for each form of the loop"},
    {"--plot", NULL, "OUT.png", MR_FOR_BENCH, KEEP(plot), "with --unroll: draw the curves"},
    {"--deep", NULL, NULL, MR_FOR_BENCH, KEEP(deep),
     "mandelbrot: the deep cases; on a shallow view, also perturb and bla"},
    {"--output", "-o", "OUT", MR_FOR_LOCATION, KEEP(output), "convert to .json, .kfr or .f3.toml"},
    {"--entry", NULL, "NAME", VIEWS, KEEP(entry), "which entry of a .par file"},
    {"--julia", NULL, "RE,IM", VIEWS, READ(read_julia),
     "the Julia set of this c, in place of the Mandelbrot set"},
    {"--center", NULL, "RE,IM", VIEWS, READ(read_center),
     "the point in the middle; also 'a + bi' or 'Re = a, Im = b, Zoom = z'"},
    {"--span", NULL, "S", VIEWS, READ(read_span), "the picture's height in the plane"},
    {"--zoom", NULL, "Z", VIEWS, READ(read_zoom), "the same as a magnification: a span of 4 / Z"},
    {"--angle", NULL, "DEGREES", VIEWS, READ(read_angle), "turn the view"},
    {"--mirror", NULL, NULL, VIEWS, KEEP(overrides.mirror), "make Im point down"},
    {"--iterations", NULL, "N|auto", PICTURES, READ(read_iterations_or_auto),
     "the limit, up to 4000000000 (default: an unmoved location's, else auto)"},
    {"--iterations", NULL, "N", VIEWS & ~PICTURES, READ(read_iterations),
     "the limit, up to 4000000000"},
    {"--bailout", NULL, "R", VIEWS, READ(read_bailout),
     "the escape radius, from 2 to 1e6 (default 256)"},
    {"--size", NULL, "WxH", PLACES, READ(read_size), "the size in pixels"},
    {"--kernel", NULL, "NAME", MR_FOR_VIEW | MR_FOR_RENDER, READ(read_kernel),
     MR_VARIANTS(LIST) "pragmaN, manualN, deferredN, auto, or your FILE.cu"},
    {"--kernel", NULL, "FILE.cu", MR_FOR_BENCH, READ(read_user_file),
     "mandelbrot: race a loop of your own too"},
    {"--kernel", NULL, "NAME", MR_FOR_ZOOM, READ(read_built_in),
     MR_VARIANTS(LIST) "pragmaN, manualN, deferredN, or auto"},
    {"--palette", NULL, "NAME|FILE", PICTURES | MR_FOR_LOCATION, READ(read_palette),
     "the colours: a name that `info` lists, or a .map, .gpl, .kfp or .par"},
    {"--fit", NULL, NULL, PICTURES | MR_FOR_LOCATION, KEEP(fit),
     "lay the palette over the view's counts (default, unless a file has its own)"},
    {"--no-fit", NULL, NULL, PICTURES | MR_FOR_LOCATION, KEEP(no_fit),
     "give each count its own colour, whatever the view"},
    {"--shading", NULL, "KIND", PICTURES | MR_FOR_LOCATION, READ(read_shading),
     "none, relief (a lit surface) or lines (the set's threads)"},
    {"--shift", NULL, "TURNS", PICTURES | MR_FOR_LOCATION, READ(read_shift),
     "turn the palette; 0.5 is half way round"},
    {"--stretch", NULL, "FACTOR", PICTURES | MR_FOR_LOCATION,
     REAL(stretch, MR_MIN_STRETCH, MR_MAX_STRETCH),
     "widen the palette's bands; below 1 narrows them"},
    {"--device", NULL, "DEVICE", PLACES | MR_FOR_LAB | MR_FOR_SWEEP, READ(read_device),
     "auto, cpu, cuda or cuda:N; only auto falls back"},
    {"--threads", NULL, "N", PLACES, WHOLE(device.spec.threads, 1, MR_MAX_THREADS),
     "CPU threads (default: every core)"},
    {"--present", NULL, "PATH", MR_FOR_VIEW, READ(read_present),
     "interop or copy: force a way to the screen"},
    {"--fps", NULL, "N", MR_FOR_VIEW, REAL(fps, 0, 10000),
     "frames a second (default: the display's; 0: no pace)"},
    {"--frames", NULL, "N", MR_FOR_VIEW, WHOLE(frames, 1, 1000000),
     "quit after N frames and print their times"},
    {"--dive", NULL, "RATE", MR_FOR_VIEW, REAL(dive, 0.01, 1000),
     "dive there from the whole set, at so many doublings a second"},
    {"--text-scale", NULL, "F", MR_FOR_VIEW, REAL(text_scale, 0.5, 4),
     "make text 0.5 to 4 times as large, as far as it fits"},
    {"--screenshots", NULL, "DIR", MR_FOR_VIEW, KEEP(screenshots),
     "where S saves (default: the current folder)"},
    {"--kernel", NULL, "NAME", COMPILERS, KEEP(compile.kernel),
     "one kernel of the file: a name, or 'name<args>'"},
    {"--compiler", NULL, "NAME", COMPILERS | MR_FOR_LAB, KEEP(compile.compiler),
     "nvcc (the default, where it exists) or nvrtc"},
    {"--arch", NULL, "sm_NN", COMPILERS | MR_FOR_LAB, KEEP(compile.arch),
     "compile for this (default: the card's, else sm_90)"},
    {"--build", "-p", "BUILD_DIR", COMPILERS, KEEP(compile.build),
     "take the file's flags from the compile_commands.json there"},
    {"--define", "-D", "NAME[=V]", COMPILERS, APPEND(compile.defines), "define a macro"},
    {"--include", "-I", "DIR", COMPILERS, APPEND(compile.includes),
     "look for headers here; but for tune, other compiler options go after --"},
    {"--timeout", NULL, "SECONDS", COMPILERS, KEEP(compile.timeout), "the time limit of a compile"},
    {"--line", NULL, "[FILE:]N,...", SWEEPS, KEEP(sweep.line),
     "the loops to try, or all (tune's default)"},
    {"--factors", NULL, "LIST", SWEEPS, KEEP(sweep.factors),
     "what to try (default: 1,none,full,2,4,8,16,32)"},
    {"--vary", NULL, "NAME=A,B,...", SWEEPS, APPEND(sweep.macros),
     "also try these values of a macro"},
    {"--against", NULL, "FILE", SWEEPS, APPEND(sweep.against),
     "race the kernel of the same name in this .cu or .py"},
    {"--grid", NULL, "X[xY[xZ]]", MR_FOR_SWEEP, KEEP(sweep.grid),
     "blocks in the launch, such as 64x64 or '1000000/{block}'"},
    {"--block", NULL, "X[xY[xZ]],...", MR_FOR_SWEEP, KEEP(sweep.block),
     "threads in a block; {block} in other options stands for X"},
    {"--shared", NULL, "BYTES", MR_FOR_SWEEP, KEEP(sweep.shared), "dynamic shared memory"},
    {"--arg", NULL, "SPEC", MR_FOR_SWEEP, APPEND(sweep.arguments),
     "the next argument: i32=5, 'f32[1000]=random' (or 0, ramp, FILE.npy)"},
    {"--symbol", NULL, "NAME=SPEC", MR_FOR_SWEEP, APPEND(sweep.symbols),
     "fill __constant__ or __device__ data"},
    {"--seed", NULL, "N", MR_FOR_SWEEP, WHOLE(sweep.seed, 0, UINT32_MAX), "other random numbers"},
    {"--tolerance", NULL, "SHARE", SWEEPS, REAL(sweep.tolerance, 0, 1),
     "let floats differ by this share (default: bit for bit)"},
    {"--time-limit", NULL, "SECONDS", SWEEPS, REAL(sweep.time_limit_s, 0.01, 1e5),
     "the time limit of a launch (default 10)"},
    {"--cold", NULL, NULL, SWEEPS, KEEP(sweep.cold), "empty the L2 cache before each launch"},
    {"--no-merge", NULL, NULL, SWEEPS, KEEP(sweep.no_merge),
     "time variants apart even if their machine code is the same"},
    {"--plot", NULL, "OUT.png", SWEEPS, KEEP(plot), "draw time against factor"},
    {"--patch", NULL, "OUT.diff", SWEEPS, KEEP(sweep.patch), "write the advice for patch -p1"},
    {"--source", NULL, "FILE.cu", MR_FOR_TUNE, KEEP(tune.source),
     "the file that the kernel is compiled in (default: searched for)"},
    {"--flag", NULL, "OPTION", MR_FOR_TUNE, APPEND(compile.extra),
     "one more option for nvcc, as in --flag=--use_fast_math"},
    {"--launch", NULL, "N", MR_FOR_TUNE, WHOLE(tune.launch, 1, UINT32_MAX),
     "the kernel's Nth launch (default: one of typical duration)"},
    {"--run-limit", NULL, "SECONDS", MR_FOR_TUNE, REAL(tune.run_limit_s, 0.01, 1e6),
     "the time limit of a run of the program (default 600)"},
    {"--memory-limit", NULL, "MB", MR_FOR_TUNE, REAL(tune.memory_limit_mb, 0.001, 1e9),
     "the most device memory to save (default: what fits)"},
    {"--sass", NULL, NULL, MR_FOR_INSPECT, KEEP(sass), "list the machine code beside its source"},
    {"--ptx", NULL, NULL, MR_FOR_INSPECT, KEEP(ptx), "list the PTX beside its source"},
    {"--block", NULL, "X[xY[xZ]],...", MR_FOR_INSPECT, KEEP(inspect.block),
     "show occupancy for these (default: the launch bounds, else 256)"},
    {"--shared", NULL, "BYTES", MR_FOR_INSPECT, KEEP(inspect.shared), "dynamic shared memory"},
    {"--diff", NULL, NULL, MR_FOR_INSPECT, KEEP(diff), "compare the two kernels that follow"},
    {"--source", NULL, NULL, MR_FOR_LAB, KEEP(source), "print the experiment's source"},
    {"--check", NULL, NULL, MR_FOR_COMPARE, KEEP(check),
     "exit with 1 if a row is slower or different-work"},
    {"--markdown", NULL, NULL, MR_FOR_LAB | SWEEPS, KEEP(markdown),
     "report in Markdown, ready to paste"},
    {"--json", NULL, "FILE", ALL & ~(unsigned)(MR_FOR_RENDER | MR_FOR_ZOOM), KEEP(json),
     "also report as JSON; with -, in place of the table"},
    {"--help", "-h", NULL, ALL, KEEP(help), "show this"},
    {"--version", NULL, NULL, ALL, KEEP(version), "show the version"},
};

const size_t mr_option_count = MR_COUNT(mr_option_table);
