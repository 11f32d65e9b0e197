#include "app/explorer/compare/saved_run.h"

#include <math.h>
#include <string.h>

#include "app/explorer/compare/timings_file.h"
#include "render/place/view_json.h"

#define MOST_CASES 256

/* Times outside these bounds were not measured, and their ratios could overflow. */
#define LEAST_MS 1e-9
#define MOST_MS 1e12

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static bool is_given(const json_t *value)
{
    return value && !json_is_null(value);
}

static bool is_within(const json_t *value, double least, double most)
{
    return json_is_number(value) && json_number_value(value) >= least &&
           json_number_value(value) <= most;
}

static bool read_number(const json_t *object, const char *key, double least, double most,
                        double *number, struct mr_error *error)
{
    const json_t *value = json_object_get(object, key);
    *number = json_number_value(value);
    return is_within(value, least, most) ||
           MR_FAIL(error, "\"%s\" must be a number from %g to %g", key, least, most);
}

/* A key that is missing or null leaves the number alone. */
static bool read_optional(const json_t *object, const char *key, double *number,
                          struct mr_error *error)
{
    return !is_given(json_object_get(object, key)) ||
           read_number(object, key, 0, 1e18, number, error);
}

static bool read_time(struct mr_summary *time, const json_t *row, struct mr_error *error)
{
    const json_t *interrupted = json_object_get(row, "interrupted");
    if (is_given(interrupted) && !json_is_boolean(interrupted)) {
        return MR_FAIL(error, "\"interrupted\" must be true or false");
    }
    double samples = 0;
    if (!read_number(row, "samples", 0, 1e9, &samples, error)) {
        return false;
    }
    *time = (struct mr_summary){(size_t)samples, .interrupted = json_is_true(interrupted)};
    return time->samples == 0 ||
           (read_number(row, "median_ms", LEAST_MS, MOST_MS, &time->median_ms, error) &&
            read_number(row, "q1_ms", LEAST_MS, MOST_MS, &time->q1_ms, error) &&
            read_number(row, "q3_ms", time->q1_ms, MOST_MS, &time->q3_ms, error));
}

const struct mr_saved_row *mr_saved_case_find(const struct mr_saved_case *saved, const char *kernel)
{
    for (size_t i = 0; i < saved->row_count; i++) {
        if (g_strcmp0(saved->rows[i].kernel, kernel) == 0) {
            return &saved->rows[i];
        }
    }
    return NULL;
}

/*
 * Throttling, clock and load are kept for the whole case, since all rows of a race have the same
 * values. A row that was timed outside the race has no such values, and changes nothing.
 */
static bool read_conditions(struct mr_saved_case *saved, const json_t *row, struct mr_error *error)
{
    const char *throttled = text_at(row, "throttled");
    if (throttled && strcmp(throttled, "no") != 0) {
        saved->throttled = throttled;
    }
    return read_optional(row, "lowest_clock_mhz", &saved->clock_mhz, error) &&
           read_optional(row, "busy_threads", &saved->busy_threads, error);
}

static bool add_row(struct mr_saved_case *saved, const json_t *object, struct mr_error *error)
{
    const char *kernel = text_at(object, "kernel");
    const json_t *correct = json_object_get(object, "correct");
    if (!kernel) {
        return MR_FAIL(error, "a row of %.64s has no \"kernel\"", saved->name);
    }
    if (mr_saved_case_find(saved, kernel)) {
        return MR_FAIL(error, "%.64s has two rows for %.64s", saved->name, kernel);
    }
    if (saved->row_count == MR_COUNT(saved->rows)) {
        return MR_FAIL(error, "%.64s has more than the limit of %zu rows", saved->name,
                       saved->row_count);
    }
    struct mr_saved_row *row = &saved->rows[saved->row_count++];
    *row = (struct mr_saved_row){kernel, .correct = json_is_true(correct)};
    bool ok = (json_is_boolean(correct) || MR_FAIL(error, "\"correct\" must be true or false")) &&
              (!row->correct || read_time(&row->time, object, error)) &&
              read_conditions(saved, object, error);
    return ok || MR_FAIL(error, "%.64s in %.64s: %s", kernel, saved->name, error->message);
}

static void free_case(void *saved)
{
    mr_view_destroy(&((struct mr_saved_case *)saved)->view);
    g_free(saved);
}

