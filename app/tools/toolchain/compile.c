#include "app/tools/toolchain/compile.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/support/scratch_folder.h"
#include "app/support/text.h"
#include "app/tools/toolchain/command_line.h"
#include "app/tools/toolchain/compile_child.h"
#include "app/tools/toolchain/ptx.h"
#include "app/tools/toolchain/toolkit.h"
#include "render/support/text_file.h"

#define MAX_SOURCE_BYTES (16U << 20)
#define PTXAS_LIMIT_S 300

/* Taking a template's address instantiates it, and the PTX then names the instance. */
#define INSTANCE "mr_wanted_instance"
#define INSTANCE_FILE "--kernel"
#define INSTANTIATE                                                                                \
    "\n#line 1 \"" INSTANCE_FILE "\"\nextern \"C\" { __device__ auto *" INSTANCE " = "

/* This line of the compiler's only counts the errors above it. */
#define TALLY "detected in the compilation of"

struct job {
    struct mr_compiled *compiled;
    const struct mr_compiler *compiler;
    char *scratch, *source;
    char **headers; /* the real paths of those that are replaced */
    size_t header_count;
    char mirror[PATH_MAX]; /* empty, or with such headers the root of the tree that holds them */
    struct mr_command_line line;
    struct mr_error *error;
};

static char *find_lone_cr(char *text)
{
    while (text && (text = strchr(text, '\r')) && text[1] == '\n') {
        text++;
    }
    return text;
}

char *mr_compile_read_source(const char *path, struct mr_error *error)
{
    char *text = mr_text_file_read(path, MAX_SOURCE_BYTES, error);
    if (!text) {
        mr_error_set(error, "%.300s: %s", path, error->message);
    }
    for (char *at = find_lone_cr(text); at; at = find_lone_cr(at)) {
        *at = '\n';
    }
    return text;
}

static bool run(struct job *job, struct mr_process *process)
{
    struct mr_compiled *compiled = job->compiled;
    const char *path = compiled->aliases.source;
    char own_folder[PATH_MAX];
    snprintf(own_folder, sizeof own_folder, "%.*s", (int)(mr_text_file_name(path) - path), path);
    job->line = (struct mr_command_line){job->compiler, job->scratch, job->mirror,
                                         .aliases = &compiled->aliases};
    if (!mr_command_line_make(&job->line, compiled->text ? NULL : own_folder, job->error)) {
        return false;
    }
    struct mr_compile_child child = {.is_nvrtc = job->compiler->kind == MR_COMPILER_NVRTC,
                                     .scratch = job->scratch,
                                     .source = job->source,
                                     .arguments = (char *const *)job->line.words->pdata,
                                     .count = job->line.words->len,
                                     .limit_s = job->compiler->limit_s};
    return mr_compile_child_run(process, &child, job->error);
}

/* A header is swapped in the mirror; for the main file, `main_text` becomes the replacement. */
static bool replace(struct job *job, const struct mr_replacement *replacement,
                    const char *main_path, const char **main_text)
{
    char real[PATH_MAX];
    bool is_main = strcmp(replacement->path, main_path) == 0;
    if (!is_main && !realpath(replacement->path, real)) {
        return MR_FAIL(job->error, "%s: %s", replacement->path, strerror(errno));
    }
    if (is_main || strcmp(real, job->compiled->aliases.source) == 0) {
        *main_text = replacement->text;
        return true;
    }
    char copy[2 * PATH_MAX];
    snprintf(job->mirror, sizeof job->mirror, "%s/mirror", job->scratch);
    snprintf(copy, sizeof copy, "%s%s", job->mirror, real);
    if (!mr_text_list_add(&job->headers, &job->header_count, strdup(real), job->error) ||
        !mr_scratch_mirror(job->mirror, real, job->error)) {
        return false;
    }
    unlink(copy);
    return mr_scratch_write(job->mirror, real, replacement->text, strlen(replacement->text),
                            job->error);
}

static bool write_source(struct job *job, const char *text)
{
    const char *kernel = job->compiler->options.kernel;
    bool instantiates = kernel && strchr(kernel, '<') && kernel[strlen(kernel) - 1] != ')';
    job->source = instantiates ? mr_text_format("%s\n" INSTANTIATE "%s; }\n", text, kernel)
                               : mr_text_format("%s\n", text);
    return job->source || MR_FAIL(job->error, "out of memory");
}

