#include <string.h>

#include "app/commands/commands.h"
#include "app/measure/report.h"
#include "app/tools/lab/experiment.h"
#include "app/tools/toolchain/gpu_arch.h"

static const struct mr_experiment *const experiments[] = {
    &mr_unequal_work, &mr_nested_loops, &mr_trip_count, &mr_dead_code, &mr_unroll_limit};

/* With no name, all experiments are chosen. */
static bool is_chosen(const struct mr_options *options, const struct mr_experiment *experiment)
{
    const char *name = options->operands.items[0];
    return !name || strcmp(name, "all") == 0 || strcmp(name, experiment->name) == 0;
}

static bool check_usage(const struct mr_options *options, struct mr_error *error)
{
    struct mr_comma_list names = {""};
    bool known = false;
    for (size_t i = 0; i < MR_COUNT(experiments); i++) {
        known |= is_chosen(options, experiments[i]);
        mr_comma_list_add(&names, "%s", experiments[i]->name);
    }
    if (!known) {
        return MR_FAIL(error, "there is no experiment '%.60s'; choose %s or all",
                       options->operands.items[0], names.text);
    }
    if ((options->source || options->markdown) && options->operands.count == 0) {
        return MR_FAIL(error, "name an experiment: %s or all", names.text);
    }
    return mr_compile_options_check(&options->compile, error);
}

/* Prints the experiments' questions, or with --source their sources, and runs none. */
static void list(const struct mr_options *options, bool prints, json_t *pages)
{
    for (size_t i = 0; i < MR_COUNT(experiments); i++) {
        const struct mr_experiment *experiment = experiments[i];
        if (!is_chosen(options, experiment)) {
            continue;
        }
        const char *source = options->source ? mr_experiment_source(experiment) : NULL;
        json_array_append_new(pages, json_pack("{s:s, s:s, s:s*}", "name", experiment->name,
                                               "question", experiment->question, "source", source));
        if (prints && source) {
            printf(options->markdown ? "```cpp\n%s```\n" : "%s", source);
        } else if (prints) {
            printf("%-14s %s\n", experiment->name, experiment->question);
        }
    }
    if (prints && !options->source) {
        printf("\n`mandelroll lab NAME` runs one, and `mandelroll lab all` every one.\n");
    }
}

static bool open_lab(struct mr_lab *lab, const struct mr_options *options, bool prints,
                     json_t *document, struct mr_error *error)
{
    lab->device = mr_device_choice_open(&options->device, error);
    if (!lab->device || !mr_compiler_open(&lab->compiler, &options->compile, lab->device, error) ||
        !mr_sass_can_read(mr_gpu_arch_from_name(lab->compiler.arch), error)) {
        return false;
    }
    int card = mr_gpu_arch(lab->device);
    lab->card = card == mr_gpu_arch_from_name(lab->compiler.arch) ? lab->device : NULL;
    g_autofree char *compiler = mr_compiler_describe(&lab->compiler);
    json_object_update_new(document, json_pack("{s:o?, s:s?, s:s}", "device",
                                               lab->card ? mr_report_device(lab->card) : NULL,
                                               "compiler", compiler, "arch", lab->compiler.arch));
    if (prints) {
        const struct mr_device_info *info = &lab->device->info;
        printf("Compiled by %s. ", compiler);
        if (lab->card) {
            printf("Timed on %s (%s, %.0f MHz), driver for %s.\n", info->name, info->detail,
                   info->clock_mhz, info->driver);
        } else {
            printf("No card %s, so there are no times.\n", card ? "here runs that" : "is in use");
        }
    }
    return true;
}

static bool run(const struct mr_options *options, bool prints, json_t *document, json_t *pages,
                struct mr_error *error)
{
    struct mr_lab lab = {0};
    bool ok = open_lab(&lab, options, prints, document, error);
    mr_signals_catch_interrupts();
    for (size_t i = 0; ok && i < MR_COUNT(experiments); i++) {
        if (!is_chosen(options, experiments[i])) {
            continue;
        }
        struct mr_progress_bar progress;
        mr_progress_bar_begin(&progress, experiments[i]->name);
        lab.monitor = &progress.monitor;
        lab.experiment = experiments[i];
        lab.page = json_pack("{s:s, s:s, s:s, s:[], s:[]}", "name", experiments[i]->name,
                             "question", experiments[i]->question, "setup", experiments[i]->setup,
                             "rows", "conclusion");
        lab.clock = (struct mr_clock_reading){0};
        lab.card_is_shared = false;
        ok = experiments[i]->run(&lab, error);
        if (lab.card_is_shared) {
            mr_experiment_conclude(&lab, MR_SHARED_CARD_NOTE);
        }
        mr_report_add_clock(lab.page, lab.clock);
        if (lab.clock.throttle > MR_THROTTLE_NONE) {
            mr_experiment_conclude(&lab, "%s", mr_report_throttle_note(lab.clock).text);
        }
        mr_progress_bar_end(&progress);
        if (ok && prints) {
            mr_experiment_print(lab.page, options->markdown);
        }
        json_array_append_new(pages, lab.page);
    }
    mr_device_close(lab.device);
    return ok;
}

enum mr_exit mr_command_lab(const struct mr_options *options)
{
    struct mr_error error;
    if (!check_usage(options, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    struct mr_report report;
    json_auto_t *document = mr_json_document();
    json_t *pages = json_array();
    bool ok = mr_report_open(&report, options->json, &error);
    if (ok && (options->source || options->operands.count == 0)) {
        list(options, report.prints_table, pages);
    } else if (ok) {
        ok = run(options, report.prints_table, document, pages, &error);
    }
    json_object_set_new(document, "experiments", pages);
    ok = ok && mr_report_write(&report, document, &error);
    mr_report_close(&report);
    return ok ? MR_EXIT_DONE : mr_complain(&error, MR_EXIT_FAILED);
}
