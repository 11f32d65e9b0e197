#include "app/tools/toolchain/compile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/tools/source/script_layout.h"
#include "app/tools/source/source_file.h"
#include "app/tools/toolchain/command_line.h"
#include "app/tools/toolchain/cubin.h"
#include "app/tools/toolchain/nvrtc.h"
#include "app/tools/toolchain/ptx.h"
#include "app/tools/toolchain/toolkit.h"
#include "render/support/file_bytes.h"

#define MAX_SOURCE_BYTES (16U << 20)
#define PTXAS_LIMIT_S 300

/* Taking a template's address instantiates it, and the PTX then names the instance. */
#define INSTANCE "mr_wanted_instance"
#define INSTANCE_FILE "--kernel"
#define INSTANTIATE                                                                                \
    "\n#line 1 \"" INSTANCE_FILE "\"\nextern \"C\" { __device__ auto *" INSTANCE " = "

/* From the last line of a failed compile's log, which only counts the errors above it. */
#define TALLY "detected in the compilation of"

struct job {
    struct mr_compiled *compiled;
    const struct mr_compiler *compiler;
    char *scratch, *source;
    GPtrArray *headers; /* the real paths of the replaced headers */
    char *mirror;       /* the root of the tree that holds their replacements */
    struct mr_error *error;
    bool refused_instance; /* the first error is in the line that instantiates --kernel */
};

static bool run(struct job *job, struct mr_process *process)
{
    struct mr_compiled *compiled = job->compiled;
    g_autofree char *own_folder =
        compiled->text ? NULL : g_path_get_dirname(compiled->aliases.source);
    g_auto(GStrv) words =
        mr_command_line_make(job->compiler, job->scratch, job->headers->len > 0 ? job->mirror : "",
                             own_folder, &compiled->aliases, job->error);
    if (!words) {
        return false;
    }
    /* The source goes in a memfd, since nvcc would pass a disk file's real path to a shell. */
    int aliased[] = {memfd_create("source", MFD_CLOEXEC), open(job->scratch, O_RDONLY | O_CLOEXEC)};
    /* A killed nvcc leaves its temporary files behind, so they go in the scratch folder too. */
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "TMPDIR", MR_ALIAS_OF_SCRATCH, true);
    struct mr_process_request request = {
        .arguments = (const char *const *)words,
        .role = job->compiler->kind == MR_COMPILER_NVRTC ? &mr_nvrtc_compile_role : NULL,
        .environment = environment,
        .passed = aliased};
    bool ok =
        ((aliased[1] >= 0 && dprintf(aliased[0], "%s", job->source) >= 0) ||
         MR_FAIL(job->error, "cannot hand the source to the compiler: %s", strerror(errno))) &&
        mr_process_start(process, &request, job->error);
    close(aliased[0]);
    close(aliased[1]);
    return ok && mr_process_finish(process, job->compiler->limit_s, NULL, job->error);
}

/* Writes an edited header into the mirror. The edited main file goes to `main_text` instead. */
static bool edit(struct job *job, const struct mr_compile_input *input,
                 const struct mr_source *file, char **main_text)
{
    g_autofree char *text = mr_edits_apply(input->edits, file, MR_EDITS_TO_COMPILE, job->error);
    if (!text) {
        return false;
    }
    g_autofree char *real = realpath(file->path, NULL);
    bool is_main = strcmp(file->path, input->path) == 0;
    if (!is_main && !real) {
        return MR_FAIL(job->error, "%s: %s", file->path, strerror(errno));
    }
    if (is_main || strcmp(real, job->compiled->aliases.source) == 0) {
        g_free(*main_text);
        *main_text = g_steal_pointer(&text);
        return true;
    }
    g_autofree char *copy = g_strconcat(job->mirror, real, NULL);
    g_ptr_array_add(job->headers, g_strdup(real));
    if (!mr_scratch_mirror(job->mirror, real, job->error)) {
        return false;
    }
    unlink(copy);
    return mr_scratch_write(job->mirror, real, text, strlen(text), job->error);
}

