#include <string.h>

#include "app/commands/commands.h"
#include "app/measure/report.h"
#include "app/tools/analysis/findings/findings.h"
#include "app/tools/inspect/subject.h"
#include "app/tools/sweep/arguments/expression.h"
#include "app/tools/toolchain/binary.h"

#define MOST_IN_FULL 10

static bool check_usage(const struct mr_options *options, struct mr_error *error)
{
    const struct mr_names *operands = &options->operands;
    const struct mr_compile_options *compile = &options->compile;
    if (options->diff && operands->count < 2) {
        return MR_FAIL(error,
                       "--diff takes two kernels or files, or a file and two of its kernels");
    }
    if (!options->diff && operands->count != 1) {
        return MR_FAIL(error, "inspect takes one kernel, such as pragma5, or one file; --kernel "
                              "picks one in a file, and --diff compares two");
    }
    bool has_file = !mr_subject_is_built_in(operands->items[0]) ||
                    (operands->count == 2 && !mr_subject_is_built_in(operands->items[1]));
    if (operands->count == 3 && (!has_file || compile->kernel)) {
        return MR_FAIL(error, "with three arguments, --diff takes FILE.cu KERNEL KERNEL, and no "
                              "--kernel");
    }
    bool has_compiler_options =
        compile->compiler || compile->timeout ||
        compile->defines.count + compile->includes.count + compile->extra.count > 0;
    if (!has_file && (has_compiler_options || compile->kernel || compile->build)) {
        return MR_FAIL(error,
                       "'%.60s' is no FILE.cu, and our own kernels are compiled already: "
                       "they take no compiler options",
                       operands->items[0]);
    }
    bool has_source = compile->build;
    for (size_t i = 0; i < (operands->count == 2 ? 2 : 1); i++) {
        has_source |= !mr_binary_is_one(operands->items[i]);
    }
    if (!has_source && has_compiler_options) {
        return MR_FAIL(error, "%.200s is compiled already, and takes no compiler options",
                       operands->items[0]);
    }
    return mr_compile_options_check(compile, error);
}

static bool read_sizes(struct mr_block_sizes *sizes, const char *blocks, const char *shared,
                       struct mr_error *error)
{
    for (const char *text = blocks; text && *text; text += *text == ',') {
        struct mr_extent block;
        if (!mr_extent_read(&text, "xX", &block, error)) {
            return MR_FAIL(error, "--block: %s", error->message);
        }
        if ((double)block.x * block.y * block.z > 1024 || (*text && *text != ',') ||
            sizes->count == MR_COUNT(sizes->threads)) {
            return MR_FAIL(
                error, "--block takes up to %zu sizes such as 128,16x16, of at most 1024 threads",
                MR_COUNT(sizes->threads));
        }
        sizes->threads[sizes->count++] = block.x * block.y * block.z;
    }
    const char *text = shared ? shared : "0";
    uint64_t bytes = 0;
    bool ok = mr_expression_read_whole(&text, 0, INT32_MAX, &bytes, error) &&
              (!*text || MR_FAIL(error, "'%.60s' is no number of bytes", shared));
    sizes->shared_bytes = bytes;
    return ok || MR_FAIL(error, "--shared: %s", error->message);
}

static void print_listings(const struct mr_options *options, const struct mr_subject *subject,
                           const struct mr_kernel_analysis *kernel)
{
    if (options->ptx) {
        mr_subject_list_ptx(subject, kernel);
    }
    if (options->sass) {
        mr_subject_list_sass(subject, kernel);
    }
}

struct inspection {
    const struct mr_options *options;
    struct mr_block_sizes sizes;
    struct mr_subjects sides[2];
    json_t *document;
};

