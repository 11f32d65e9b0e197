#include "app/tools/analysis/built_in_kernel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/tools/analysis/analyse.h"
#include "app/tools/analysis/hot_loop.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "kernels/mandelbrot/variants.h"

bool mr_built_in_kernel_facts(struct mr_built_in_facts *facts, const char *name,
                              const struct mr_device *device, struct mr_error *error)
{
    g_auto(mr_compiled) compiled = {0};
    return mr_built_in_cubin_load(&compiled, facts, name, mr_gpu_arch(device), error);
}

bool mr_built_in_kernels_same(const char *a, const char *b, const struct mr_device *device)
{
    struct mr_error ignored;
    struct mr_built_in_facts left;
    struct mr_built_in_facts right;
    return mr_gpu_arch(device) != 0 && mr_built_in_kernel_facts(&left, a, device, &ignored) &&
           mr_built_in_kernel_facts(&right, b, device, &ignored) && left.runs &&
           left.hash == right.hash;
}

static void copy_source(struct mr_code_line *line, const struct mr_analysis *analysis, size_t place)
{
    place = mr_analysis_users_place(analysis, place);
    if (place != MR_NONE) {
        const struct mr_line_info *info = &analysis->sass.places[place];
        int length = 0;
        const char *text =
            mr_source_line(mr_sources_find(&analysis->sources, info->file), info->line, &length);
        g_autofree char *valid = g_utf8_make_valid(text, length);
        g_strlcpy(line->source, valid, sizeof line->source);
    }
}

static void excerpt(struct mr_hot_code *code, const struct mr_analysis *analysis)
{
    const struct mr_kernel_analysis *kernel = analysis->kernels;
    const struct mr_machine_loop *loop = mr_hot_loop_find(kernel);
    code->count = loop ? loop->count : kernel->code->count;
    code->kernel_loops = kernel->loop_count;
    code->lines = g_new0(struct mr_code_line, code->count + 1);
    for (size_t i = 0; i < code->count; i++) {
        const struct mr_instruction *instruction =
            &kernel->code->instructions[loop ? loop->members[i] : i];
        snprintf(code->lines[i].text, sizeof code->lines[i].text, "%s", instruction->text);
        code->lines[i].unit = instruction->unit;
        copy_source(&code->lines[i], analysis, instruction->place);
        code->bytes += instruction->bytes;
        code->mix[instruction->unit]++;
    }
    if (loop) {
        uint32_t updates = mr_mandelbrot_updates(kernel->code, loop);
        code->is_loop = true;
        g_strlcpy(code->file, loop->file ? basename(loop->file) : "", sizeof code->file);
        code->copies = loop->copies;
        code->iterations = updates ? updates : loop->copies;
        code->per_iteration = code->iterations ? (double)loop->count / code->iterations : 0;
    }
}

bool mr_hot_code_read(struct mr_hot_code *code, const struct mr_compiled *compiled,
                      const char *name, struct mr_error *error)
{
    g_auto(mr_analysis) analysis = {0};
    bool ok = mr_analyse(&analysis, compiled, name, error);
    if (ok) {
        excerpt(code, &analysis);
    }
    return ok;
}

bool mr_built_in_kernel_hot_code(struct mr_hot_code *code, const char *name,
                                 const struct mr_device *device, struct mr_error *error)
{
    *code = (struct mr_hot_code){0};
    g_auto(mr_compiled) compiled = {0};
    struct mr_built_in_facts facts;
    bool ok = mr_built_in_cubin_load(&compiled, &facts, name, mr_gpu_arch(device), error) &&
              mr_hot_code_read(code, &compiled, name, error);
    for (size_t i = 0; i < mr_variant_count(); i++) {
        code->varies |=
            !mr_variant_is_direct(&mr_variants[i]) && strcmp(name, mr_variants[i].name) == 0;
    }
    if (code->varies) {
        code->iterations = 0;
        code->per_iteration = 0;
    }
    return ok;
}

void mr_hot_code_destroy(struct mr_hot_code *code)
{
    free(code->lines);
    *code = (struct mr_hot_code){0};
}