static bool read_size(struct mr_size *size, const json_t *object, struct mr_error *error)
{
    const char *key = is_given(json_object_get(object, "timed_size")) ? "timed_size" : "size";
    const json_t *pair = json_object_get(object, key);
    const json_t *width = json_array_get(pair, 0);
    const json_t *height = json_array_get(pair, 1);
    if (json_array_size(pair) != 2 || !is_within(width, 1, MR_MAX_SIDE) ||
        !is_within(height, 1, MR_MAX_SIDE)) {
        return MR_FAIL(error, "\"%s\" must be a width and a height, such as [1280, 720]", key);
    }
    *size =
        (struct mr_size){(uint32_t)json_number_value(width), (uint32_t)json_number_value(height)};
    return true;
}

static bool read_picture(struct mr_saved_case *saved, const json_t *description, const json_t *view,
                         struct mr_error *error)
{
    saved->is_unroll_chart = json_object_get(description, "curves") != NULL;
    return mr_view_from_json(&saved->view, view, error) &&
           (json_object_get(view, "iterations") ||
            MR_FAIL(error, "its view has no \"iterations\"")) &&
           read_size(&saved->size, description, error);
}

static bool read_batch(struct mr_saved_case *saved, const json_t *description,
                       struct mr_error *error)
{
    double matrices = 0;
    double right_hand_sides = 0;
    if (!read_number(description, "matrices", 1, 1e15, &matrices, error) ||
        !read_optional(description, "rhs", &right_hand_sides, error)) {
        return false;
    }
    saved->matrices = (uint64_t)matrices;
    saved->solves = right_hand_sides > 0;
    return true;
}

/* `saved` has the case's name and kind. A Cholesky case has no `view`. */
static bool add_case(struct mr_saved_run *run, struct mr_saved_case saved,
                     const json_t *description, const json_t *view, struct mr_error *error)
{
    if (!saved.name) {
        return MR_FAIL(error, "a case has no name in \"case\"");
    }
    struct mr_saved_case *added = g_new(struct mr_saved_case, 1);
    *added = saved;
    mr_view_init(&added->view);
    g_ptr_array_add(run->cases, added);
    bool ok = (saved.is_cholesky ? read_batch(added, description, error)
                                 : read_picture(added, description, view, error)) &&
              read_optional(description, "noise_floor", &added->noise_floor, error);
    return ok || MR_FAIL(error, "%.64s: %s", saved.name, error->message);
}

/* The first case from `start` on that has this name, or else the number of cases. */
static size_t find_case(const struct mr_saved_run *run, const char *name, size_t start)
{
    for (; start < run->cases->len; start++) {
        const struct mr_saved_case *saved = run->cases->pdata[start];
        if (g_strcmp0(saved->name, name) == 0) {
            break;
        }
    }
    return start;
}

/*
 * Whether this row begins the case `next`. Cases from location files share a name, so the row's
 * "case" cannot tell. But their rows come in order, and each case's control comes first.
 */
static bool begins_case(const json_t *row, const struct mr_saved_case *current, const json_t *next)
{
    const char *kernel = text_at(row, "kernel");
    return mr_saved_case_find(current, kernel) ||
           (current->row_count > 0 && g_strcmp0(kernel, text_at(next, "control")) == 0 &&
            is_within(json_object_get(row, "speedup"), 1, 1));
}

static bool read_bench(struct mr_saved_run *run, bool is_cholesky, struct mr_error *error)
{
    const json_t *cases = json_object_get(run->document, "cases");
    const json_t *rows = json_object_get(run->document, "results");
    if (!json_is_array(cases) || !json_is_array(rows)) {
        return MR_FAIL(error, "\"cases\" and \"results\" must be lists");
    }
    if (json_array_size(cases) > MOST_CASES) {
        return MR_FAIL(error, "it has more than the limit of %d cases", MOST_CASES);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(cases); i++) {
        const json_t *description = json_array_get(cases, i);
        struct mr_saved_case saved = {text_at(description, "case"), .is_cholesky = is_cholesky};
        ok = add_case(run, saved, description, json_object_get(description, "view"), error);
    }
    size_t count = run->cases->len;
    for (size_t i = 0, current = 0; ok && i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *name = text_at(row, "case");
        current = find_case(run, name, current);
        current = current < count ? current : find_case(run, name, 0);
        if (current == count) {
            return MR_FAIL(error, "row %zu of \"results\" belongs to none of the \"cases\"", i + 1);
        }
        size_t next = find_case(run, name, current + 1);
        if (next < count &&
            begins_case(row, run->cases->pdata[current], json_array_get(cases, next))) {
            current = next;
        }
        ok = add_row(run->cases->pdata[current], row, error);
    }
    return ok;
}

