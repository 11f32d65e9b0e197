#include "app/tools/tune/survey.h"

#include <glib.h>
#include <stdlib.h>

#include "app/tools/toolchain/elf.h"

/*
 * The times that count as typical. The range is wide, since a cold cache or a shared card changes
 * the time of the usual work, and a later launch may only write again what is there.
 */
#define LEAST_OF_TYPICAL 0.25
#define MOST_OF_TYPICAL 4.0
#define COLD_START_MS 0.05

static int by_symbol_and_shape(const void *left, const void *right)
{
    const struct mr_record *a = *(const struct mr_record *const *)left;
    const struct mr_record *b = *(const struct mr_record *const *)right;
    int order = strcmp(mr_record_payload(a), mr_record_payload(b));
    order = order ? order : mr_record_compare_shapes(&a->shape, &b->shape);
    return order ? order : a->in_graph - b->in_graph;
}

static int costliest_shape_first(const void *left, const void *right)
{
    const struct mr_survey_shape *a = left;
    const struct mr_survey_shape *b = right;
    return (a->total_ms < b->total_ms) - (a->total_ms > b->total_ms);
}

static int costliest_kernel_first(const void *left, const void *right)
{
    const struct mr_survey_kernel *a = left;
    const struct mr_survey_kernel *b = right;
    return (a->total_ms < b->total_ms) - (a->total_ms > b->total_ms);
}

/* The records are sorted, so each adds to the last kernel and shape, or starts a new one. */
static void add_record(struct mr_survey *survey, const struct mr_record *const *records,
                       size_t index)
{
    const struct mr_record *record = records[index];
    const char *symbol = mr_record_payload(record);
    if (index == 0 || strcmp(symbol, mr_record_payload(records[index - 1])) != 0) {
        mr_cubin_name_kernel(&survey->kernels[survey->count++].names, symbol);
    }
    struct mr_survey_kernel *kernel = &survey->kernels[survey->count - 1];
    if (index == 0 || by_symbol_and_shape((const void *)&records[index - 1],
                                          (const void *)&records[index]) != 0) {
        kernel->shapes = g_renew(struct mr_survey_shape, kernel->shapes, kernel->shape_count + 1);
        kernel->shapes[kernel->shape_count++] = (struct mr_survey_shape){0};
    }
    struct mr_survey_shape *shape = &kernel->shapes[kernel->shape_count - 1];
    double time_ms = (double)record->nanoseconds / 1e6;
    *shape = (struct mr_survey_shape){record->shape, record->in_graph,
                                      shape->launches + record->count, shape->total_ms + time_ms};
    kernel->launches += record->count;
    kernel->direct_launches += record->in_graph ? 0 : record->count;
    kernel->total_ms += time_ms;
    survey->total_ms += time_ms;
    survey->has_several_cards |= record->device != records[0]->device;
}

void mr_survey_read(struct mr_survey *survey, struct mr_records journal)
{
    g_autofree const struct mr_record **records =
        g_new(const struct mr_record *, journal.size / sizeof(struct mr_record) + 1);
    size_t count = 0;
    MR_EACH_RECORD (record, journal, MR_RECORD_LAUNCHES) {
        records[count++] = record;
    }
    qsort((void *)records, count, sizeof(void *), by_symbol_and_shape);
    *survey = (struct mr_survey){journal, .kernels = g_new0(struct mr_survey_kernel, count + 1)};
    for (size_t i = 0; i < count; i++) {
        add_record(survey, records, i);
    }
    for (size_t i = 0; i < survey->count; i++) {
        struct mr_survey_kernel *kernel = &survey->kernels[i];
        qsort(kernel->shapes, kernel->shape_count, sizeof *kernel->shapes, costliest_shape_first);
    }
    qsort(survey->kernels, survey->count, sizeof *survey->kernels, costliest_kernel_first);
}

void mr_survey_destroy(struct mr_survey *survey)
{
    for (size_t i = 0; i < survey->count; i++) {
        struct mr_survey_kernel *kernel = &survey->kernels[i];
        free(kernel->names.symbol);
        free(kernel->names.name);
        free(kernel->names.signature);
        free(kernel->shapes);
    }
    free(survey->kernels);
    *survey = (struct mr_survey){0};
}

