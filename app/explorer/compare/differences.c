#include "app/explorer/compare/differences.h"

#include <math.h>

#include "app/support/number_format.h"
#include "kernels/portable.h"

/* The machine's state is worth a remark once it has changed by this share. */
#define NOTABLE_CHANGE 0.05

#define MOST_NAMES 8

/* Each difference is said once, with the names of the cases that have it. */
struct differences {
    json_t *cases_by_text;
    const char *case_name; /* of the case in hand; NULL for the runs as a whole */
};

static void add(struct differences *found, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static void add(struct differences *found, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!json_object_get(found->cases_by_text, text)) {
        json_object_set_new(found->cases_by_text, text, json_array());
    }
    json_array_append_new(json_object_get(found->cases_by_text, text),
                          json_string(found->case_name));
}

/* "a, b, c", or for a long list "a, b and 30 more". The caller frees it. */
static char *join(const json_t *names)
{
    GString *text = g_string_new("");
    for (size_t i = 0; i < MR_MIN(json_array_size(names), (size_t)MOST_NAMES); i++) {
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               json_string_value(json_array_get(names, i)));
    }
    if (json_array_size(names) > MOST_NAMES) {
        g_string_append_printf(text, " and %zu more", json_array_size(names) - MOST_NAMES);
    }
    return g_string_free(text, false);
}

static void add_unpaired(struct differences *found, const char *what, const char *side,
                         const json_t *names)
{
    g_autofree char *list = join(names);
    if (*list) {
        add(found, "%s only in the %s run: %s", what, side, list);
    }
}

static void add_texts(struct differences *found, const char *what, const char *old, const char *new)
{
    if (g_strcmp0(old, new) != 0) {
        add(found, "%s: %s, then %s", what, old ? old : "none", new ? new : "none");
    }
}

static bool is_notable(double old, double new)
{
    return old > 0 && new > 0 && fabs(log(old / new)) > NOTABLE_CHANGE;
}

static void compare_origins(struct differences *found, const struct mr_comparison *comparison)
{
    const struct mr_saved_run *old = comparison->old;
    const struct mr_saved_run *new = comparison->new;
    if (!mr_comparison_has_one_device(comparison)) {
        add(found, "%s: %s (%s), then %s (%s)",
            old->is_on_card && new->is_on_card ? "card" : "device", old->device, old->detail,
            new->device, new->detail);
    } else if (is_notable(old->fp64_per_second, new->fp64_per_second)) {
        add(found, "FP64 instructions a second: %s, then %s",
            mr_format_rate(old->fp64_per_second).text, mr_format_rate(new->fp64_per_second).text);
    }
    add_texts(found, "driver", old->driver, new->driver);
    add_texts(found, "compiler", old->compiler, new->compiler);
    add_texts(found, "version", old->version, new->version);
    add_texts(found, "timed by", old->is_screenshot ? "the window" : "bench",
              new->is_screenshot ? "the window" : "bench");
}

static void compare_views(struct differences *found, const struct mr_view *old,
                          const struct mr_view *new)
{
    const struct {
        const char *name;
        bool differs;
    } parts[] = {{old->julia.is_set && new->julia.is_set ? "Julia set" : "set",
                  !mr_julia_equal(old->julia, new->julia)},
                 {"centre", !mpfr_equal_p(old->re, new->re) || !mpfr_equal_p(old->im, new->im)},
                 {"span", !mpfr_equal_p(old->span, new->span)},
                 {"angle", old->angle_degrees != new->angle_degrees},
                 {"mirroring", old->mirror != new->mirror},
                 {"bailout", old->bailout != new->bailout}};
    g_autoptr(GString) names = g_string_new("");
    for (size_t i = 0; i < MR_COUNT(parts); i++) {
        if (parts[i].differs) {
            g_string_append_printf(names, "%s%s", names->len ? ", " : ": another ", parts[i].name);
        }
    }
    if (!mr_view_same_place(old, new)) {
        add(found, "view%s", names->str);
    }
    add_texts(found, "iteration limit", mr_format_count(old->iterations).text,
              mr_format_count(new->iterations).text);
}

