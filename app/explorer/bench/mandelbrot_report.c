#include "app/explorer/bench/mandelbrot_report.h"

#include "app/measure/unroll_curves.h"
#include "app/support/console.h"
#include "app/support/number_format.h"
#include "app/tools/analysis/built_in_kernel.h"
#include "render/place/view_json.h"

/* The fewest FP64 instructions for an iteration as written: three multiply-adds and x + x. */
#define FLOOR_INSTRUCTIONS 4

enum column { RATE = MR_REPORT_COLUMNS, FLOOR_SHARE, REGISTERS, COPIES, LOOP_BYTES, VERDICT };

void mr_race_report_begin(struct mr_race_report *report, struct mr_device *device,
                          double ceiling_per_second, bool prints_table)
{
    *report = (struct mr_race_report){.device = device,
                                      .prints_table = prints_table,
                                      .ceiling_per_second = ceiling_per_second,
                                      .document = mr_json_document(),
                                      .all_correct = true};
    json_object_update_new(report->document,
                           json_pack("{s:s, s:o, s:f, s:[], s:[]}", "benchmark", "mandelbrot",
                                     "device", mr_report_device(device), "fp64_per_second",
                                     ceiling_per_second, "cases", "results"));
    if (prints_table) {
        mr_report_print_device(device);
        printf("FP64 ceiling: %s instructions a second. The floor is %d of them an iteration.\n",
               mr_format_rate(ceiling_per_second).text, FLOOR_INSTRUCTIONS);
    }
}

struct row {
    const struct mr_variant *variant;
    const struct mr_measurement *measurement;
    double per_second, floor_share;
    int registers;
    const char *twin; /* an earlier kernel with the same machine code, or NULL */
    bool is_control;
    struct mr_loop_size loop;
};

const char *mr_race_twin(const struct mr_device *device, size_t index)
{
    for (size_t i = 0; i < MR_MIN(index, mr_variant_count()); i++) {
        if (mr_built_in_kernels_same(mr_variants[i].name, mr_variants[index].name, device)) {
            return mr_variants[i].name;
        }
    }
    return NULL;
}

static void add_row(struct mr_text_table *table, const struct row *row,
                    unsigned long long wrong_pixels)
{
    mr_report_add_table_row(table, row->variant->name, row->measurement);
    if (!row->measurement->correct) { /* a user's loop may fail its tests with no wrong pixel */
        mr_text_table_put(table, MR_TABLE_REMARK,
                          wrong_pixels ? "different-work: %s pixels are wrong"
                                       : "different-work, though this picture does not show it",
                          mr_format_count(wrong_pixels).text);
        return;
    }
    mr_text_table_put(table, RATE, "%s", mr_format_rate(row->per_second).text);
    mr_text_table_put(table, FLOOR_SHARE, row->variant->skips ? "skips" : "%.0f%%",
                      100 * row->floor_share);
    if (row->registers >= 0) {
        mr_text_table_put(table, REGISTERS, "%d", row->registers);
    }
    if (row->loop.bytes > 0) {
        mr_text_table_put(table, COPIES, "%u", row->loop.copies);
        mr_text_table_put(table, LOOP_BYTES, "%zu", row->loop.bytes);
    }
    mr_text_table_put(table, VERDICT, "%s", mr_report_verdict(row->measurement, row->is_control));
    if (row->twin) {
        mr_text_table_put(table, VERDICT, "; same machine code as %s", row->twin);
    }
}

static json_t *row_json(const struct row *row, const char *name, uint32_t launches)
{
    bool correct = row->measurement->correct;
    json_t *object = json_pack("{s:s, s:s}", "case", name, "kernel", row->variant->name);
    mr_report_add_measurement(object, row->measurement);
    mr_unroll_curves_label_row(object, row->variant);
    bool read = row->loop.bytes > 0;
    json_object_update_new(
        object, json_pack("{s:o?, s:o?, s:o, s:b, s:o, s:o?, s:I, s:s?}", "copies",
                          read ? json_integer(row->loop.copies) : NULL, "loop_bytes",
                          read ? json_integer((json_int_t)row->loop.bytes) : NULL,
                          "iterations_per_second", mr_report_real_if(correct, row->per_second),
                          "skips_iterations", row->variant->skips, "floor_share",
                          mr_report_real_if(correct && !row->variant->skips, row->floor_share),
                          "registers", row->registers >= 0 ? json_integer(row->registers) : NULL,
                          "launches", (json_int_t)launches, "same_machine_code_as", row->twin));
    return object;
}

