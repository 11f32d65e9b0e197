/* The kernels and data of a cubin, read from its ELF tables: no nvdisasm is needed. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_CUBIN_H
#define MR_APP_TOOLS_TOOLCHAIN_CUBIN_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

#include "app/tools/toolchain/elf.h"
#include "kernels/error.h"

/* The driver reserves this much of each block's shared memory, from sm_80 on. */
#define MR_RESERVED_SHARED_BYTES 1024

#define MR_LABEL_MARK "...#"

struct mr_cubin_kernel {
    char *symbol;    /* as the driver knows it */
    char *name;      /* such as "reduce<float, 256>" */
    char *signature; /* with its parameters' types; for extern "C", only the name */
    uint32_t symbol_index;
    int registers;
    uint32_t stack_bytes;
    size_t shared_bytes;   /* static, without what the driver reserves */
    uint32_t most_threads; /* by __launch_bounds__, or 0 */
    uint32_t barriers;
    size_t code_bytes;
    uint64_t hash; /* of the machine code: equal hashes are the same machine code */
    uint32_t *parameter_bytes;
    size_t parameter_count;
    uint32_t *spills; /* the addresses of the instructions that spill and refill */
    size_t spill_count;
};

/* A __constant__ or __device__ variable. */
struct mr_cubin_variable {
    const char *symbol; /* as the driver knows it, which can change from compile to compile */
    char *name;         /* such as "tables::weights" */
    size_t bytes;
};

/* It points into the image, which must outlive it. */
typedef struct mr_cubin {
    const char *image;
    size_t size;
    int arch;                        /* such as 90 */
    struct mr_cubin_kernel *kernels; /* sorted by name */
    size_t kernel_count;
    struct mr_cubin_variable *variables;
    size_t variable_count;
    /* The PTX that -lineinfo embeds, with zero bytes for line ends and no .loc lines; or empty. */
    struct mr_bytes ptx;
} mr_cubin;

int mr_cubin_arch(struct mr_bytes bytes);

/* "a" for code such as sm_90a's, "f" for a family's, or "". */
const char *mr_cubin_arch_suffix(const struct mr_cubin *cubin);

/* Destroy the cubin even after a failure. */
bool mr_cubin_read(struct mr_cubin *cubin, const char *image, size_t size, struct mr_error *error);
void mr_cubin_destroy(struct mr_cubin *cubin);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_cubin, mr_cubin_destroy)

/* The symbol's name as the source spells it, for the caller to free. */
char *mr_cubin_source_name(const char *symbol);

/* Sets `symbol`, `name` and `signature`, which the caller frees. */
void mr_cubin_name_kernel(struct mr_cubin_kernel *kernel, const char *symbol);

/* `name` is a symbol, a signature, a label or a name. Spaces, namespaces and <...> may be left out.
 */
bool mr_cubin_kernel_matches(const struct mr_cubin_kernel *kernel, const char *name);

/*
 * What to offer for --kernel: an interned text of at most 100 bytes that matches no other kernel.
 * It is the name, or else the signature, or else the name's start, MR_LABEL_MARK and a hash.
 */
const char *mr_cubin_kernel_label(const struct mr_cubin *cubin,
                                  const struct mr_cubin_kernel *kernel);

/* The one kernel that matches `name`; for NULL, the only kernel. The error lists candidates. */
const struct mr_cubin_kernel *mr_cubin_find(const struct mr_cubin *cubin, const char *name,
                                            struct mr_error *error);

/* By name or by symbol. The error lists the cubin's variables. */
const struct mr_cubin_variable *mr_cubin_find_variable(const struct mr_cubin *cubin,
                                                       const char *name, struct mr_error *error);

static inline bool mr_cubin_same_parameters(const struct mr_cubin_kernel *a,
                                            const struct mr_cubin_kernel *b)
{
    size_t bytes = a->parameter_count * sizeof *a->parameter_bytes;
    return a->parameter_count == b->parameter_count &&
           (bytes == 0 || memcmp(a->parameter_bytes, b->parameter_bytes, bytes) == 0);
}

static inline bool mr_cubin_same_code(const struct mr_cubin_kernel *a,
                                      const struct mr_cubin_kernel *b)
{
    return a->hash == b->hash && a->code_bytes == b->code_bytes;
}

#endif