static void compare_work(struct differences *found, const struct mr_saved_case *old,
                         const struct mr_saved_case *new)
{
    compare_views(found, &old->view, &new->view);
    if (old->size.width != new->size.width || old->size.height != new->size.height) {
        add(found, "size: %ux%u, then %ux%u", old->size.width, old->size.height, new->size.width,
            new->size.height);
    }
    add_texts(found, "batch size, in matrices", mr_format_count(old->matrices).text,
              mr_format_count(new->matrices).text);
    add_texts(found, "task", old->solves ? "solving" : "factoring",
              new->solves ? "solving" : "factoring");
}

static void compare_load(struct differences *found, const struct mr_case_pair *pair)
{
    if (is_notable(pair->old->busy_threads, pair->new->busy_threads)) {
        add(found, "load on the CPU: the program got %.2f cores, then %.2f",
            pair->old->busy_threads, pair->new->busy_threads);
    } else if (fabs(pair->shift) > NOTABLE_CHANGE) {
        add(found, "most kernels moved together, to %.2fx the speed, as under heat or other work",
            exp(pair->shift));
    }
}

/* What is true of one run's case, and not of the other's or of a good measurement. */
static void describe_side(struct differences *found, const char *side,
                          const struct mr_saved_case *own, const struct mr_saved_case *other)
{
    json_auto_t *unpaired = json_array();
    bool interrupted = false;
    for (size_t i = 0; i < own->row_count; i++) {
        const struct mr_saved_row *row = &own->rows[i];
        interrupted |= row->time.interrupted;
        if (!mr_saved_case_find(other, row->kernel)) {
            json_array_append_new(unpaired, json_string(row->kernel));
        } else if (!row->correct) {
            add(found, "%s gave a wrong result in the %s run", row->kernel, side);
        }
    }
    if (own->throttled) {
        add(found, "the %s run was throttled by %s", side, own->throttled);
    }
    if (interrupted) {
        add(found, "the %s run shared its card with other work", side);
    }
    add_unpaired(found, "kernels", side, unpaired);
}

static void add_unpaired_cases(struct differences *found, const char *side,
                               const struct mr_saved_run *run, const GArray *pairs)
{
    json_auto_t *names = json_array();
    for (size_t i = 0; i < run->cases->len; i++) {
        const struct mr_saved_case *saved = run->cases->pdata[i];
        bool paired = false;
        for (size_t k = 0; k < pairs->len; k++) {
            const struct mr_case_pair *pair = &g_array_index(pairs, struct mr_case_pair, k);
            paired |= pair->old == saved || pair->new == saved;
        }
        if (!paired) {
            json_array_append_new(names, json_string(saved->name));
        }
    }
    add_unpaired(found, "cases", side, names);
}

/* A difference of every case, or of none, needs no names. */
static json_t *with_case_names(const char *text, const json_t *names, size_t case_count)
{
    g_autofree char *list = join(names);
    return *list && json_array_size(names) < case_count ? json_sprintf("%s (in %s)", text, list)
                                                        : json_string(text);
}

json_t *mr_differences_list(const struct mr_comparison *comparison)
{
    json_auto_t *cases_by_text = json_object();
    struct differences found = {cases_by_text, NULL};
    compare_origins(&found, comparison);
    add_unpaired_cases(&found, "old", comparison->old, comparison->cases);
    add_unpaired_cases(&found, "new", comparison->new, comparison->cases);
    for (size_t i = 0; i < comparison->cases->len; i++) {
        const struct mr_case_pair *pair = &g_array_index(comparison->cases, struct mr_case_pair, i);
        found.case_name = pair->name;
        compare_work(&found, pair->old, pair->new);
        if (mr_comparison_has_one_device(comparison)) {
            compare_load(&found, pair);
        }
        describe_side(&found, "old", pair->old, pair->new);
        describe_side(&found, "new", pair->new, pair->old);
    }
    json_t *list = json_array();
    const char *text = NULL;
    json_t *names = NULL;
    json_object_foreach(cases_by_text, text, names)
    {
        json_array_append_new(list, with_case_names(text, names, comparison->cases->len));
    }
    return list;
}