static void print_heading(const struct mr_location *location, struct mr_size size,
                          const struct mr_race *race, double floor_ms)
{
    const struct mr_measurement *control = &race->trial.measurements[race->control];
    printf("\n%s: %ux%u, limit %s, %s iterations, floor %s", location->name, size.width,
           size.height, mr_format_count(location->view.iterations).text,
           mr_format_rate(race->iterations).text, mr_format_time(floor_ms).text);
    mr_report_print_sampling(control, race->trial.noise_floor);
    if (control->time.samples > 0 && control->time.samples < MR_FEWEST_SAMPLES) {
        printf("\n  a smaller --size gives more samples");
    }
    if (race->differing >= 0) {
        printf(
            "\n  orbit %s for %s points, table %s; bla and perturb differ in %.2f%% of the pixels",
            mr_format_time(race->orbit_ms).text, mr_format_count(race->orbit_points).text,
            mr_format_time(race->table_ms).text, 100 * race->differing);
        printf("\n  fp32 differs from double in %.2f%% of them; moving the picture by a thousandth "
               "of a pixel changes %.2f%%",
               100 * race->float_differing, 100 * race->shift_differing);
    }
    printf("\n");
}

/* Lists the kernels that ran, the unrolled ones by form and factor. Returns how many. */
static size_t list_rows(const struct mr_race *race, size_t rows[MR_MAX_VARIANTS])
{
    size_t count = 0;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        if (race->ran[i] && !(race->unrolled && mr_variants[i].factor)) {
            rows[count++] = i;
        }
    }
    for (size_t i = 0; race->unrolled && i < (size_t)MR_FORM_COUNT * MR_FACTOR_COUNT; i++) {
        const struct mr_variant *variant = mr_variant_with_factor(
            (enum mr_form)(i / MR_FACTOR_COUNT), mr_factors[i % MR_FACTOR_COUNT]);
        if (variant) {
            rows[count++] = mr_variant_index(variant);
        }
    }
    return count;
}

static void add_curves(const struct mr_race_report *report, json_t *description,
                       const struct mr_race *race, struct mr_size size)
{
    struct mr_unroll_curves curves;
    mr_unroll_curves_init(&curves, &race->trial, size);
    json_object_set_new(description, "curves", mr_unroll_curves_json(&curves));
    for (enum mr_form form = 0; report->prints_table && form < MR_FORM_COUNT; form++) {
        printf("%s  %s\n", form == 0 ? "\n" : "", mr_unroll_curves_sentence(&curves, form).text);
    }
}

