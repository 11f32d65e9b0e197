#include "app/tools/sweep/build_variants.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "app/tools/analysis/analyse.h"
#include "app/tools/sweep/rivals.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "kernels/device/thread_pool.h"

#define MOST_THREADS 16U /* nvcc can take a gigabyte for a file */

/* In `tune`, a default factor may compile for this many times as long as the file as written. */
#define PATIENCE 8
#define LEAST_PATIENCE_S 10.0

/* A compiler whose options have a variant's values for {block} and for the macros. */
struct expanded {
    struct mr_compiler compiler;
    GPtrArray *texts; /* the strings of its options that it owns */
};

struct queue {
    const struct mr_sweep *sweep;
    struct mr_sweep_code *first;
    const struct mr_monitor *monitor;
    pthread_t caller; /* the one thread that may use the monitor */
    _Atomic size_t done;
    _Atomic bool cancelled;
};

static void expand(struct expanded *expanded, const char **texts, size_t count,
                   struct mr_extent block)
{
    for (size_t i = 0; i < count; i++) {
        texts[i] = mr_expression_expand_block(texts[i], block);
        g_ptr_array_add(expanded->texts, (char *)texts[i]);
    }
}

/* Sets the macro in the options that define it already, or else adds a -D. */
static void define(struct expanded *expanded, const struct mr_macro_axis *macro, const char *value)
{
    struct mr_compile_options *options = &expanded->compiler.options;
    struct mr_names *lists[] = {&options->defines, &options->extra};
    char *flag = g_strdup_printf("-D%s=%s", macro->name, value);
    g_ptr_array_add(expanded->texts, flag);
    bool found = false;
    for (size_t k = 0; k < MR_COUNT(lists); k++) {
        for (size_t i = 0; i < lists[k]->count; i++) {
            const char **item = &lists[k]->items[i];
            if (mr_macro_axis_is_set_by(macro, *item)) {
                *item = flag + (**item == '-' ? 0 : 2);
                found = true;
            }
        }
    }
    if (!found) {
        mr_names_add(&options->defines, flag + 2);
    }
}