static char *with_instance(const char *text, const char *kernel)
{
    bool instantiates = kernel && strchr(kernel, '<') && !g_str_has_suffix(kernel, ")") &&
                        !strstr(kernel, MR_LABEL_MARK);
    return instantiates ? g_strdup_printf("%s\n" INSTANTIATE "%s; }\n", text, kernel)
                        : g_strdup_printf("%s\n", text);
}

static bool prepare(struct job *job, const struct mr_compile_input *input)
{
    struct mr_compiled *compiled = job->compiled;
    compiled->aliases.source = input->text ? strdup(input->path) : realpath(input->path, NULL);
    if (!compiled->aliases.source) {
        return MR_FAIL(job->error, "%s: %s", input->path, strerror(errno));
    }
    g_autofree char *main_text = g_strdup(input->unsaved);
    g_autoptr(GPtrArray) files = input->edits ? mr_edits_files(input->edits) : NULL;
    for (guint i = 0; files && i < files->len; i++) {
        if (!edit(job, input, files->pdata[i], &main_text)) {
            return false;
        }
    }
    compiled->text = g_strdup(input->text);
    g_autofree char *text =
        input->text ? g_strdup(input->text) : mr_source_file_read(input->path, job->error);
    g_autofree char *whole =
        text ? mr_script_layout_for_compiler(main_text ? main_text : text) : NULL;
    job->source = text ? with_instance(whole, job->compiler->options.kernel) : NULL;
    return text != NULL;
}

/*
 * Rewords an error in the line that instantiates --kernel, which the user never wrote. If the
 * kernel is no template, the compiler reads its < as "less than".
 */
static bool explain_instance(const struct job *job, const char *cause)
{
    const char *kernel = job->compiler->options.kernel;
    int stem = (int)strcspn(kernel, "<");
    if (g_str_has_prefix(cause, "operand types") || g_str_has_prefix(cause, "type name is not") ||
        g_str_has_prefix(cause, "expected an expression")) {
        return MR_FAIL(job->error, "--kernel '%.150s': %.*s is no template, so leave out the <...>",
                       kernel, stem, kernel);
    }
    if (g_str_has_prefix(cause, "cannot deduce")) {
        return MR_FAIL(job->error,
                       "--kernel '%.150s': the arguments do not fit the template %.*s, "
                       "or fit several of that name",
                       kernel, stem, kernel);
    }
    return MR_FAIL(job->error,
                   "--kernel '%.150s': %.*s; write it as at the end of the file, with "
                   "its namespace",
                   kernel, (int)strcspn(cause, "\n"), cause);
}

static bool explain_refusal(struct job *job)
{
    const struct mr_compiler *compiler = job->compiler;
    const char *log = job->compiled->log;
    if (mr_compiler_is_unfit(compiler, log, job->error)) {
        return false;
    }
    const char *first = strstr(log, "): error");
    const char *ours = strstr(log, INSTANCE_FILE "(1): error: ");
    if (ours && first == ours + strlen(INSTANCE_FILE "(1")) {
        job->refused_instance = true;
        return explain_instance(job, first + strlen("): error: "));
    }
    job->compiled->rejected = true;
    if (g_str_has_prefix(log, "nvcc fatal") || g_str_has_prefix(log, "nvrtc: error")) {
        return MR_FAIL(job->error, "%s did not start on %s: check its options", compiler->name,
                       basename(job->compiled->aliases.source));
    }
    return MR_FAIL(job->error, "%s could not compile %s%s", compiler->name,
                   basename(job->compiled->aliases.source),
                   compiler->kind == MR_COMPILER_NVRTC
                       ? "; a file with host code or system headers needs --compiler nvcc"
                       : "");
}

