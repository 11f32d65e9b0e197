#include "app/tools/user_compile/user_compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/process.h"
#include "app/support/scratch_folder.h"
#include "app/tools/source/edits.h"
#include "app/tools/toolchain/embedded_sources.h"
#include "kernels/portable.h"

#define CPU_LIMIT_S 120
#define ASSETS "assets/user_loop/"

/* The function that calls `iterate`. Its names begin with mr_, to avoid the user's macros. */
#define CALL(qualifiers)                                                                           \
    "\n\n#line 1 \"" MR_USER_CALL_FILE "\"\n" qualifiers " unsigned mr_iterate"                    \
    "(double *mr_x, double *mr_y, double mr_cr, double mr_ci, unsigned mr_steps, double mr_b) { "  \
    "double mr_u = *mr_x, mr_v = *mr_y; "                                                          \
    "unsigned mr_n = iterate(&mr_u, &mr_v, mr_cr, mr_ci, mr_steps, mr_b); "                        \
    "*mr_x = mr_u; *mr_y = mr_v; return mr_n; }\n"

static bool write_file(const char *scratch, const char *name, const char *text,
                       struct mr_error *error)
{
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700); /* if this fails, the write reports it */
    return mr_scratch_write(scratch, name, text, strlen(text), error);
}

/* The preludes and the kernels' headers. */
static bool write_headers(const char *scratch, struct mr_error *error)
{
    bool ok = true;
    for (const struct mr_embedded_source *source = mr_embedded_sources; ok && source->path;
         source++) {
        ok = g_str_has_prefix(source->path, "kernels/cholesky/") ||
             write_file(scratch, source->path, source->asset->data, error);
    }
    return ok;
}

/* Writes a copy of `asset` under each of the space-separated `names`. */
static bool write_aliases(const char *scratch, const char *asset, const char *names,
                          struct mr_error *error)
{
    g_auto(GStrv) list = g_strsplit(names, " ", 0);
    bool ok = true;
    for (char **name = list; ok && *name; name++) {
        ok = write_file(scratch, *name, mr_embedded_sources_find(asset)->asset->data, error);
    }
    return ok;
}

bool mr_user_compile_with(struct mr_compiled *compiled, const struct mr_compiler *compiler,
                          struct mr_user_source source, struct mr_error *error)
{
    *compiled = (struct mr_compiled){0};
    g_autoptr(mr_scratch) scratch = mr_scratch_create(error);
    if (!scratch) {
        return false;
    }
    struct mr_compiler ours = *compiler;
    g_autofree char *prelude = g_strdup_printf("-include=%s/" ASSETS "cuda_prelude.cuh", scratch);
    g_autofree char *text =
        g_strconcat(source.text, CALL("static __device__ __forceinline__"), NULL);
    const char *missing = compiler->kind == MR_COMPILER_NVCC
                              ? ""
                              : "assert.h cassert math.h cmath stdbool.h stdint.h cstdint stdio.h "
                                "cstdio cuda.h cuda_runtime.h device_launch_parameters.h";
    struct mr_compile_input input = {source.path, .unsaved = text};
    ours.options = mr_compile_options_copy(&compiler->options);
    mr_names_add(&ours.options.includes, scratch);
    mr_names_add(&ours.options.extra, prelude);
    bool ok = write_headers(scratch, error) &&
              write_aliases(scratch, ASSETS "nvrtc_standard.h", missing, error) &&
              mr_compile(compiled, &ours, &input, error);
    mr_compile_options_destroy(&ours.options);
    compiled->text = strdup(source.text);
    return ok;
}

bool mr_user_compile_cuda(struct mr_compiled *compiled, struct mr_user_source source, int arch,
                          char name[48], struct mr_error *error)
{
    static const char *const kinds[] = {"nvrtc", "nvcc"};
    char arch_name[16];
    snprintf(arch_name, sizeof arch_name, "sm_%d", arch);
    *compiled = (struct mr_compiled){0};
    bool ok = false;
    for (size_t i = 0; !ok && i < MR_COUNT(kinds); i++) {
        struct mr_compile_options options = {.compiler = kinds[i], .arch = arch_name};
        struct mr_compiler compiler;
        struct mr_compiled attempt = {0};
        struct mr_error failure;
        ok = mr_compiler_open(&compiler, &options, NULL, &failure) &&
             mr_user_compile_with(&attempt, &compiler, source, &failure);
        if (ok || attempt.rejected || !compiled->rejected) {
            mr_compiled_destroy(compiled);
            *compiled = attempt;
            *error = ok ? *error : failure;
            memcpy(name, compiler.name, sizeof compiler.name);
        } else { /* an error in the file says more than a missing compiler */
            mr_compiled_destroy(&attempt);
        }
    }
    return ok;
}

