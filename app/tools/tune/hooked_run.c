#include "app/tools/tune/hooked_run.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "app/support/process.h"
#include "app/support/scratch_folder.h"
#include "app/tools/toolchain/compiler.h"
#include "app/tools/toolchain/toolkit.h"
#include "render/support/memory_limit.h"

#define HOOK_FILE "hook.so"
#define INJECTION_VARIABLE "CUDA_INJECTION64_PATH"
#define MOST_AUDIT_PATH 255 /* the dynamic linker ignores a longer one */

/* With an auditor, a library such as jemalloc gets only this much thread-local memory. */
#define TLS_TUNABLE "glibc.rtld.optional_static_tls=8192"

#define EXIT_PATIENCE_S 30.0
#define SHOWN_LINES 8

/* Lists the CUPTI libraries in the request file. The hook takes the first that loads. */
static bool list_cuptis(int file)
{
    struct mr_compiler nvcc;
    struct mr_error none;
    bool has_nvcc =
        mr_compiler_open(&nvcc, &(struct mr_compile_options){.compiler = "nvcc"}, NULL, &none);
    g_autoptr(GPtrArray) paths = mr_toolkit_libraries("libcupti", has_nvcc ? nvcc.program : NULL);
    bool ok = true;
    for (size_t i = 0; ok && i < paths->len; i++) {
        ok = mr_record_append_text(file, (struct mr_record){.kind = MR_RECORD_CUPTI},
                                   paths->pdata[i]);
    }
    return ok;
}

static bool write_target(int file, const struct mr_hook_target *target, unsigned number,
                         uint64_t most_bytes)
{
    struct mr_record record = {.kind = MR_RECORD_TARGET,
                               .target = number,
                               .shape = target->shape,
                               .count = target->launch,
                               .bytes = most_bytes};
    bool ok = mr_record_append_text(file, record, target->kernel->symbol);
    for (size_t i = 0; ok && i < target->module->variable_count; i++) {
        ok = mr_record_append_text(file,
                                   (struct mr_record){.kind = MR_RECORD_VARIABLE, .target = number},
                                   target->module->variables[i].symbol);
    }
    return ok;
}

static bool write_request(const char *folder, const struct mr_hook_request *request,
                          struct mr_error *error)
{
    struct statvfs disk = {0};
    statvfs(folder, &disk);
    if (disk.f_flag & ST_NOEXEC) {
        return MR_FAIL(error,
                       "no library can be loaded from %s, which is mounted noexec; TMPDIR "
                       "chooses another folder",
                       folder);
    }
    if (strchr(folder, ':') || strlen(folder) + sizeof "/" HOOK_FILE > MOST_AUDIT_PATH) {
        return MR_FAIL(error,
                       "no library can be loaded from %.300s, whose path is too long or has a "
                       "colon; TMPDIR chooses another folder",
                       folder);
    }
    /* A buffer is saved twice, before and after the launch. A replay adds two copies in memory. */
    uint64_t room = MR_MIN(disk.f_bavail * disk.f_frsize / 2, mr_memory_bytes() / 4);
    struct mr_record patience = {.kind = MR_RECORD_PATIENCE,
                                 .nanoseconds =
                                     (uint64_t)(fmin(EXIT_PATIENCE_S, request->limit_s / 4) * 1e9)};
    g_autofree char *path = g_build_filename(folder, MR_REQUEST_FILE, NULL);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool ok = file >= 0 && (request->target_count > 0 || list_cuptis(file)) &&
              mr_record_append_text(file, patience, "");
    /* The Nth target is saved only if N of its size fit, so the costliest kernels come first. */
    for (unsigned n = 1; ok && n <= request->target_count; n++) {
        ok = write_target(file, &request->targets[n - 1], n,
                          request->most_bytes ? request->most_bytes : room / n);
    }
    ok = ok || MR_FAIL(error, "cannot write in %s: %s", folder, strerror(errno));
    close(file);
    return ok;
}

/* CuPy and PyCUDA must compile for the hook to see their source, so they get no cache of the
 * user's. */
static char **environment_for(const char *folder)
{
    const char *other = getenv("LD_AUDIT");
    g_autofree char *hook = g_build_filename(folder, HOOK_FILE, NULL);
    g_autofree char *auditors = g_strjoin(":", hook, other, NULL);
    g_autofree char *tunables = g_strjoin(":", TLS_TUNABLE, getenv("GLIBC_TUNABLES"), NULL);
    g_autofree char *cache = g_build_filename(folder, "cupy", NULL);
    const char *variables[][2] = {{INJECTION_VARIABLE, hook},   {"LD_AUDIT", auditors},
                                  {"GLIBC_TUNABLES", tunables}, {MR_TUNE_FOLDER_VARIABLE, folder},
                                  {"CUPY_CACHE_DIR", cache},    {"PYCUDA_DISABLE_CACHE", "1"}};
    char **environment = g_get_environ();
    for (size_t i = 0; i < MR_COUNT(variables); i++) {
        environment = g_environ_setenv(environment, variables[i][0], variables[i][1], true);
    }
    return environment;
}