/* gcc, clang and NVRTC word their warnings differently, but all quote the name. */
static bool is_redefined(const char *log, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("^(?=.*redefin).*([\"'])%s\\1", name);
    return g_regex_match_simple(pattern, log, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* A header's own #define would silently win over -D. */
static bool took_macros(const struct mr_sweep *sweep, struct mr_sweep_code *code)
{
    for (size_t i = 0; code->recipe.setting > 0 && i < sweep->plan.macro_count; i++) {
        const char *name = sweep->plan.macros[i].name;
        if (is_redefined(code->compiled.log, name)) {
            return MR_FAIL(&code->error, "a header defines %s again: put that under #ifndef %s",
                           name, name);
        }
    }
    return true;
}

/* Where the SASS cannot be read no loops are counted, but the kernel can still be timed. */
static bool read_code(struct mr_sweep_code *code, const char *arch, const char *name)
{
    struct mr_error absent;
    if (mr_sass_can_read(mr_gpu_arch_from_name(arch), &absent)) {
        return mr_analyse(&code->analysis, &code->compiled, name, &code->error);
    }
    struct mr_cubin *cubin = &code->analysis.cubin;
    if (mr_cubin_read(cubin, code->compiled.cubin, code->compiled.cubin_size, &code->error)) {
        code->kernel = mr_cubin_find(cubin, code->compiled.symbol ? code->compiled.symbol : name,
                                     &code->error);
    }
    return code->kernel != NULL;
}

/* One variant that is slow to compile, such as a long loop fully unrolled, would hold up the rest.
 */
static double limit_s_of(const struct mr_sweep *sweep, const struct mr_recipe *recipe)
{
    bool is_impatient = sweep->replay && !sweep->plan.has_chosen_factors &&
                        !sweep->compiler.options.timeout && mr_sweep_changes(sweep, recipe) > 0;
    double patience_s =
        ceil(fmax(PATIENCE * sweep->original.compiled.elapsed_ms / 1e3, LEAST_PATIENCE_S));
    return fmin(sweep->compiler.limit_s, is_impatient ? patience_s : HUGE_VAL);
}

/* Compiles and analyses one variant. The edits of its recipe are added to `edits` first. */
static bool build(const struct mr_sweep *sweep, struct mr_sweep_code *code, GArray *edits)
{
    const struct mr_source *string = sweep->string;
    const char *path = sweep->plan.path;
    struct expanded expanded = {sweep->compiler, .texts = g_ptr_array_new_with_free_func(free)};
    if (code->recipe.rival) {
        const struct mr_sweep_rival *rival = &sweep->rivals[code->recipe.rival - 1];
        string = rival->string;
        path = rival->path;
        expanded.compiler = rival->compiler;
    }
    expanded.compiler.limit_s = limit_s_of(sweep, &code->recipe);
    struct mr_compile_options *options = &expanded.compiler.options;
    *options = mr_compile_options_copy(options);
    const struct mr_plan *plan = &sweep->plan;
    struct mr_extent size = plan->shapes[code->recipe.block].block;
    code->tried = true;
    for (size_t i = 0; code->recipe.setting > 0 && i < plan->macro_count; i++) {
        if (!sweep->macro_files[i]) {
            define(&expanded, &plan->macros[i], mr_plan_value(plan, code->recipe.setting, i));
        }
    }
    if (code->recipe.unfused) {
        mr_names_add(&options->extra, "-fmad=false");
    }
    expand(&expanded, &options->kernel, options->kernel != NULL, size);
    expand(&expanded, options->defines.items, options->defines.count, size);
    expand(&expanded, options->extra.items, options->extra.count, size);
    struct mr_compile_input input = {path, string ? string->text : NULL, .edits = edits};
    bool ok = mr_sweep_add_edits(edits, sweep, &code->recipe, &code->error) &&
              mr_compile(&code->compiled, &expanded.compiler, &input, &code->error) &&
              took_macros(sweep, code) && read_code(code, sweep->compiler.arch, options->kernel);
    mr_compile_options_destroy(options);
    g_ptr_array_unref(expanded.texts);
    return ok;
}

static bool build_original(struct mr_sweep *sweep, uint32_t setting)
{
    struct mr_sweep_code *code = &sweep->original;
    mr_sweep_code_destroy(code);
    *code = (struct mr_sweep_code){.recipe = {.setting = setting}};
    g_autoptr(GArray) edits = mr_edits_new();
    return build(sweep, code, edits);
}

bool mr_build_variants_original(struct mr_sweep *sweep, struct mr_error *error)
{
    return build_original(sweep, 0) ||
           (sweep->original.compiled.rejected && sweep->plan.macro_count > 0 &&
            build_original(sweep, 1)) ||
           MR_FAIL(error, "%s", sweep->original.error.message);
}

char *mr_build_variants_log(const struct mr_sweep *sweep, GArray *edits)
{
    struct mr_sweep_code code = {.recipe = sweep->original.recipe};
    build(sweep, &code, edits);
    char *log = g_steal_pointer(&code.compiled.log);
    mr_sweep_code_destroy(&code);
    return log;
}

/* The kernel is picked by its loop in each compile, since its symbol can change. */
static void find_kernel(const struct mr_sweep *sweep, struct mr_sweep_code *code)
{
    const struct mr_analysis *analysis = &code->analysis;
    const struct mr_loop_site *loop = &sweep->loops->site;
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        const struct mr_kernel_analysis *kernel = &analysis->kernels[i];
        if (strcmp(kernel->kernel->signature, sweep->original.kernel->signature) == 0 ||
            (!code->kernel &&
             (analysis->kernel_count == 1 ||
              (loop->file && mr_analysis_loop_at(kernel, loop->file->path, loop->line))))) {
            code->details = kernel;
            code->kernel = kernel->kernel;
        }
    }
    if (!code->kernel) {
        mr_error_set(&code->error, code->recipe.rival ? "it has several kernels of that name"
                                                      : "no kernel reaches the loop");
    } else if (code->recipe.rival && !mr_rivals_check_fit(sweep, code, &code->error)) {
        code->kernel = NULL;
        code->details = NULL;
    }
}

static void build_variant(const struct mr_sweep *sweep, struct mr_sweep_code *code)
{
    g_autoptr(GArray) edits = mr_edits_new();
    if (build(sweep, code, edits)) {
        find_kernel(sweep, code);
    } else if (code->compiled.rejected && strstr(code->compiled.log, "error")) {
        const char *cause = strstr(code->compiled.log, "error");
        mr_error_set(&code->error, "it does not compile: %.*s", (int)strcspn(cause, "\n"), cause);
    }
}

static void take_job(const void *argument, size_t job, size_t count)
{
    struct queue *queue = *(struct queue *const *)argument;
    struct mr_sweep_code *code = queue->first;
    while (job-- > 0) {
        code = code->next;
    }
    if (!queue->cancelled) {
        build_variant(queue->sweep, code);
    }
    double progress = (double)++queue->done / (double)count;
    struct mr_error ignored;
    if (pthread_equal(pthread_self(), queue->caller) &&
        !mr_monitor_check(queue->monitor, progress, &ignored)) {
        queue->cancelled = true;
    }
}

static bool run_queue(struct queue *queue, size_t count, struct mr_error *error)
{
    struct mr_thread_pool *pool =
        mr_thread_pool_create(MR_MIN(mr_thread_pool_cores(), MOST_THREADS), error);
    if (!pool) {
        return false;
    }
    mr_thread_pool_run(pool, take_job, (const void *)&queue, count);
    mr_thread_pool_destroy(pool);
    return queue->cancelled ? MR_FAIL(error, "cancelled")
                            : mr_monitor_check(queue->monitor, 1, error);
}

static void fill_row(struct mr_sweep_table *table, size_t index)
{
    struct mr_sweep_row *row = &table->rows[index];
    const struct mr_sweep_code *code = row->code;
    row->twin = code->kernel ? 0 : index;
    while (row->twin < index &&
           !(table->rows[row->twin].code->kernel &&
             mr_cubin_same_code(table->rows[row->twin].code->kernel, code->kernel))) {
        row->twin++;
    }
    if (!code->kernel) {
        row->outcome = (struct mr_variant_outcome){.failed = true, .note = code->error};
    } else if (code->details && table->loop && !code->recipe.rival) {
        row->loop = mr_analysis_loop_at(code->details, table->loop->site.file->path,
                                        table->loop->site.line);
    }
}

bool mr_build_variants(struct mr_sweep *sweep, size_t first_table, const struct mr_monitor *monitor,
                       struct mr_error *error)
{
    struct queue queue = {sweep, .monitor = monitor, .caller = pthread_self()};
    size_t count = 0;
    for (struct mr_sweep_code *code = sweep->original.next; code; code = code->next) {
        queue.first = !code->tried && count++ == 0 ? code : queue.first;
    }
    bool ok = count == 0 || run_queue(&queue, count, error);
    for (size_t t = first_table; ok && t < sweep->table_count; t++) {
        for (size_t i = 0; i < sweep->tables[t].count; i++) {
            fill_row(&sweep->tables[t], i);
        }
    }
    return ok;
}