/* Whether the compiler missed our edited copy of a header, and read the user's original. */
static bool read_original_header(const struct job *job, const char *header)
{
    struct mr_ptx_file file;
    for (const char *ptx = job->compiled->ptx; mr_ptx_take_file(&ptx, &file);) {
        bool is_alias = g_str_has_prefix(file.path, MR_ALIAS_OF_SCRATCH);
        g_autofree char *path =
            is_alias ? g_strconcat(job->scratch, file.path + strlen(MR_ALIAS_OF_SCRATCH), NULL)
                     : g_strdup(file.path);
        g_autofree char *real = realpath(path, NULL);
        if (g_strcmp0(real, header) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_line_ends(const struct job *job, const char *path)
{
    struct mr_error ignored;
    bool is_header = path && strcmp(path, job->compiled->aliases.source) != 0;
    g_autofree char *text =
        is_header ? mr_file_bytes_read(path, MAX_SOURCE_BYTES, NULL, &ignored) : NULL;
    return !text || !g_regex_match_simple("\r(?!\n)", text, G_REGEX_RAW, 0) ||
           MR_FAIL(job->error,
                   "NVRTC takes a header with CR line ends for one line: use --compiler "
                   "nvcc, or convert %.300s",
                   path);
}

/*
 * Looks for headers with CR line ends among the files that the PTX names, and in the file whose
 * first line the log complains of.
 */
static bool check_nvrtc_headers(const struct job *job)
{
    const struct mr_compiled *compiled = job->compiled;
    const char *complaint = strstr(compiled->log, "(1): ");
    g_autofree char *before =
        complaint ? g_strndup(compiled->log, (size_t)(complaint - compiled->log)) : NULL;
    const char *path = before && strchr(before, '\n') ? strrchr(before, '\n') + 1 : before;
    bool ok = check_line_ends(job, path);
    struct mr_ptx_file file;
    for (const char *ptx = compiled->ptx; ok && mr_ptx_take_file(&ptx, &file);) {
        g_autofree char *named = mr_path_aliases_restore(&compiled->aliases, file.path);
        ok = check_line_ends(job, named);
    }
    return ok;
}

static bool collect(struct job *job, const struct mr_process *process)
{
    struct mr_compiled *compiled = job->compiled;
    struct mr_error *error = job->error;
    compiled->elapsed_ms = process->elapsed_ms;
    g_autofree char *log = g_strconcat(process->out, process->err, NULL);
    compiled->log = mr_path_aliases_restore(&compiled->aliases, log);
    if (process->timed_out) {
        return MR_FAIL(error, "the compile passed its time limit of %g s; --timeout sets another",
                       job->compiler->limit_s);
    }
    if (process->signal && !*compiled->log) {
        return MR_FAIL(error, "%s was ended by a signal: %s", job->compiler->name,
                       strsignal(process->signal));
    }
    compiled->ptx = mr_scratch_read(job->scratch, MR_PTX_FILE, NULL, error);
    if (job->compiler->kind == MR_COMPILER_NVRTC && !check_nvrtc_headers(job)) {
        return false;
    }
    if (process->status != 0) {
        return explain_refusal(job);
    }
    compiled->cubin = mr_scratch_read(job->scratch, MR_CUBIN_FILE, &compiled->cubin_size, error);
    if (!compiled->ptx ||
        ((!compiled->cubin || compiled->cubin_size == 0) && !job->compiler->ptx_only)) {
        return MR_FAIL(error, "%s made no machine code: check the options after --",
                       job->compiler->name);
    }
    for (size_t i = 0; i < job->headers->len; i++) {
        if (read_original_header(job, job->headers->pdata[i])) {
            return MR_FAIL(error,
                           "cannot swap %s: include it by a relative path or through -I, and not "
                           "through a link",
                           (char *)job->headers->pdata[i]);
        }
    }
    struct mr_error ignored;
    compiled->preprocessed = mr_scratch_read(job->scratch, MR_PREPROCESSED_FILE, NULL, &ignored);
    const char *instance = strstr(compiled->ptx, INSTANCE " = ");
    if (instance) {
        instance += strlen(INSTANCE " = ");
        compiled->symbol = strndup(instance, strcspn(instance, ";"));
    }
    return true;
}

static bool compile_once(struct mr_compiled *compiled, const struct mr_compiler *compiler,
                         const struct mr_compile_input *input, bool *refused_instance,
                         struct mr_error *error)
{
    *compiled = (struct mr_compiled){.altered = input->edits && input->edits->len > 0};
    g_autoptr(mr_scratch) scratch = mr_scratch_create(error);
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *mirror = scratch ? g_build_filename(scratch, "mirror", NULL) : NULL;
    g_auto(mr_process) process = {0};
    struct job job = {compiled, compiler, scratch, NULL, headers, mirror, .error = error};
    bool ok = scratch && prepare(&job, input) && run(&job, &process) && collect(&job, &process);
    g_free(job.source);
    *refused_instance = job.refused_instance;
    return ok;
}

/* The file itself may make an instance whose name cannot be written, such as one for a lambda. */
static bool has_instance(struct mr_compiled *compiled, const struct mr_compiler *compiler,
                         const struct mr_compile_input *input)
{
    struct mr_compiler plain = *compiler;
    plain.options.kernel = "";
    g_auto(mr_cubin) cubin = {0};
    struct mr_error ignored;
    mr_compiled_destroy(compiled);
    return compile_once(compiled, &plain, input, &(bool){0}, &ignored) &&
           mr_cubin_read(&cubin, compiled->cubin, compiled->cubin_size, &ignored) &&
           mr_cubin_find(&cubin, compiler->options.kernel, &ignored);
}

bool mr_compile(struct mr_compiled *compiled, const struct mr_compiler *compiler,
                const struct mr_compile_input *input, struct mr_error *error)
{
    bool refused_instance = false;
    return compile_once(compiled, compiler, input, &refused_instance, error) ||
           (refused_instance && has_instance(compiled, compiler, input));
}

static bool assemble(struct mr_compiled *compiled, const char *scratch, const char *arch,
                     struct mr_error *error)
{
    g_auto(GStrv) ptxas = mr_toolkit_programs("ptxas");
    if (!ptxas[0]) {
        return MR_FAIL(
            error,
            "ptxas was not found, and PTX needs it: install the CUDA Toolkit, or set CUDA_HOME");
    }
    g_autofree char *from = g_build_filename(scratch, MR_PTX_FILE, NULL);
    g_autofree char *to = g_build_filename(scratch, MR_CUBIN_FILE, NULL);
    bool has_lines = strstr(compiled->ptx, ".loc") && strstr(compiled->ptx, ".file");
    const char *lines = has_lines ? "-lineinfo" : NULL;
    const char *arguments[] = {ptxas[0], "-v", "-arch", arch, from, "-o", to, lines, NULL};
    g_auto(mr_process) process = {0};
    if (!mr_process_run(&process, arguments, PTXAS_LIMIT_S, error)) {
        return false;
    }
    if (process.timed_out) {
        return MR_FAIL(error, "ptxas passed its time limit of %d s", PTXAS_LIMIT_S);
    }
    GString *log = g_string_new(process.err);
    g_string_replace(log, from, "", 0);
    compiled->log = g_string_free(log, false);
    compiled->rejected = process.status != 0;
    return !compiled->rejected || MR_FAIL(error, "ptxas could not compile the PTX for %s", arch);
}

bool mr_compile_ptx(struct mr_compiled *compiled, const char *arch, struct mr_error *error)
{
    g_autoptr(mr_scratch) scratch = mr_scratch_create(error);
    if (scratch &&
        mr_scratch_write(scratch, MR_PTX_FILE, compiled->ptx, strlen(compiled->ptx), error) &&
        assemble(compiled, scratch, arch, error)) {
        compiled->cubin = mr_scratch_read(scratch, MR_CUBIN_FILE, &compiled->cubin_size, error);
    }
    return compiled->cubin;
}

void mr_compiled_destroy(struct mr_compiled *compiled)
{
    char *owned[] = {compiled->cubin,  compiled->ptx,  compiled->log,
                     compiled->symbol, compiled->text, compiled->preprocessed};
    mr_path_aliases_destroy(&compiled->aliases);
    for (size_t i = 0; i < MR_COUNT(owned); i++) {
        free(owned[i]);
    }
    *compiled = (struct mr_compiled){0};
}

void mr_compiled_say(const struct mr_compiled *compiled)
{
    g_auto(GStrv) lines = g_strsplit(compiled->log ? compiled->log : "", "\n", 0);
    for (char **line = lines; *line; line++) {
        if (**line && !g_str_has_prefix(*line, "ptxas info") &&
            !strstr(*line, "bytes stack frame") && !strstr(*line, TALLY)) {
            fprintf(stderr, "%s\n", *line);
        }
    }
}