/* `tune` runs the program twice with the same input, so only a file can be its standard input. */
static bool execute(const char *folder, const struct mr_hook_request *request,
                    struct mr_process *process, struct mr_error *error)
{
    const char *name = request->command->items[0];
    g_auto(GStrv) environment = environment_for(folder);
    struct stat input;
    bool is_file = fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode);
    off_t start = is_file ? lseek(STDIN_FILENO, 0, SEEK_CUR) : 0;
    struct mr_process_request program = {.arguments = request->command->items,
                                         .input = is_file ? &(int){STDIN_FILENO} : NULL,
                                         .environment = environment,
                                         .output = MR_KEEP_TAILS};
    bool ok = mr_process_start(process, &program, error) &&
              mr_process_finish(process, request->limit_s, NULL, error);
    if (process->exec_errno && !strchr(name, '/') && access(name, X_OK) == 0) {
        mr_error_set(error, "%s; put ./ before it", error->message);
    }
    if (is_file) {
        lseek(STDIN_FILENO, start, SEEK_SET);
    }
    return ok;
}

/* A missing file counts as empty. */
static bool map(const char *folder, const char *name, GMappedFile **file,
                struct mr_records *records, struct mr_error *error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) fault = NULL;
    *file = g_mapped_file_new(path, false, &fault);
    if (*file) {
        *records =
            (struct mr_records){g_mapped_file_get_contents(*file), g_mapped_file_get_length(*file)};
    }
    return *file || fault->code == G_FILE_ERROR_NOENT ||
           MR_FAIL(error, "cannot read what was saved of the program: %s", fault->message);
}

static void keep_output(struct mr_hooked_run *run, const struct mr_process *process)
{
    const char *text = process->err_size > 0 ? process->err : process->out;
    size_t size = process->err_size > 0 ? process->err_size : process->out_size;
    size_t start = size;
    for (int lines = 0; start > 0 && size - start < sizeof run->output - 1; start--) {
        if (text[start - 1] == '\n' && lines++ == SHOWN_LINES) {
            break;
        }
    }
    memcpy(run->output, text + start, size - start);
}

static size_t count_of(const struct mr_hooked_run *run, enum mr_record_kind kind)
{
    size_t count = 0;
    MR_EACH_RECORD (record, run->journal, kind) {
        count++;
    }
    return count;
}

static bool judge(struct mr_hooked_run *run, const struct mr_hook_request *request,
                  const struct mr_process *process, struct mr_error *error)
{
    const char *name = request->command->items[0];
    size_t starts = count_of(run, MR_RECORD_START);
    MR_EACH_RECORD (complaint, run->journal, MR_RECORD_ERROR) {
        if (complaint->target == 0) {
            return MR_FAIL(error, "%s", mr_record_payload(complaint));
        }
    }
    keep_output(run, process);
    if (process->timed_out) {
        return MR_FAIL(error,
                       "%.200s was stopped after %g s: give it a shorter task, or see --run-limit",
                       name, request->limit_s);
    }
    if (process->signal) {
        return MR_FAIL(error, "%.200s crashed: %s", name, strsignal(process->signal));
    }
    if (starts == 0) {
        return MR_FAIL(error, "%.200s ended with status %d, and never started CUDA", name,
                       process->status);
    }
    if (count_of(run, MR_RECORD_STUCK) > 0) {
        mr_error_set(&run->warning, "%.200s hung as it exited, and was stopped", name);
    } else if (count_of(run, MR_RECORD_END) < starts) {
        mr_error_set(&run->warning,
                     "%.200s left without its exit handlers, so its last launches may be missing",
                     name);
    } else if (process->status != 0) {
        mr_error_set(&run->warning, "%.200s ended with status %d", name, process->status);
    }
    return true;
}

bool mr_hooked_run_check(struct mr_error *error)
{
    const char *other = getenv(INJECTION_VARIABLE);
    if (mr_asset_hook.size == 0) {
        return MR_FAIL(error,
                       "tune needs CUDA, and this build has none (it was made without nvcc)");
    }
    if (other && *other) {
        return MR_FAIL(
            error,
            "a profiler is attached already, and there can be only one: " INJECTION_VARIABLE
            " is %.200s",
            other);
    }
    return true;
}

bool mr_hooked_run(struct mr_hooked_run *run, const struct mr_hook_request *request,
                   struct mr_error *error)
{
    *run = (struct mr_hooked_run){0};
    g_autoptr(mr_scratch) folder = mr_scratch_create(error);
    g_auto(mr_process) process = {0};
    bool ok = folder &&
              mr_scratch_write(folder, HOOK_FILE, mr_asset_hook.data, mr_asset_hook.size, error) &&
              mr_scratch_write(folder, MR_JOURNAL_FILE, "", 0, error) &&
              write_request(folder, request, error) && execute(folder, request, &process, error) &&
              map(folder, MR_JOURNAL_FILE, &run->journal_file, &run->journal, error);
    for (unsigned i = 0; ok && i < request->target_count; i++) {
        g_autofree char *name = g_strdup_printf(MR_MEMORY_FILE, i + 1);
        ok = map(folder, name, &run->memory_files[i], &run->memory[i], error);
    }
    return ok && judge(run, request, &process, error);
}

void mr_hooked_run_destroy(struct mr_hooked_run *run)
{
    g_clear_pointer(&run->journal_file, g_mapped_file_unref);
    for (size_t i = 0; i < MR_MAX_TARGETS; i++) {
        g_clear_pointer(&run->memory_files[i], g_mapped_file_unref);
    }
    *run = (struct mr_hooked_run){0};
}