/* gcc ignores CUDA's "#pragma unroll 8", and its own spelling takes only a number as its factor. */
static char *with_gcc_pragmas(struct mr_user_source source, struct mr_error *error)
{
    g_auto(mr_sources) sources = {0};
    const struct mr_source *file = mr_sources_add(&sources, source.path, source.text);
    g_autoptr(GArray) edits = mr_edits_new();
    for (size_t i = 0; i < file->pragma_count; i++) {
        const struct mr_unroll_pragma *pragma = &file->pragmas[i];
        const char *rest =
            g_str_has_prefix(pragma->word, "unroll") ? pragma->word + strlen("unroll") : "";
        if (g_ascii_isdigit(rest[strspn(rest, " \t(")])) {
            mr_edits_add(edits, file, pragma->word, 0, "GCC ");
        }
    }
    return mr_edits_apply(edits, file, MR_EDITS_TO_COMPILE, error);
}

static bool write_cpu_source(const char *scratch, struct mr_user_source source,
                             struct mr_error *error)
{
    g_autofree char *loop = with_gcc_pragmas(source, error);
    g_autofree char *path = g_strescape(source.path, NULL);
    g_autofree char *text = g_strconcat("#include <" ASSETS "cpu_task.h>\n#line 1 \"", path, "\"\n",
                                        loop, CALL("static inline"), NULL);
    return loop && write_file(scratch, "source/loop.cpp", text, error);
}

static bool run_cpu_compiler(struct mr_compiled *compiled, const char *program, const char *scratch,
                             const char *path, enum mr_isa isa, struct mr_error *error)
{
    g_autofree char *folder = g_strndup(path, (size_t)(basename(path) - path));
    g_autofree char *input = g_build_filename(scratch, "source/loop.cpp", NULL);
    g_autofree char *output = g_build_filename(scratch, "loop.so", NULL);
    g_autofree char *prelude = g_build_filename(scratch, ASSETS "cpu_prelude.h", NULL);
    /* -ffp-contract=fast fuses multiplies and adds, as nvcc does by default. */
    const char *arguments[] = {program,
                               "-std=gnu++17",
                               "-O2",
                               "-ffp-contract=fast",
                               "-fno-math-errno",
                               "-fno-finite-loops",
                               "-fno-strict-aliasing",
                               "-Werror=return-type",
                               "-Wunknown-pragmas",
                               "-fvisibility=hidden",
                               "-fPIC",
                               "-shared",
                               "-pipe",
                               "-Wl,-z,defs",
                               "-include",
                               prelude,
                               "-iquote",
                               folder,
                               "-I",
                               scratch,
                               "-o",
                               output,
                               input,
                               isa == MR_ISA_PORTABLE ? NULL : "-mavx2",
                               "-mfma",
                               NULL};
    g_auto(mr_process) process = {0};
    bool ran = mr_process_run(&process, arguments, CPU_LIMIT_S, error) ||
               MR_FAIL(error, "%s; the CPU needs a C++ compiler: install g++, or name one in CXX",
                       error->message);
    compiled->log = ran ? strdup(process.err) : NULL;
    compiled->rejected = ran && process.status != 0 && !process.timed_out;
    bool ok = ran &&
              (!process.timed_out || MR_FAIL(error, "the compile took over %d s", CPU_LIMIT_S)) &&
              (!compiled->rejected || MR_FAIL(error, "%s could not compile it", program));
    compiled->cubin = ok ? mr_scratch_read(scratch, "loop.so", &compiled->cubin_size, error) : NULL;
    return compiled->cubin;
}

bool mr_user_compile_cpu(struct mr_compiled *compiled, struct mr_user_source source,
                         enum mr_isa isa, char name[48], struct mr_error *error)
{
    *compiled = (struct mr_compiled){0};
    const char *named = getenv("CXX");
    const char *program = named && *named ? named : "c++";
    snprintf(name, 48, "%s", basename(program));
    g_autoptr(mr_scratch) scratch = mr_scratch_create(error);
    return scratch && write_headers(scratch, error) &&
           write_aliases(scratch, ASSETS "cpu_complex.h", "thrust/complex.h cuda/std/complex",
                         error) &&
           write_aliases(scratch, ASSETS "cpu_prelude.h",
                         "cuda.h cuda_runtime.h cuda_runtime_api.h cuComplex.h "
                         "device_launch_parameters.h",
                         error) &&
           write_cpu_source(scratch, source, error) &&
           run_cpu_compiler(compiled, program, scratch, source.path, isa, error);
}
