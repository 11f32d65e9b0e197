#include "app/measure/report.h"

#include <math.h>
#include <string.h>

#include "app/support/number_format.h"

json_t *mr_report_device(const struct mr_device *device)
{
    const struct mr_device_info *info = &device->info;
    bool cuda = device->spec.kind == MR_DEVICE_CUDA;
    json_t *object =
        json_pack("{s:s, s:s, s:s, s:s?, s:s, s:f}", "kind", cuda ? "cuda" : "cpu", "name",
                  info->name, "detail", info->detail, "driver", cuda ? info->driver : NULL,
                  "compiler", info->compiler, "clock_mhz", info->clock_mhz);
    json_object_set_new(object, cuda ? "index" : "threads",
                        json_integer(cuda ? device->spec.index : (int)device->spec.threads));
    return object;
}

void mr_report_print_device(const struct mr_device *device)
{
    const struct mr_device_info *info = &device->info;
    printf("%s (%s, %.0f MHz), ", info->name, info->detail, info->clock_mhz);
    if (device->spec.kind == MR_DEVICE_CUDA) {
        printf("driver for %s, ", info->driver);
    }
    printf("%s\n", info->compiler);
}

const char *mr_report_verdict(const struct mr_measurement *measurement, bool is_control)
{
    return measurement->time.interrupted ? "shared"
           : is_control                  ? "control"
                                         : mr_verdict_name(measurement->verdict);
}

struct mr_throttle_note mr_report_throttle_note(struct mr_clock_reading clock)
{
    static const char *const causes[] = {[MR_THROTTLE_POWER] = "its power limit",
                                         [MR_THROTTLE_HARDWARE] = "its hardware",
                                         [MR_THROTTLE_HEAT] = "heat"};
    struct mr_throttle_note note = {""};
    if (clock.throttle > MR_THROTTLE_NONE) {
        snprintf(note.text, sizeof note.text, "The clock was throttled by %s%s%.0u%s.",
                 causes[clock.throttle], clock.mhz ? ", to " : "", clock.mhz,
                 clock.mhz ? " MHz" : "");
    }
    return note;
}

void mr_report_print_sampling(const struct mr_measurement *control, double noise_floor)
{
    size_t samples = control->time.samples;
    printf(", %zu sample%s", samples, samples == 1 ? "" : "s");
    if (noise_floor >= 0) {
        printf(", noise %.1f%%", 100 * noise_floor);
    }
    if (samples > 0 && samples < MR_FEWEST_SAMPLES) {
        printf("\n  too few samples for a verdict, which needs %d", MR_FEWEST_SAMPLES);
    }
    if (control->card_is_shared) {
        printf("\n  %s", MR_SHARED_CARD_NOTE);
    }
    if (control->clock.throttle > MR_THROTTLE_NONE) {
        printf("\n  %s", mr_report_throttle_note(control->clock).text);
    }
}

void mr_report_add_table_row(struct mr_text_table *table, const char *kernel,
                             const struct mr_measurement *measurement)
{
    const struct mr_summary *time = &measurement->time;
    mr_text_table_add_row(table);
    mr_text_table_put(table, 0, "%s", kernel);
    if (time->samples > 0) {
        mr_text_table_put(table, 1, "%s", mr_format_number(time->median_ms).text);
        mr_text_table_put(table, 2, "%s - %s", mr_format_number(time->q1_ms).text,
                          mr_format_number(time->q3_ms).text);
    }
    if (measurement->speedup > 0) {
        mr_text_table_put(table, 3, "%.2fx", measurement->speedup);
    }
}

json_t *mr_report_real_if(bool known, double value)
{
    return known && isfinite(value) ? json_real(value) : json_null();
}

void mr_report_add_summary(json_t *row, const struct mr_summary *summary)
{
    bool known = summary->samples > 0;
    json_object_set_new(row, "samples", json_integer((json_int_t)summary->samples));
    json_object_set_new(row, "median_ms", mr_report_real_if(known, summary->median_ms));
    json_object_set_new(row, "q1_ms", mr_report_real_if(known, summary->q1_ms));
    json_object_set_new(row, "q3_ms", mr_report_real_if(known, summary->q3_ms));
}

void mr_report_add_clock(json_t *row, struct mr_clock_reading clock)
{
    static const char *const names[] = {NULL, "no", "power", "hardware", "heat"};
    json_object_update_new(row, json_pack("{s:s?, s:o?}", "throttled", names[clock.throttle],
                                          "lowest_clock_mhz",
                                          clock.mhz ? json_integer(clock.mhz) : NULL));
}

void mr_report_add_measurement(json_t *row, const struct mr_measurement *measurement)
{
    json_object_set_new(row, "correct", json_boolean(measurement->correct));
    mr_report_add_summary(row, &measurement->time);
    json_object_set_new(row, "speedup",
                        mr_report_real_if(measurement->speedup > 0, measurement->speedup));
    json_object_set_new(row, "verdict", json_string(mr_verdict_name(measurement->verdict)));
    json_object_set_new(row, "interrupted", json_boolean(measurement->time.interrupted));
    json_object_set_new(
        row, "busy_threads",
        mr_report_real_if(measurement->busy_threads > 0, measurement->busy_threads));
    mr_report_add_clock(row, measurement->clock);
}

bool mr_report_open(struct mr_report *report, const char *json_path, struct mr_error *error)
{
    *report = (struct mr_report){.prints_table = !json_path || strcmp(json_path, "-") != 0};
    return !json_path || !report->prints_table || mr_output_open(&report->output, json_path, error);
}

bool mr_report_dump(struct mr_output *output, const json_t *document, struct mr_error *error)
{
    return (json_dumpf(document, output->file, JSON_INDENT(2)) == 0 &&
            fputc('\n', output->file) != EOF) ||
           mr_output_fail(output, error);
}

bool mr_report_write(struct mr_report *report, const json_t *document, struct mr_error *error)
{
    if (!report->prints_table) {
        char name[] = "standard output";
        return mr_report_dump(&(struct mr_output){.file = stdout, .path = name}, document, error);
    }
    fflush(stdout); /* the table comes first, if the JSON goes to the same place */
    return !report->output.file || (mr_report_dump(&report->output, document, error) &&
                                    mr_output_commit(&report->output, error));
}

void mr_report_close(struct mr_report *report)
{
    mr_output_close(&report->output);
}
