/* The input is a source file, a line of "====", and nvdisasm's listing of it. */
#include <stdlib.h>
#include <string.h>

#include "app/tools/analysis/call_repair.h"
#include "app/tools/analysis/findings/findings.h"
#include "app/tools/analysis/flow_graph.h"
#include "app/tools/analysis/hot_loop.h"
#include "app/tools/analysis/loop_macros.h"
#include "app/tools/analysis/loop_match.h"
#include "app/tools/analysis/reachable_loops.h"
#include "app/tools/source/loop_pragma.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void analyse(struct mr_analysis *analysis, const struct mr_source *source)
{
    struct mr_error error;
    static const struct mr_cubin_kernel facts = {.symbol = "k", .name = "k", .signature = "k"};
    struct mr_sass *sass = &analysis->sass;
    for (size_t i = 0; i < sass->place_count; i++) {
        if (strcmp(sass->places[i].file, source->path) == 0) {
            sass->places[i].file = source->path;
        }
    }
    mr_call_repair(analysis);
    analysis->kernels = mr_allocate(sass->function_count + 1, sizeof *analysis->kernels, &error);
    for (size_t i = 0; analysis->kernels && i < sass->function_count; i++) {
        struct mr_kernel_analysis *kernel = &analysis->kernels[analysis->kernel_count++];
        kernel->kernel = &facts;
        kernel->code = &sass->functions[i];
        mr_flow_graph_find_loops(kernel);
        mr_reachable_loops_find(analysis, kernel);
        mr_loop_match(analysis, kernel);
        mr_hot_loop_find(kernel);
    }
    mr_findings_make(analysis);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct mr_error error;
    char *text = strndup((const char *)data, size);
    char *divide = text ? strstr(text, "\n====\n") : NULL;
    if (divide) {
        struct mr_analysis analysis = {0};
        *divide = '\0';
        const struct mr_source *source = mr_sources_add(&analysis.sources, "k.cu", text);
        mr_sass_parse(&analysis.sass, strdup(divide + 1));
        analyse(&analysis, source);
        g_auto(mr_loop_macros) macros = {.compiled = &(struct mr_compiled){0}};
        free(strstr(text, "include") ? NULL : mr_loop_macros_expand(&macros, "k.cu", text));
        if (source->loop_count > 0) {
            g_autoptr(GArray) edits = mr_edits_new();
            struct mr_loop_site site = {source, source->loops[0].line, source->loops};
            mr_loop_pragma_set(edits, &site, "unroll 2", &error);
            free(mr_edits_apply(edits, source, MR_EDITS_TO_COMPILE, &error));
        }
        mr_analysis_destroy(&analysis);
    }
    free(text);
    return 0;
}
