#include "app/tools/sweep/outputs.h"

#include "app/support/console.h"
#include "app/tools/source/patch.h"
#include "app/tools/sweep/rivals.h"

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
static bool say_warnings(const struct mr_sweep *sweep, bool names_kernel)
{
    bool timed = false;
    for (size_t t = 0; t < sweep->table_count; t++) {
        const struct mr_sweep_table *table = &sweep->tables[t];
        timed |= table->summary.timed;
        for (size_t i = 0; mr_sweep_table_leads(sweep, table) && i < table->summary.warning_count;
             i++) {
            mr_say("warning: %s %s, %s", names_kernel ? "in" : "with blocks of",
                   names_kernel ? sweep->original.kernel->name
                                : mr_extent_name(table->shape->block).text,
                   table->summary.warnings[i].text.message);
        }
    }
    return timed;
}

static bool add_advice(GArray *edits, const struct mr_sweep *sweep, struct mr_error *error)
{
    struct mr_advice advice = mr_advice_of(sweep);
    return !advice.row || mr_sweep_add_edits(edits, sweep, &advice.row->code->recipe, error);
}

/* Text that the program made as it ran is in no file to patch, though its headers are. */
static bool changes_generated(const struct mr_sweep *sweep)
{
    struct mr_error ignored;
    g_autoptr(GArray) edits = mr_edits_new();
    bool found = false;
    add_advice(edits, sweep, &ignored);
    for (guint i = 0; sweep->is_generated && i < edits->len; i++) {
        found |= mr_output_is_same_file(g_array_index(edits, struct mr_edit, i).file->path,
                                        sweep->plan.path);
    }
    return found;
}

static bool show_generated(const struct mr_sweep *sweep, FILE *stream, struct mr_error *error)
{
    g_autoptr(GArray) edits = mr_edits_new();
    fprintf(stream,
            "\nNo one file is known to hold the text of %s as it was compiled, so make this change "
            "by hand:\n\n",
            sweep->original.kernel->name);
    return add_advice(edits, sweep, error) && mr_patch_write(edits, NULL, stream, error);
}

static bool write_patch(struct mr_output *output, const struct mr_sweep *const *sweeps,
                        size_t count, struct mr_error *error)
{
    g_autoptr(GArray) edits = mr_edits_new();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = changes_generated(sweeps[i]) || mr_advice_conflict(sweeps, i) ||
             add_advice(edits, sweeps[i], error);
    }
    bool applies_here = false;
    g_autofree char *folder = mr_patch_folder(edits, &applies_here);
    if (!ok || !mr_patch_write(edits, folder, output->file, error)) {
        return MR_FAIL(error, "--patch: %s", error->message);
    }
    if (edits->len == 0) {
        mr_say("warning: no file gets a change, so %s was not written", output->path);
        return true;
    }
    if (!applies_here) {
        mr_say("the patch's paths start at %s, so give `patch` that folder with -d", folder);
    }
    return mr_output_commit(output, error);
}

bool mr_sweep_outputs_write(struct mr_sweep_outputs *outputs, const struct mr_sweep *const *sweeps,
                            size_t count, const json_t *document, struct mr_error *error)
{
    const struct mr_sweep *sweep = sweeps[0];
    fflush(stdout);
    bool timed = say_warnings(sweep, count > 1);
    for (size_t i = 1; i < count; i++) {
        say_warnings(sweeps[i], true);
    }
    if (outputs->plot.file && !timed) {
        mr_say("warning: there are no times to plot, so %s was not written", outputs->plot.path);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = !changes_generated(sweeps[i]) ||
             show_generated(sweeps[i], outputs->report.prints_table ? stdout : stderr, error);
    }
    return ok && mr_report_write(&outputs->report, document, error) &&
           (!outputs->plot.file || !timed ||
            (mr_sweep_report_plot(sweep, &outputs->plot, error) &&
             mr_output_commit(&outputs->plot, error))) &&
           (!outputs->patch.file || write_patch(&outputs->patch, sweeps, count, error)) &&
           (timed || sweep->untimed.message[0] || MR_FAIL(error, "no variant could be run")) &&
           mr_rivals_check_ran(sweep, error);
}

void mr_sweep_outputs_close(struct mr_sweep_outputs *outputs)
{
    mr_output_close(&outputs->patch);
    mr_output_close(&outputs->plot);
    mr_report_close(&outputs->report);
}