static bool prepare(struct job *job, const struct mr_compile_input *input)
{
    struct mr_compiled *compiled = job->compiled;
    compiled->aliases.source = input->text ? strdup(input->path) : realpath(input->path, NULL);
    if (!compiled->aliases.source) {
        return MR_FAIL(job->error, "%s: %s", input->path, strerror(errno));
    }
    const char *main_text = NULL;
    for (size_t i = 0; i < input->replacement_count; i++) {
        if (!replace(job, &input->replacements[i], input->path, &main_text)) {
            return false;
        }
    }
    char *text =
        input->text ? strdup(input->text) : mr_compile_read_source(input->path, job->error);
    bool ok = (text || (input->text && MR_FAIL(job->error, "out of memory"))) &&
              write_source(job, main_text ? main_text : text);
    if (input->text) {
        compiled->text = text;
    } else {
        free(text);
    }
    return ok;
}

/* The compiler speaks of a line that the user never wrote, and takes a stray < for "less than". */
static bool explain_instance(const struct job *job, const char *cause)
{
    const char *kernel = job->compiler->options.kernel;
    int stem = (int)strcspn(kernel, "<");
    if (mr_text_starts(cause, "operand types") || mr_text_starts(cause, "type name is not") ||
        mr_text_starts(cause, "expected an expression")) {
        return MR_FAIL(job->error, "--kernel '%.150s': %.*s is no template, so leave out the <...>",
                       kernel, stem, kernel);
    }
    if (mr_text_starts(cause, "cannot deduce")) {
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

static bool explain_refusal(const struct job *job)
{
    const struct mr_compiler *compiler = job->compiler;
    const char *log = job->compiled->log;
    if (mr_compiler_is_unfit(compiler, log, job->error)) {
        return false;
    }
    const char *first = strstr(log, "): error");
    const char *ours = strstr(log, INSTANCE_FILE "(1): error: ");
    if (ours && first == ours + strlen(INSTANCE_FILE "(1")) {
        return explain_instance(job, first + strlen("): error: "));
    }
    job->compiled->rejected = true;
    if (mr_text_starts(log, "nvcc fatal") || mr_text_starts(log, "nvrtc: error")) {
        return MR_FAIL(job->error, "%s did not start on %s: check its options", compiler->name,
                       mr_text_file_name(job->compiled->aliases.source));
    }
    return MR_FAIL(job->error, "%s could not compile %s%s", compiler->name,
                   mr_text_file_name(job->compiled->aliases.source),
                   compiler->kind == MR_COMPILER_NVRTC
                       ? "; a file with host code or system headers needs --compiler nvcc"
                       : "");
}

/* Whether the compiler got to the original of a replaced header, on a path outside the mirror. */
static bool read_original_header(const struct job *job, const char *header)
{
    struct mr_ptx_file file;
    for (const char *ptx = job->compiled->ptx; mr_ptx_take_file(&ptx, &file);) {
        const char *name = file.path;
        char path[2 * PATH_MAX];
        char real[PATH_MAX];
        bool is_alias = mr_text_starts(name, MR_ALIAS_OF_SCRATCH);
        snprintf(path, sizeof path, "%s%s", is_alias ? job->scratch : "",
                 name + (is_alias ? strlen(MR_ALIAS_OF_SCRATCH) : 0));
        if (realpath(path, real) && strcmp(real, header) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_line_ends(const struct job *job, const char *path)
{
    struct mr_error ignored;
    bool is_header = path && strcmp(path, job->compiled->aliases.source) != 0;
    char *text = is_header ? mr_text_file_read(path, MAX_SOURCE_BYTES, &ignored) : NULL;
    bool ok = !find_lone_cr(text) ||
              MR_FAIL(job->error,
                      "NVRTC takes a header with CR line ends for one line: use --compiler "
                      "nvcc, or convert %.300s",
                      path);
    free(text);
    return ok;
}

/* Such a header shows as a complaint about its first line, or as a file in the PTX. */
static bool check_nvrtc_headers(const struct job *job)
{
    const struct mr_compiled *compiled = job->compiled;
    const char *complaint = strstr(compiled->log, "(1): ");
    const char *start = complaint;
    while (start && start > compiled->log && start[-1] != '\n') {
        start--;
    }
    char *path = start ? strndup(start, (size_t)(complaint - start)) : NULL;
    bool ok = check_line_ends(job, path);
    struct mr_ptx_file file;
    for (const char *ptx = compiled->ptx; ok && mr_ptx_take_file(&ptx, &file);) {
        free(path);
        path = mr_path_aliases_restore(&compiled->aliases, file.path);
        ok = check_line_ends(job, path);
    }
    free(path);
    return ok;
}

static bool collect(const struct job *job, const struct mr_process *process)
{
    struct mr_compiled *compiled = job->compiled;
    struct mr_error *error = job->error;
    compiled->elapsed_ms = process->elapsed_ms;
    char *log = mr_text_format("%s%s", process->out, process->err);
    compiled->log = log ? mr_path_aliases_restore(&compiled->aliases, log) : NULL;
    free(log);
    if (!compiled->log) {
        return MR_FAIL(error, "out of memory");
    }
    if (process->timed_out) {
        return MR_FAIL(error, "the compile passed its time limit of %g s; --timeout sets another",
                       job->compiler->limit_s);
    }
    if (process->status > 128 && !*compiled->log) {
        return MR_FAIL(error, "%s was ended by a signal: %s", job->compiler->name,
                       strsignal(process->status - 128));
    }
    size_t size = 0;
    compiled->ptx = mr_scratch_read(job->scratch, MR_PTX_FILE, &size, error);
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
    for (size_t i = 0; i < job->header_count; i++) {
        if (read_original_header(job, job->headers[i])) {
            return MR_FAIL(error,
                           "cannot swap %s: include it by a relative path or through -I, and not "
                           "through a link",
                           job->headers[i]);
        }
    }
    struct mr_error ignored;
    compiled->preprocessed = mr_scratch_read(job->scratch, MR_PREPROCESSED_FILE, &size, &ignored);
    const char *instance = strstr(compiled->ptx, INSTANCE " = ");
    if (instance) {
        instance += strlen(INSTANCE " = ");
        compiled->symbol = strndup(instance, strcspn(instance, ";"));
    }
    return true;
}

bool mr_compile(struct mr_compiled *compiled, const struct mr_compiler *compiler,
                const struct mr_compile_input *input, struct mr_error *error)
{
    *compiled = (struct mr_compiled){.altered = input->replacement_count > 0};
    struct job job = {compiled, compiler, mr_scratch_create(error), .error = error};
    struct mr_process process = {0};
    bool ok = job.scratch && prepare(&job, input) && run(&job, &process) && collect(&job, &process);
    mr_scratch_remove(job.scratch);
    mr_process_destroy(&process);
    mr_command_line_destroy(&job.line);
    free(job.scratch);
    free(job.source);
    mr_text_list_destroy(job.headers, job.header_count);
    return ok;
}

static bool assemble(struct mr_compiled *compiled, const char *scratch, const char *arch,
                     struct mr_error *error)
{
    char program[PATH_MAX];
    char from[PATH_MAX];
    char to[PATH_MAX];
    if (!mr_toolkit_find("ptxas", 0, program)) {
        return MR_FAIL(
            error,
            "ptxas was not found, and PTX needs it: install the CUDA Toolkit, or set CUDA_HOME");
    }
    snprintf(from, sizeof from, "%s/" MR_PTX_FILE, scratch);
    snprintf(to, sizeof to, "%s/" MR_CUBIN_FILE, scratch);
    const char *arguments[] = {
        program,
        "-v",
        "-arch",
        arch,
        from,
        "-o",
        to,
        strstr(compiled->ptx, ".loc") && strstr(compiled->ptx, ".file") ? "-lineinfo" : NULL,
        NULL};
    struct mr_process process;
    bool ok = mr_process_run(&process, arguments, PTXAS_LIMIT_S, error) &&
              (!process.timed_out ||
               MR_FAIL(error, "ptxas passed its time limit of %d s", PTXAS_LIMIT_S));
    if (ok) {
        mr_text_remove(process.err, from);
        compiled->log = process.err;
        process.err = NULL;
        compiled->rejected = process.status != 0;
    }
    mr_process_destroy(&process);
    return ok &&
           (!compiled->rejected || MR_FAIL(error, "ptxas could not compile the PTX for %s", arch));
}

bool mr_compile_ptx(struct mr_compiled *compiled, const char *arch, struct mr_error *error)
{
    char *scratch = mr_scratch_create(error);
    if (scratch &&
        mr_scratch_write(scratch, MR_PTX_FILE, compiled->ptx, strlen(compiled->ptx), error) &&
        assemble(compiled, scratch, arch, error)) {
        compiled->cubin = mr_scratch_read(scratch, MR_CUBIN_FILE, &compiled->cubin_size, error);
    }
    mr_scratch_remove(scratch);
    free(scratch);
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
    for (const char *line = compiled->log; line && *line;) {
        size_t length = strcspn(line, "\n");
        if (length > 0 && !mr_text_starts(line, "ptxas info") &&
            !memmem(line, length, "bytes stack frame", strlen("bytes stack frame")) &&
            !memmem(line, length, TALLY, strlen(TALLY))) {
            fprintf(stderr, "%.*s\n", (int)length, line);
        }
        line += length + (line[length] == '\n');
    }
}
