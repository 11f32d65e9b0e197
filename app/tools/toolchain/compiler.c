#include "app/tools/toolchain/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "app/tools/toolchain/nvrtc.h"
#include "app/tools/toolchain/toolkit.h"
#include "render/support/number.h"

#define DEFAULT_LIMIT_S 120
#define OLDEST_CUDA 12

/* An nvcc's rating is the sum of these. */
enum { RUNS = 1, SUITS_DRIVER = 2, IS_RECENT = 4, KNOWS_ARCH = 8, PERFECT = 15 };

bool mr_compile_options_check(const struct mr_compile_options *options, struct mr_error *error)
{
    const char *name = options->compiler;
    double limit_s = 0;
    if (name && !mr_text_among(name, strlen(name), "nvcc nvrtc")) {
        return MR_FAIL(error, "--compiler: '%.60s' is not nvcc or nvrtc", name);
    }
    if (options->arch &&
        !g_regex_match_simple("^sm_[0-9]{2,3}[af]?\\z", options->arch, G_REGEX_RAW, 0)) {
        return MR_FAIL(error, "--arch: '%.60s' is no architecture, such as sm_90", options->arch);
    }
    return !options->timeout || mr_number_read(options->timeout, 0.01, 86400, &limit_s, error) ||
           MR_FAIL(error, "--timeout: %s", error->message);
}

static bool knows_arch(const struct mr_compiler *nvcc, struct mr_error *error)
{
    g_auto(mr_process) process = {0};
    char wanted[24];
    snprintf(wanted, sizeof wanted, "sm_%d\n", mr_gpu_arch_from_name(nvcc->arch));
    return mr_process_run(&process, (const char *[]){nvcc->program, "--list-gpu-code", NULL}, 60,
                          error) &&
           strstr(process.out, wanted);
}

/* Rates this nvcc, and sets its name. Returns 0, with the error set, if it cannot be used. */
static int rate_nvcc(struct mr_compiler *nvcc, struct mr_error *error)
{
    g_autofree char *real = realpath(nvcc->program, NULL);
    if (real && strpbrk(real, "$`\"\\")) {
        return MR_FAIL(error, "%s would give its own path to a shell: move the toolkit", real);
    }
    g_auto(mr_process) process = {0};
    if (!mr_process_run(&process, (const char *[]){nvcc->program, "--version", NULL}, 60, error)) {
        return 0;
    }
    const char *version = strstr(process.out, ", V");
    if (!version) {
        return MR_FAIL(error, "%s does not say its version", nvcc->program);
    }
    version += strlen(", V");
    snprintf(nvcc->name, sizeof nvcc->name, "nvcc %.*s", (int)strspn(version, "0123456789."),
             version);
    int major = (int)strtol(version, NULL, 10);
    return RUNS + (mr_toolkit_suits_driver(major) ? SUITS_DRIVER : 0) +
           (major >= OLDEST_CUDA ? IS_RECENT : 0) + (knows_arch(nvcc, error) ? KNOWS_ARCH : 0);
}

/* Takes the nvcc with the best rating, and of equals the first. */
static bool open_nvcc(struct mr_compiler *compiler, struct mr_error *error)
{
    g_auto(GStrv) programs = mr_toolkit_programs("nvcc");
    if (!programs[0]) {
        return MR_FAIL(error, "nvcc was not found: install the CUDA Toolkit, or set CUDA_HOME");
    }
    struct mr_compiler candidate = *compiler;
    int best = 0;
    for (char **program = programs; best < PERFECT && *program; program++) {
        candidate.program = g_intern_string(*program);
        int rating = rate_nvcc(&candidate, error);
        if (rating > best) {
            best = rating;
            *compiler = candidate;
        }
    }
    return best > 0;
}

/* CUDAHOSTCXX is CMake's variable. People set it for their build, but nvcc does not read it. */
static const char *host_compiler(const struct mr_names *extras)
{
    const char *host = getenv("CUDAHOSTCXX");
    for (size_t i = 0; i < extras->count; i++) {
        if (g_str_has_prefix(extras->items[i], "-ccbin=")) {
            return NULL;
        }
    }
    return host && *host ? host : NULL;
}

