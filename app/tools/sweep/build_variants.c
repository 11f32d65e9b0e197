#include "app/tools/sweep/build_variants.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "app/tools/analysis/analyse.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "kernels/device/thread_pool.h"

#define MOST_THREADS 16U /* nvcc can take a gigabyte for a file */

/* A compiler with {block} and the macros in its options, and the files that a recipe changes. */
struct expanded {
    struct mr_compiler compiler;
    GPtrArray *texts; /* the strings of its options that it owns */
    struct mr_replacement files[MR_MAX_LOOPS + MR_MAX_MACROS]; /* it owns their texts */
    size_t file_count;
};

struct queue {
    const struct mr_sweep *sweep;
    struct mr_sweep_code *first;
    const struct mr_monitor *monitor;
    pthread_t caller; /* the one thread that may use the monitor */
    _Atomic size_t done;
    _Atomic bool cancelled;
};

static bool expand(struct expanded *expanded, const char **texts, size_t count,
                   struct mr_extent block, struct mr_error *error)
{
    for (size_t i = 0; i < count; i++) {
        texts[i] = mr_expression_expand_block(texts[i], block, error);
        g_ptr_array_add(expanded->texts, (char *)texts[i]);
        if (!texts[i]) {
            return false;
        }
    }
    return true;
}

/* Where the file's text is kept, with the changes so far; NULL on failure. */
static const char **text_of(struct expanded *expanded, const char *path, struct mr_error *error)
{
    struct mr_replacement *file = expanded->files;
    while (file < expanded->files + expanded->file_count && strcmp(file->path, path) != 0) {
        file++;
    }
    if (!file->path) {
        *file = (struct mr_replacement){path, mr_compile_read_source(path, error)};
        expanded->file_count++;
    }
    return file->text ? &file->text : NULL;
}

static bool replace(const char **text, char *changed)
{
    free((char *)*text);
    *text = changed;
    return changed;
}

static bool set_pragma(struct expanded *expanded, const struct mr_sweep_loop *loop,
                       const char *pragma, struct mr_error *error)
{
    const char **text = text_of(expanded, loop->file, error);
    if (text) {
        *text = mr_sweep_loop_expose(loop, (char *)*text, error);
    }
    return text && *text &&
           replace(text, mr_rewrite_pragma(*text, loop->line, loop->written, pragma, error));
}

/* In place of the options that define it already, if there are any. */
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

static bool follow_recipe(struct expanded *expanded, const struct mr_sweep *sweep,
                          const struct mr_recipe *recipe, struct mr_error *error)
{
    const struct mr_plan *plan = &sweep->plan;
    bool ok = true;
    for (size_t i = 0; ok && i < sweep->loop_count; i++) {
        if (recipe->factors[i]) {
            ok = set_pragma(expanded, &sweep->loops[i], plan->factors[recipe->factors[i]].pragma,
                            error);
        }
    }
    for (size_t i = 0; ok && recipe->setting > 0 && i < plan->macro_count; i++) {
        const char *value = mr_plan_value(plan, recipe->setting, i);
        if (sweep->macro_files[i][0]) {
            const char **text = text_of(expanded, sweep->macro_files[i], error);
            ok =
                text && replace(text, mr_macro_axis_rewrite(&plan->macros[i], *text, value, error));
        } else {
            define(expanded, &plan->macros[i], value);
        }
    }
    return ok;
}

/* gcc, clang and NVRTC word their warnings differently, but all quote the name. */
static bool is_redefined(const char *log, const char *name)
{
    for (const char *at = log; (at = strstr(at, name)); at++) {
        const char *line = at;
        while (line > log && line[-1] != '\n') {
            line--;
        }
        if (at > line && strchr("\"'", at[-1]) && at[strlen(name)] == at[-1] &&
            memmem(line, strcspn(line, "\n"), "redefin", strlen("redefin"))) {
            return true;
        }
    }
    return false;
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
    struct mr_analysis *analysis = &code->analysis;
    struct mr_error absent;
    if (!mr_sass_can_read(mr_gpu_arch_from_name(arch), &absent)) {
        bool ok = mr_cubin_read(&analysis->cubin, code->compiled.cubin, code->compiled.cubin_size,
                                &code->error);
        code->kernel =
            ok ? mr_cubin_find(&analysis->cubin,
                               code->compiled.symbol ? code->compiled.symbol : name, &code->error)
               : NULL;
        return code->kernel != NULL;
    }
    return mr_analyse(analysis, &code->compiled, name, &code->error);
}