const struct mr_survey_kernel *mr_survey_choose(const struct mr_survey *survey, const char *name,
                                                struct mr_error *error)
{
    for (size_t i = 0; i < survey->count; i++) {
        if (!name || mr_cubin_kernel_matches(&survey->kernels[i].names, name)) {
            return &survey->kernels[i];
        }
    }
    mr_error_set(error, "the program launched no kernel '%.100s'; its costliest is '%.200s'", name,
                 survey->kernels->names.name);
    return NULL;
}

const struct mr_survey_shape *mr_survey_direct_shape(const struct mr_survey_kernel *kernel,
                                                     const struct mr_launch_shape *like)
{
    for (size_t i = 0; i < kernel->shape_count; i++) {
        const struct mr_survey_shape *shape = &kernel->shapes[i];
        if (!shape->in_graph && (!like || mr_record_compare_shapes(like, &shape->shape) == 0)) {
            return shape;
        }
    }
    return NULL;
}

struct launch {
    int process;
    struct mr_launch_time time;
};

static int shortest_first(const void *left, const void *right)
{
    float a = ((const struct launch *)left)->time.time_ms;
    float b = ((const struct launch *)right)->time.time_ms;
    return (a > b) - (a < b);
}

static int earliest_first(const void *left, const void *right)
{
    const struct launch *a = left;
    const struct launch *b = right;
    return a->process != b->process
               ? a->process - b->process
               : (a->time.order > b->time.order) - (a->time.order < b->time.order);
}

uint64_t mr_survey_typical_launch(const struct mr_survey *survey,
                                  const struct mr_survey_kernel *kernel,
                                  const struct mr_launch_shape *shape)
{
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(struct launch));
    double left_ms = 0;
    MR_EACH_RECORD (record, survey->journal, MR_RECORD_LAUNCHES) {
        bool counts = !record->in_graph && mr_record_compare_shapes(shape, &record->shape) == 0 &&
                      strcmp(mr_record_payload(record), kernel->names.symbol) == 0;
        for (size_t i = 0; counts && i < record->count; i++) {
            struct launch launch = {record->process, mr_record_times(record)[i]};
            g_array_append_val(list, launch);
            left_ms += (double)launch.time.time_ms / 2;
        }
    }
    const struct launch *launches = (const void *)list->data;
    g_array_sort(list, shortest_first);
    double typical_ms = 0;
    for (size_t i = 0; i < list->len && left_ms > 0; i++) {
        typical_ms = (double)launches[i].time.time_ms;
        left_ms -= typical_ms;
    }
    g_array_sort(list, earliest_first);
    uint64_t number = 0;
    for (size_t i = 0; i < list->len; i++) {
        bool follows = i > 0 && launches[i - 1].process == launches[i].process;
        number = follows ? number + 1 : 1;
        double time_ms = (double)launches[i].time.time_ms;
        if (time_ms >= LEAST_OF_TYPICAL * typical_ms &&
            time_ms <= MOST_OF_TYPICAL * typical_ms + COLD_START_MS) {
            break;
        }
    }
    return number;
}

bool mr_survey_has_namesake(const struct mr_survey *survey, const struct mr_survey_kernel *kernel)
{
    struct mr_bytes first = {0};
    MR_EACH_RECORD (module, survey->journal, MR_RECORD_MODULE) {
        struct mr_bytes code =
            mr_elf_section((struct mr_bytes){mr_record_payload(module), module->size}, ".text.",
                           kernel->names.symbol);
        first = first.data ? first : code;
        if (code.data &&
            (code.size != first.size || memcmp(code.data, first.data, code.size) != 0)) {
            return true;
        }
    }
    return false;
}

const struct mr_cubin_kernel *mr_survey_find_code(const struct mr_survey *survey,
                                                  const struct mr_survey_kernel *kernel,
                                                  struct mr_cubin *cubin, struct mr_error *error)
{
    MR_EACH_RECORD (module, survey->journal, MR_RECORD_MODULE) {
        struct mr_bytes image = {mr_record_payload(module), module->size};
        if (mr_elf_section(image, ".text.", kernel->names.symbol).data) {
            return mr_cubin_read(cubin, image.data, image.size, error)
                       ? mr_cubin_find(cubin, kernel->names.symbol, error)
                       : NULL;
        }
    }
    mr_error_set(error, "CUPTI did not show the machine code of %.200s, so it may be a library's",
                 kernel->names.name);
    return NULL;
}