enum mr_compiler_kind mr_compiler_kind_for(const struct mr_compile_options *options)
{
    bool is_nvcc =
        options->compiler ? strcmp(options->compiler, "nvrtc") != 0 : mr_toolkit_has("nvcc");
    return is_nvcc ? MR_COMPILER_NVCC : MR_COMPILER_NVRTC;
}

bool mr_compiler_open(struct mr_compiler *compiler, const struct mr_compile_options *options,
                      const struct mr_device *device, struct mr_error *error)
{
    *compiler = (struct mr_compiler){.options = *options};
    if (!mr_compile_options_check(options, error)) {
        return false;
    }
    compiler->limit_s = options->timeout ? strtod(options->timeout, NULL) : DEFAULT_LIMIT_S;
    if (options->arch) {
        snprintf(compiler->arch, sizeof compiler->arch, "%s", options->arch);
    } else {
        int card = mr_gpu_arch(device);
        card = card ? card : mr_gpu_arch_of_first_card();
        snprintf(compiler->arch, sizeof compiler->arch, "sm_%d", card ? card : MR_DEFAULT_ARCH);
    }
    compiler->kind = mr_compiler_kind_for(options);
    if (compiler->kind == MR_COMPILER_NVRTC) {
        return mr_nvrtc_find(compiler->arch, options->nvrtc, compiler->name, &compiler->program,
                             &compiler->headers, error) ||
               (!options->compiler && MR_FAIL(error, "there is no nvcc, and %s", error->message));
    }
    compiler->host = host_compiler(&options->extra);
    return open_nvcc(compiler, error);
}

static void list(GString *text, const char *prefix, const struct mr_names *names)
{
    for (size_t i = 0; i < names->count; i++) {
        g_string_append_printf(text, " %s%s", prefix, names->items[i]);
    }
}

char *mr_compiler_describe(const struct mr_compiler *compiler)
{
    GString *text = g_string_new(compiler->name);
    g_string_append_printf(text, " -arch=%s -lineinfo", compiler->arch);
    if (compiler->host) {
        g_string_append_printf(text, " -ccbin=%s", compiler->host);
    }
    list(text, "-D", &compiler->options.defines);
    list(text, "-I", &compiler->options.includes);
    list(text, "", &compiler->options.extra);
    return g_string_free(text, false);
}

static const char *advice_for_arch(int arch)
{
    switch (arch) {
    case 89:
    case 90:
        return "install CUDA 12 or later";
    case 100:
    case 120:
        return "install CUDA 12.8 or later";
    case 103:
    case 121:
        return "install CUDA 12.9 or later";
    default:
        return arch < 50   ? "it is too old for CUDA 12 and later"
               : arch < 75 ? "CUDA 13 dropped it, so install CUDA 12, which can stand beside it"
                           : "if that is a card's, install a newer CUDA Toolkit";
    }
}

bool mr_compiler_is_unfit(const struct mr_compiler *compiler, const char *log,
                          struct mr_error *error)
{
    if (strstr(log, "Unsupported gpu architecture") || strstr(log, "--gpu-architecture")) {
        mr_error_set(error,
                     "%s does not know the architecture %s: %s. A toolkit is found on PATH, in "
                     "CUDA_HOME or in /usr/local",
                     compiler->name, compiler->arch,
                     advice_for_arch(mr_gpu_arch_from_name(compiler->arch)));
    } else if (strstr(log, "mathcalls.h") &&
               strstr(log, "exception specification is incompatible")) {
        bool has_rsqrt = strstr(log, "rsqrt"); /* which came with glibc 2.42 */
        mr_error_set(error,
                     "the math headers of %s clash with those of glibc %s or later, and another "
                     "gcc does not help: install CUDA %s or later and put it first on PATH, or use "
                     "--compiler nvrtc, which reads no system headers",
                     compiler->name, has_rsqrt ? "2.42" : "2.41", has_rsqrt ? "13.2" : "13.0");
    } else if (strstr(log, "unsupported GNU version") || strstr(log, "unsupported clang version")) {
        mr_error_set(error,
                     "the host compiler is too new for %s: install an older g++, and name it in "
                     "CUDAHOSTCXX",
                     compiler->name);
    } else if (compiler->host && strstr(log, "host compiler properties") &&
               strstr(log, basename(compiler->host))) {
        mr_error_set(error, "%s cannot run '%.200s', the host compiler that CUDAHOSTCXX names",
                     compiler->name, compiler->host);
    } else {
        return false;
    }
    return true;
}
