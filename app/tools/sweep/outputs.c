#include "app/tools/sweep/outputs.h"

#include "app/support/console.h"
#include "app/tools/source/patch.h"

static bool are_apart(const struct mr_output *a, const struct mr_output *b, const char *flags,
                      struct mr_error *error)
{
    return !a->file || !b->file || !mr_output_is_same(a, b) ||
           MR_FAIL(error, "%s name the same file", flags);
}

bool mr_sweep_outputs_open(struct mr_sweep_outputs *outputs, const char *json, const char *plot,
                           const char *patch, struct mr_error *error)
{
    return mr_report_open(&outputs->report, json, error) &&
           (!plot || mr_output_open(&outputs->plot, plot, error)) &&
           (!patch || mr_output_open(&outputs->patch, patch, error)) &&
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
    g_autoptr(GArray) edits = mr_edits_new();
    bool ok = !advice.row || mr_sweep_add_edits(edits, sweep, &advice.row->code->recipe, error);
    bool applies_here = false;
    g_autofree char *folder = mr_patch_folder(edits, &applies_here);
    if (!ok || !mr_patch_write(edits, folder, output->file, error)) {
        return MR_FAIL(error, "--patch: %s", error->message);
    }
    if (edits->len == 0) {
        mr_say("warning: no source needs a change, so %s was not written", output->path);
        return true;
    }
    if (!applies_here) {
        mr_say("the patch's paths start at %s, so give `patch` that folder with -d", folder);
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
