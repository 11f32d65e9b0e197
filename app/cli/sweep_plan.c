#include "app/cli/sweep_plan.h"

#include <stdlib.h>
#include <string.h>

#include "app/tools/source/source_file.h"
#include "render/support/number.h"

#define DEFAULT_FACTORS "1,none,full,2,4,8,16,32"
#define DEFAULT_TIME_LIMIT_S 10
#define MAX_SETTINGS 64
#define MAX_FACTOR 1000000
#define MAX_BLOCK_THREADS 1024
#define MAX_BLOCK_DEPTH 64
#define MAX_GRID_SIDE 65535 /* in y and z */

static bool blame(const char *option, struct mr_error *error)
{
    return MR_FAIL(error, "%s: %s", option, error->message);
}

static bool at_end(const char *text, struct mr_error *error)
{
    return !*text || MR_FAIL(error, "'%.40s' is left over at the end", text);
}

static bool read_line(struct mr_named_line *named, const char *text, size_t length,
                      struct mr_error *error)
{
    g_autofree char *item = g_strndup(text, length);
    char *colon = strrchr(item, ':');
    const char *number = colon ? colon + 1 : item;
    if (colon) {
        *colon = '\0';
    }
    named->file = colon && *item ? g_intern_string(item) : NULL;
    return mr_number_read_whole(number, 1, INT32_MAX, &named->line, error);
}

/* A comma ends an item only after a number, since a file's name may hold one too. */
static bool read_lines(struct mr_plan *plan, const char *given, struct mr_error *error)
{
    plan->all_lines = strcmp(given, "all") == 0;
    for (const char *text = given; !plan->all_lines && *text;) {
        if (plan->line_count == MR_MAX_LOOPS) {
            return MR_FAIL(error, "--line: a sweep takes at most %d loops", MR_MAX_LOOPS);
        }
        size_t length = strcspn(text, ",");
        while (!read_line(&plan->lines[plan->line_count], text, length, error)) {
            if (!text[length]) {
                return MR_FAIL(error,
                               "--line: '%.100s' is not N or FILE:N, such as 12 or loops.cuh:12, "
                               "nor a list of those, nor all",
                               given);
            }
            length += 1 + strcspn(text + length + 1, ",");
        }
        plan->line_count++;
        text += length + strspn(text + length, ", ");
    }
    return true;
}

static bool read_macros(struct mr_plan *plan, const struct mr_names *given, struct mr_error *error)
{
    size_t combinations = 1;
    if (given->count > MR_MAX_MACROS) {
        return MR_FAIL(error, "a sweep takes at most %d macros", MR_MAX_MACROS);
    }
    for (size_t i = 0; i < given->count; i++) {
        if (!mr_macro_axis_read(&plan->macros[i], given->items[i], error)) {
            return false;
        }
        for (size_t k = 0; k < i; k++) {
            if (strcmp(plan->macros[k].name, plan->macros[i].name) == 0) {
                return MR_FAIL(error, "%s comes twice: commas list its values",
                               plan->macros[i].name);
            }
        }
        combinations *= plan->macros[i].count;
    }
    plan->macro_count = given->count;
    plan->setting_count = 1 + (given->count > 0 ? combinations : 0);
    return combinations <= MAX_SETTINGS ||
           MR_FAIL(error, "the values make %zu combinations, and the limit is %d", combinations,
                   MAX_SETTINGS);
}

static bool add_factor(struct mr_plan *plan, const char *word, struct mr_error *error)
{
    static const struct mr_factor named[] = {{MR_FACTOR_AS_WRITTEN, 0, "as-written", ""},
                                             {MR_FACTOR_NONE, 0, "none", ""},
                                             {MR_FACTOR_FULL, 0, "full", "unroll"}};
    struct mr_factor factor = {.kind = MR_FACTOR_NUMBER};
    for (size_t i = 0; i < MR_COUNT(named); i++) {
        factor = strcmp(word, named[i].name) == 0 ? named[i] : factor;
    }
    if (factor.kind == MR_FACTOR_NUMBER) {
        if (!mr_number_read_whole(word, 1, MAX_FACTOR, &factor.number, error)) {
            return MR_FAIL(error, "'%s' is not none, full or a whole number from 1 to %d", word,
                           MAX_FACTOR);
        }
        snprintf(factor.name, sizeof factor.name, "%u", factor.number);
        snprintf(factor.pragma, sizeof factor.pragma, "unroll %u", factor.number);
    }
    for (size_t i = 0; i < plan->factor_count; i++) {
        if (strcmp(plan->factors[i].name, factor.name) == 0) {
            return true;
        }
    }
    if (plan->factor_count == MR_MAX_CANDIDATES) {
        return MR_FAIL(error, "a sweep takes at most %d", MR_MAX_CANDIDATES - 1);
    }
    plan->factors[plan->factor_count++] = factor;
    return true;
}

static bool read_factors(struct mr_plan *plan, const char *text, struct mr_error *error)
{
    bool ok = add_factor(plan, "as-written", error);
    do {
        char word[40];
        text += strspn(text, " ");
        size_t length = strcspn(text, ", ");
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        ok = ok && add_factor(plan, word, error);
        text += length + strspn(text + length, " ");
    } while (*text && *(text += *text == ','));
    return ok || blame("--factors", error);
}

