#include "app/tools/analysis/findings/findings.h"

#include <string.h>

#include "app/tools/analysis/findings/local_memory.h"
#include "app/tools/analysis/findings/loop_findings.h"
#include "app/tools/analysis/findings/stray_doubles.h"
#include "app/tools/toolchain/ptx.h"

static bool mentions(struct mr_bytes bytes, const char *words)
{
    return bytes.data && memmem(bytes.data, bytes.size, words, strlen(words));
}

/* The PTX of one compiled file, of which a linked cubin may hold several. */
struct unit {
    const char *section;
    struct mr_ptx_module *ptx;
    const char *debug_flag, *cure; /* NULL unless a flag has turned the optimiser off */
};

static struct unit read_unit(const struct mr_cubin *cubin, const char *section)
{
    struct mr_bytes image = {cubin->image, cubin->size};
    struct mr_bytes ptx = section ? mr_elf_section(image, section, "") : (struct mr_bytes){0};
    struct unit unit = {section, mr_ptx_module_new(ptx), NULL, NULL};
    if (mr_ptx_is_debug(ptx)) {
        unit.debug_flag = "-G";
        unit.cure = "use -lineinfo in its place";
    } else if (mentions(mr_elf_section(image, ".note.nv.tkinfo", ""), "-Ofc max")) {
        unit.debug_flag = "--Ofast-compile max";
        unit.cure = "leave that flag out";
    } else if (mr_ptx_is_unoptimised(ptx)) {
        unit.debug_flag = "a flag such as -Xcicc -O0";
        unit.cure = "leave that flag out";
    }
    return unit;
}

void mr_findings_make(struct mr_analysis *analysis)
{
    struct unit unit = read_unit(&analysis->cubin, NULL);
    for (size_t i = 0; i < analysis->kernel_count; i++) {
        struct mr_kernel_analysis *kernel = &analysis->kernels[i];
        if (g_strcmp0(unit.section, kernel->code->ptx_section) != 0) {
            mr_ptx_module_free(unit.ptx);
            unit = read_unit(&analysis->cubin, kernel->code->ptx_section);
        }
        struct mr_finder finder = mr_finder_new(analysis, kernel, unit.ptx);
        if (unit.debug_flag) {
            mr_finder_add(&finder, "debug-build", NULL, 0,
                          "It was compiled with %s, which turns unrolling off, whatever a pragma "
                          "asks, and leaves arrays on the stack: %s.",
                          unit.debug_flag, unit.cure);
        } else {
            mr_loop_findings_check(&finder);
            mr_local_memory_check(&finder);
            mr_stray_doubles_check(&finder);
        }
        kernel->findings = g_array_steal(finder.findings, &kernel->finding_count);
        mr_finder_destroy(&finder);
    }
    mr_ptx_module_free(unit.ptx);
}

bool mr_findings_include(const struct mr_kernel_analysis *kernel, const char *kind)
{
    for (size_t i = 0; i < kernel->finding_count; i++) {
        if (strcmp(kernel->findings[i].kind, kind) == 0) {
            return true;
        }
    }
    return false;
}