/* `probe` is NULL, or a text to start from in place of one file. */
static bool build(const struct mr_sweep *sweep, struct mr_sweep_code *code,
                  const struct mr_replacement *probe)
{
    struct expanded expanded = {sweep->compiler, .texts = g_ptr_array_new_with_free_func(free)};
    struct mr_compile_options *options = &expanded.compiler.options;
    *options = mr_compile_options_copy(options);
    struct mr_extent size = sweep->plan.shapes[code->recipe.block].block;
    code->tried = true;
    if (probe) {
        expanded.files[expanded.file_count++] =
            (struct mr_replacement){probe->path, g_strdup(probe->text)};
    }
    bool ok =
        follow_recipe(&expanded, sweep, &code->recipe, &code->error) &&
        expand(&expanded, &options->kernel, options->kernel != NULL, size, &code->error) &&
        expand(&expanded, options->defines.items, options->defines.count, size, &code->error) &&
        expand(&expanded, options->extra.items, options->extra.count, size, &code->error);
    struct mr_compile_input input = {.path = sweep->plan.path,
                                     .replacements = expanded.files,
                                     .replacement_count = expanded.file_count};
    ok = ok && mr_compile(&code->compiled, &expanded.compiler, &input, &code->error) &&
         took_macros(sweep, code) && read_code(code, sweep->compiler.arch, options->kernel);
    mr_compile_options_destroy(options);
    g_ptr_array_unref(expanded.texts);
    while (expanded.file_count > 0) {
        free((char *)expanded.files[--expanded.file_count].text);
    }
    return ok;
}

static bool build_original(struct mr_sweep *sweep, uint32_t setting)
{
    struct mr_sweep_code *code = &sweep->original;
    mr_analysis_destroy(&code->analysis);
    mr_compiled_destroy(&code->compiled);
    *code = (struct mr_sweep_code){.recipe = {.setting = setting}};
    return build(sweep, code, NULL);
}

bool mr_build_variants_original(struct mr_sweep *sweep, struct mr_error *error)
{
    return build_original(sweep, 0) ||
           (sweep->original.compiled.rejected && sweep->plan.macro_count > 0 &&
            build_original(sweep, 1)) ||
           MR_FAIL(error, "%s", sweep->original.error.message);
}

char *mr_build_variants_log(const struct mr_sweep *sweep, struct mr_replacement file)
{
    struct mr_sweep_code code = {.recipe = sweep->original.recipe};
    build(sweep, &code, &file);
    char *log = g_steal_pointer(&code.compiled.log);
    mr_analysis_destroy(&code.analysis);
    mr_compiled_destroy(&code.compiled);
    return log;
}

/* The kernel is picked by its loop in each compile, since its symbol can change. */
static void find_kernel(const struct mr_sweep *sweep, struct mr_sweep_code *code)
{
    const struct mr_analysis *analysis = &code->analysis;
    const struct mr_sweep_loop *loop = sweep->loops;
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        const struct mr_kernel_analysis *kernel = &analysis->kernels[i];
        if (strcmp(kernel->kernel->signature, sweep->original.kernel->signature) == 0 ||
            (!code->kernel && (analysis->kernel_count == 1 ||
                               mr_analysis_loop_at(kernel, loop->file, loop->line)))) {
            code->details = kernel;
            code->kernel = kernel->kernel;
        }
    }
    if (!code->kernel) {
        mr_error_set(&code->error, "no kernel reaches the loop");
    }
}

static void build_variant(const struct mr_sweep *sweep, struct mr_sweep_code *code)
{
    if (build(sweep, code, NULL)) {
        find_kernel(sweep, code);
    } else if (code->compiled.rejected) {
        const char *cause = code->compiled.log ? strstr(code->compiled.log, "error") : NULL;
        if (cause) {
            mr_error_set(&code->error, "it does not compile: %.*s", (int)strcspn(cause, "\n"),
                         cause);
        }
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
    } else if (code->details && table->loop) {
        row->loop = mr_analysis_loop_at(code->details, table->loop->file, table->loop->line);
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