static bool load(struct inspection *inspection, size_t side, const char *name,
                 const struct mr_compile_options *compile, struct mr_error *error)
{
    struct mr_subjects *subjects = &inspection->sides[side];
    bool ok = mr_subjects_load(subjects, name, compile, error);
    for (size_t i = 0; ok && i < subjects->count; i++) {
        subjects->items[i].sizes = &inspection->sizes;
        mr_findings_make(&subjects->items[i].analysis);
        mr_subject_add_json(&subjects->items[i], inspection->document);
    }
    return ok;
}

static bool inspect_one(struct inspection *inspection, bool prints, struct mr_error *error)
{
    const struct mr_options *options = inspection->options;
    const struct mr_subjects *subjects = inspection->sides;
    if (!load(inspection, 0, options->operands.items[0], &options->compile, error)) {
        return false;
    }
    bool is_brief = subjects->kernel_count > MOST_IN_FULL && !options->sass && !options->ptx;
    for (size_t i = 0; prints && i < subjects->count; i++) {
        const struct mr_subject *subject = &subjects->items[i];
        printf("%s", i > 0 ? "\n" : "");
        mr_subject_print_heading(subject);
        if (is_brief) {
            mr_subject_print_brief(subject);
        }
        for (size_t k = 0; !is_brief && k < subject->analysis.kernel_count; k++) {
            mr_subject_print_kernel(subject, &subject->analysis.kernels[k]);
            print_listings(options, subject, &subject->analysis.kernels[k]);
        }
    }
    if (prints && is_brief) {
        printf("\n%zu kernels. --kernel NAME shows one in full.\n", subjects->kernel_count);
    }
    return true;
}

static bool inspect_two(struct inspection *inspection, bool prints, struct mr_error *error)
{
    const struct mr_options *options = inspection->options;
    const struct mr_names *operands = &options->operands;
    const struct mr_subject *subjects[2];
    bool one_file = operands->count == 3;
    for (size_t i = 0; i < 2; i++) {
        struct mr_compile_options compile = options->compile;
        compile.kernel = one_file ? operands->items[1 + i] : compile.kernel;
        if (!load(inspection, i, operands->items[one_file ? 0 : i], &compile, error)) {
            return false;
        }
        subjects[i] = inspection->sides[i].items;
        if (inspection->sides[i].kernel_count > 1) {
            mr_error_set(error,
                         "several of its sources have such a kernel: choose one with --kernel");
            mr_cubin_find(&subjects[i]->analysis.cubin, compile.kernel, error);
            return MR_FAIL(error, "%s: %s", subjects[i]->name, error->message);
        }
    }
    json_object_set_new(inspection->document, "same_machine_code",
                        json_boolean(mr_cubin_same_code(subjects[0]->analysis.kernels->kernel,
                                                        subjects[1]->analysis.kernels->kernel)));
    if (prints) {
        mr_subject_print_heading(subjects[0]);
        if (strcmp(subjects[0]->compiler, subjects[1]->compiler) != 0) {
            mr_subject_print_heading(subjects[1]);
        }
        mr_subject_print_diff(subjects[0], subjects[1]);
        print_listings(options, subjects[0], subjects[0]->analysis.kernels);
        print_listings(options, subjects[1], subjects[1]->analysis.kernels);
    }
    return true;
}

enum mr_exit mr_command_inspect(const struct mr_options *options)
{
    struct mr_error error;
    struct inspection inspection = {.options = options};
    if (!check_usage(options, &error) ||
        !read_sizes(&inspection.sizes, options->inspect.block, options->inspect.shared, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    mr_signals_catch_interrupts_briefly();
    struct mr_report report;
    inspection.document = mr_json_document();
    bool ok =
        mr_report_open(&report, options->json, &error) &&
        (options->diff ? inspect_two : inspect_one)(&inspection, report.prints_table, &error) &&
        mr_report_write(&report, inspection.document, &error);
    mr_subjects_destroy(&inspection.sides[0]);
    mr_subjects_destroy(&inspection.sides[1]);
    json_decref(inspection.document);
    mr_report_close(&report);
    return ok ? MR_EXIT_DONE : mr_complain(&error, MR_EXIT_FAILED);
}
