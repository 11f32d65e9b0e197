/*
 * The program's own CUDA kernels, read from the program itself. A name is `pragma5` or
 * `cholesky/guarded/f64-n8`. Any thread may call these. `device` says which architecture's code is
 * wanted; for NULL or the CPU it is sm_90's, or the nearest that the build has.
 */
#ifndef MR_APP_TOOLS_ANALYSIS_BUILT_IN_KERNEL_H
#define MR_APP_TOOLS_ANALYSIS_BUILT_IN_KERNEL_H

#include "app/tools/analysis/analysis.h"
#include "app/tools/toolchain/built_in_cubin.h"
#include "kernels/device/device.h"

/* Takes a few milliseconds and needs no nvdisasm. It fails in a build without CUDA. */
bool mr_built_in_kernel_facts(struct mr_built_in_facts *facts, const char *name,
                              const struct mr_device *device, struct mr_error *error);

/* True only if `device` is a card that runs the very same machine code for both. */
bool mr_built_in_kernels_same(const char *a, const char *b, const struct mr_device *device);

struct mr_code_line {
    char text[96];
    enum mr_unit unit;
    char source[96]; /* the line that it was compiled from; may be empty */
};

struct mr_hot_code {
    struct mr_code_line *lines; /* the hot loop, or the whole kernel if it has none */
    size_t count, bytes;
    size_t kernel_loops; /* all that are left in the kernel */
    bool varies;         /* a trip advances a pixel by no fixed number of iterations */
    bool is_loop;
    char file[64];        /* of the loop, without its folder; may be empty */
    uint32_t copies;      /* of the source loop's body in a trip; 0 if unknown, or no loop */
    uint32_t iterations;  /* in a trip: Mandelbrot updates, or else `copies` */
    double per_iteration; /* instructions; 0 if `iterations` is 0 */
    size_t mix[MR_UNIT_COUNT];
};

/*
 * Runs nvdisasm, which takes a second or more: keep it off the main thread. Without nvdisasm the
 * error says how to get it. Destroy the result either way.
 */
bool mr_built_in_kernel_hot_code(struct mr_hot_code *code, const char *name,
                                 const struct mr_device *device, struct mr_error *error);

/* Like mr_built_in_kernel_hot_code, but for any cubin. `code` must start zeroed. */
bool mr_hot_code_read(struct mr_hot_code *code, const struct mr_compiled *compiled,
                      const char *name, struct mr_error *error);
void mr_hot_code_destroy(struct mr_hot_code *code);

#endif