/* A kernel that was neither checked nor timed adds no row, and a panel with no rows no case. */
static bool read_panel(struct mr_saved_run *run, struct mr_saved_case saved,
                       const json_t *description, const json_t *rows, struct mr_error *error)
{
    const json_t *view = json_object_get(run->document, "view");
    size_t index = run->cases->len;
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (json_is_null(json_object_get(row, "correct")) &&
            is_within(json_object_get(row, "samples"), 0, 0)) {
            continue;
        }
        ok = (index < run->cases->len || add_case(run, saved, description, view, error)) &&
             add_row(run->cases->pdata[index], row, error);
    }
    return ok;
}

static bool read_screenshot(struct mr_saved_run *run, struct mr_error *error)
{
    const json_t *document = run->document;
    const json_t *unroll = json_object_get(document, "unroll");
    const json_t *batch = json_object_get(document, "cholesky_case");
    return read_panel(run, (struct mr_saved_case){.name = "view"}, document,
                      json_object_get(document, "timings"), error) &&
           read_panel(run, (struct mr_saved_case){.name = "unroll"}, unroll,
                      json_object_get(unroll, "results"), error) &&
           (!is_given(batch) ||
            read_panel(run, (struct mr_saved_case){text_at(batch, "case"), .is_cholesky = true},
                       batch, json_object_get(document, "cholesky"), error));
}

static bool read_origin(struct mr_saved_run *run, struct mr_error *error)
{
    const json_t *device = json_object_get(run->document, "device");
    run->version = text_at(run->document, "version");
    run->is_on_card = g_strcmp0(text_at(device, "kind"), "cuda") == 0;
    run->device = text_at(device, "name");
    run->detail = text_at(device, "detail") ? text_at(device, "detail") : "";
    run->driver = text_at(device, "driver");
    run->compiler = text_at(device, "compiler");
    const char *stamp = text_at(run->document, "date");
    g_autoptr(GDateTime) date = stamp ? g_date_time_new_from_iso8601(stamp, NULL) : NULL;
    g_autofree char *shown = date ? g_date_time_format(date, "%F %R") : NULL;
    g_strlcpy(run->date, shown ? shown : "", sizeof run->date);
    return (run->device || MR_FAIL(error, "its \"device\" has no \"name\"")) &&
           read_optional(run->document, "fp64_per_second", &run->fp64_per_second, error);
}

static bool read_document(struct mr_saved_run *run, struct mr_error *error)
{
    const json_t *document = run->document;
    const json_t *schema = json_object_get(document, "schema");
    const char *benchmark = text_at(document, "benchmark");
    bool is_cholesky = g_strcmp0(benchmark, "cholesky") == 0;
    run->is_screenshot = json_is_array(json_object_get(document, "timings"));
    if (schema && json_number_value(schema) != MR_JSON_SCHEMA) {
        return MR_FAIL(error, "this version reads only \"schema\": %d", MR_JSON_SCHEMA);
    }
    if (!schema || !(run->is_screenshot || is_cholesky || !g_strcmp0(benchmark, "mandelbrot"))) {
        return MR_FAIL(error, "this is %s; give a screenshot, or the JSON of `bench`",
                       !schema                             ? "not a report of Mandelroll's"
                       : json_object_get(document, "view") ? "a location, with no timings"
                                                           : "the report of another command");
    }
    if (!read_origin(run, error) ||
        !(run->is_screenshot ? read_screenshot(run, error) : read_bench(run, is_cholesky, error))) {
        return false;
    }
    for (unsigned i = run->cases->len; i-- > 0;) {
        if (((const struct mr_saved_case *)run->cases->pdata[i])->row_count == 0) {
            g_ptr_array_remove_index(run->cases, i);
        }
    }
    return run->cases->len > 0 || MR_FAIL(error, "it was saved before any kernel had been timed");
}

bool mr_saved_run_read(struct mr_saved_run *run, const char *path, struct mr_error *error)
{
    *run = (struct mr_saved_run){path, mr_timings_file_read(path, error),
                                 .cases = g_ptr_array_new_with_free_func(free_case)};
    return (run->document && read_document(run, error)) ||
           MR_FAIL(error, "%.200s: %s", path, error->message);
}

void mr_saved_run_destroy(struct mr_saved_run *run)
{
    g_clear_pointer(&run->cases, g_ptr_array_unref);
    json_decref(g_steal_pointer(&run->document));
}
