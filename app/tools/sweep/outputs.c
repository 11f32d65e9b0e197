#include "app/tools/sweep/outputs.h"

#include "app/support/console.h"
#include "app/tools/sweep/patch.h"

static bool are_apart(const struct mr_output *a, const struct mr_output *b, const char *flags,
                      struct mr_error *error)
{
    return !a->file || !b->file || !mr_output_is_same(a, b) ||
           MR_FAIL(error, "%s name the same file", flags);
}

bool mr_sweep_outputs_open(struct mr_sweep_outputs *outputs, const struct mr_options *options,
                           struct mr_error *error)
{
    const struct mr_sweep_options *paths = &options->sweep;
    return mr_report_open(&outputs->report, options->json, error) &&
           (!paths->plot || mr_output_open(&outputs->plot, paths->plot, error)) &&
           (!paths->patch || mr_output_open(&outputs->patch, paths->patch, error)) &&
           are_apart(&outputs->report.output, &outputs->plot, "--json and --plot", error) &&
           are_apart(&outputs->report.output, &outputs->patch, "--json and --patch", error) &&
           are_apart(&outputs->plot, &outputs->patch, "--plot and --patch", error);
}

/* Returns whether any row has a time. */
static bool say_warnings(const struct mr_sweep *sweep)
{
    bool timed = false;
    for (size_t t = 0; t < sweep->table_count; t++) {
        const struct mr_sweep_table *table = &sweep->tables[t];
        timed |= table->summary.timed;
        for (size_t i = 0; mr_sweep_table_leads(sweep, table) && i < table->summary.warning_count;
             i++) {
            mr_say("warning: with blocks of %s, %s", mr_extent_name(table->shape->block).text,
                   table->summary.warnings[i].text.message);
        }
    }
    return timed;
}

static bool write_patch(struct mr_output *output, const struct mr_sweep *sweep,
                        struct mr_error *error)
{
    struct mr_advice advice = mr_advice_of(sweep);
    struct mr_patch patch = {0};
    if (advice.row &&
        !mr_patch_write(&patch, sweep, &advice.row->code->recipe, output->file, error)) {
        return MR_FAIL(error, "--patch: %s", error->message);
    }
    if (patch.file_count == 0) {
        mr_say("warning: no source needs a change, so %s was not written", output->path);
        return true;
    }
    if (!patch.applies_here) {
        mr_say("the patch's paths start at %s, so give `patch` that folder with -d", patch.folder);
    }
    return mr_output_commit(output, error);
}

bool mr_sweep_outputs_write(struct mr_sweep_outputs *outputs, const struct mr_sweep *sweep,
                            const json_t *document, struct mr_error *error)
{
    fflush(stdout);
    bool timed = say_warnings(sweep);
    if (outputs->plot.file && !timed) {
        mr_say("warning: there are no times to plot, so %s was not written", outputs->plot.path);
    }
    return mr_report_write(&outputs->report, document, error) &&
           (!outputs->plot.file || !timed ||
            (mr_sweep_report_plot(sweep, &outputs->plot, error) &&
             mr_output_commit(&outputs->plot, error))) &&
           (!outputs->patch.file || write_patch(&outputs->patch, sweep, error)) &&
           (timed || sweep->untimed.message[0] || MR_FAIL(error, "no variant could be run"));
}

void mr_sweep_outputs_close(struct mr_sweep_outputs *outputs)
{
    mr_output_close(&outputs->patch);
    mr_output_close(&outputs->plot);
    mr_report_close(&outputs->report);
}