void mr_race_report_add(struct mr_race_report *report, const struct mr_location *location,
                        struct mr_size size, const struct mr_race *race)
{
    double floor_ms = race->iterations * FLOOR_INSTRUCTIONS / report->ceiling_per_second * 1e3;
    double noise_floor = race->trial.noise_floor;
    bool deep = race->differing >= 0;
    json_t *description =
        json_pack("{s:s, s:o, s:[II], s:I, s:f, s:o, s:s}", "case", location->name, "view",
                  mr_view_to_json(&location->view), "size", (json_int_t)size.width,
                  (json_int_t)size.height, "iterations", (json_int_t)race->iterations, "floor_ms",
                  floor_ms, "noise_floor", mr_report_real_if(noise_floor >= 0, noise_floor),
                  "control", mr_variants[race->control].name);
    json_object_update_new(
        description,
        json_pack("{s:o?, s:o, s:o, s:o, s:o, s:o}", "orbit_points",
                  deep ? json_integer(race->orbit_points) : NULL, "orbit_ms",
                  mr_report_real_if(deep, race->orbit_ms), "table_ms",
                  mr_report_real_if(deep, race->table_ms), "differing_share",
                  mr_report_real_if(deep, race->differing), "fp32_differing_share",
                  mr_report_real_if(deep, race->float_differing), "shifted_differing_share",
                  mr_report_real_if(deep, race->shift_differing)));
    json_array_append_new(json_object_get(report->document, "cases"), description);
    if (report->prints_table) {
        print_heading(location, size, race, floor_ms);
    } else if (race->trial.measurements[race->control].card_is_shared) {
        mr_say("%s: %s", location->name, MR_SHARED_CARD_NOTE);
    }
    struct mr_text_table table = {
        {MR_REPORT_HEADINGS, "iter/s", "of floor", "regs", "copies", "loop bytes", "verdict"},
        {[0] = true, [VERDICT] = true},
        .indent = 2};
    size_t rows[MR_MAX_VARIANTS];
    for (size_t k = 0, count = list_rows(race, rows); k < count; k++) {
        size_t i = rows[k];
        const struct mr_measurement *measurement = &race->trial.measurements[i];
        double median_ms = measurement->correct ? measurement->time.median_ms : (double)NAN;
        struct row row = {&mr_variants[i],
                          measurement,
                          race->iterations / median_ms * 1e3,
                          floor_ms / median_ms,
                          mr_variants[i].code
                              ? mr_variants[i].code->registers
                              : mr_device_prepare(report->device, &mr_variants[i].kernel).registers,
                          mr_race_twin(report->device, i),
                          i == race->control,
                          report->loops[i]};
        json_array_append_new(json_object_get(report->document, "results"),
                              row_json(&row, location->name, race->launches[i]));
        if (report->prints_table) {
            add_row(&table, &row, race->wrong_pixels[i]);
        }
        bool is_estimate = measurement->time.interrupted ||
                           race->trial.measurements[race->control].time.interrupted;
        report->log_speedups[i] +=
            measurement->speedup > 0 && !is_estimate ? log(measurement->speedup) : (double)NAN;
        report->all_correct &= measurement->correct;
        report->races[i]++;
    }
    if (report->prints_table) {
        mr_text_table_print(&table, false);
    }
    if (race->unrolled) {
        add_curves(report, description, race, size);
    }
    report->unrolled = race->unrolled;
    report->mixed |= report->cases > 0 && report->control != race->control;
    report->control = race->control;
    report->cases++;
    fflush(stdout);
}

void mr_race_report_end(struct mr_race_report *report)
{
    bool prints = report->prints_table && report->cases > 1 && report->all_correct &&
                  !report->mixed && !report->unrolled;
    json_t *means = json_object();
    struct mr_text_table table = {{"kernel", "speed-up"}, {true}, .indent = 2};
    for (size_t i = 0; i < MR_MAX_VARIANTS && !report->mixed; i++) {
        if (report->races[i] == 0) {
            continue;
        }
        double mean = exp(report->log_speedups[i] / (double)report->cases);
        json_object_set_new(means, mr_variants[i].name, mr_report_real_if(true, mean));
        if (prints) {
            mr_text_table_add_row(&table);
            mr_text_table_put(&table, 0, "%s", mr_variants[i].name);
            mr_text_table_put(&table, 1, isnan(mean) ? "unknown" : "%.2fx", mean);
        }
    }
    if (prints) {
        printf("\nGeometric mean of the speed-ups over %zu cases:\n", report->cases);
        mr_text_table_print(&table, false);
    }
    json_object_set_new(report->document, "mean_speedups", means);
    if (report->prints_table && !report->unrolled) {
        printf("\nskips: it leaves out iterations, and its iter/s counts those that it saved.\n"
               "A CUDA kernel that defers its tests needs 3 FP64 instructions, not 4, so it can "
               "pass 100%% of the floor.\n");
    }
}