static bool add_block(struct mr_plan *plan, struct mr_extent block, struct mr_error *error)
{
    if ((double)block.x * block.y * block.z > MAX_BLOCK_THREADS || block.z > MAX_BLOCK_DEPTH) {
        return MR_FAIL(error, "%s is too large: a block has at most %d threads, and %d in z",
                       mr_extent_name(block).text, MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH);
    }
    for (size_t i = 0; i < plan->shape_count; i++) {
        if (memcmp(&plan->shapes[i].block, &block, sizeof block) == 0) {
            return MR_FAIL(error, "%s comes twice: commas list sizes to try, and 16x16 is 2-D",
                           mr_extent_name(block).text);
        }
    }
    if (plan->shape_count == MR_MAX_BLOCKS) {
        return MR_FAIL(error, "a sweep takes at most %d sizes", MR_MAX_BLOCKS);
    }
    plan->shapes[plan->shape_count++].block = block;
    return true;
}

static bool read_blocks(struct mr_plan *plan, const char *text, struct mr_error *error)
{
    struct mr_extent block;
    bool ok = true;
    do {
        ok = mr_extent_read(&text, "xX", &block, error) && add_block(plan, block, error);
    } while (ok && *text == ',' && *++text);
    return (ok && at_end(text, error)) || blame("--block", error);
}

static bool read_grid(struct mr_launch_shape *shape, const char *given, struct mr_error *error)
{
    g_autofree char *expanded = mr_expression_expand_block(given, shape->block);
    const char *text = expanded;
    bool ok = mr_extent_read(&text, "xX,", &shape->grid, error) && at_end(text, error) &&
              (MR_MAX(shape->grid.y, shape->grid.z) <= MAX_GRID_SIDE ||
               MR_FAIL(error, "a grid has at most %d blocks in y and in z", MAX_GRID_SIDE));
    return ok || blame("--grid", error);
}

static bool read_shared(struct mr_launch_shape *shape, const char *given, struct mr_error *error)
{
    g_autofree char *expanded = mr_expression_expand_block(given, shape->block);
    const char *text = expanded;
    uint64_t bytes = 0;
    bool ok = mr_expression_read_whole(&text, 0, INT32_MAX, &bytes, error) && at_end(text, error);
    shape->shared_bytes = bytes;
    return ok || blame("--shared", error);
}

static bool any_mentions_block(const struct mr_names *names)
{
    bool found = false;
    for (size_t i = 0; i < names->count; i++) {
        found |= mr_expression_mentions_block(names->items[i]);
    }
    return found;
}

static bool read_launch(struct mr_plan *plan, const struct mr_options *options,
                        struct mr_error *error)
{
    const struct mr_compile_options *compile = &options->compile;
    const struct mr_sweep_options *sweep = &options->sweep;
    plan->launches = sweep->grid && sweep->block;
    plan->compiles_each_block = mr_expression_mentions_block(compile->kernel) ||
                                any_mentions_block(&compile->defines) ||
                                any_mentions_block(&compile->extra);
    if (!sweep->block) {
        plan->shape_count = 1;
        if (plan->compiles_each_block || mr_expression_mentions_block(sweep->grid) ||
            mr_expression_mentions_block(sweep->shared) || any_mentions_block(&sweep->arguments) ||
            any_mentions_block(&sweep->symbols)) {
            return MR_FAIL(error, "{block} stands for the value of --block, which is missing");
        }
    }
    bool ok = !sweep->block || read_blocks(plan, sweep->block, error);
    for (size_t i = 0; ok && i < plan->shape_count; i++) {
        struct mr_launch_shape *shape = &plan->shapes[i];
        struct mr_arguments *arguments = mr_plan_arguments(plan, shape->block, error);
        ok = arguments && (!sweep->grid || read_grid(shape, sweep->grid, error)) &&
             (!sweep->shared || read_shared(shape, sweep->shared, error));
        free(arguments);
    }
    return ok;
}

static bool check_rivals(const struct mr_names *paths, struct mr_error *error)
{
    bool ok = paths->count < MR_MAX_RIVALS ||
              MR_FAIL(error, "a sweep takes at most %d files", MR_MAX_RIVALS - 1);
    for (size_t i = 0; ok && i < paths->count; i++) {
        g_autofree char *text = mr_source_file_read(paths->items[i], error);
        ok = text;
    }
    return ok;
}

bool mr_sweep_plan_read(struct mr_plan *plan, const struct mr_options *options,
                        struct mr_error *error)
{
    const struct mr_sweep_options *sweep = &options->sweep;
    double limit_s = sweep->time_limit_s > 0 ? sweep->time_limit_s : DEFAULT_TIME_LIMIT_S;
    *plan = (struct mr_plan){.path = options->operands.items[0],
                             .kernel = options->compile.kernel,
                             .typed_lines = sweep->line,
                             .has_chosen_factors = sweep->factors != NULL,
                             .arguments = sweep->arguments,
                             .symbols = sweep->symbols,
                             .against = sweep->against,
                             .tolerance = sweep->tolerance,
                             .time_limit_ms = limit_s * 1e3,
                             .seed = sweep->seed,
                             .cold = sweep->cold,
                             .no_merge = sweep->no_merge};
    return (plan->path || MR_FAIL(error, "sweep needs a CUDA file: sweep FILE.cu; see --help")) &&
           (!sweep->line || read_lines(plan, sweep->line, error)) &&
           (read_macros(plan, &sweep->macros, error) || blame("--vary", error)) &&
           read_factors(plan, sweep->factors ? sweep->factors : DEFAULT_FACTORS, error) &&
           read_launch(plan, options, error) &&
           (check_rivals(&plan->against, error) || blame("--against", error));
}
