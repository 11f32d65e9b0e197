/*
 * Finds the cubin of one of our own kernels in this program's executable, so that `inspect` reads
 * the code that really runs. Any thread may call it.
 */
#ifndef MR_APP_TOOLS_TOOLCHAIN_BUILT_IN_CUBIN_H
#define MR_APP_TOOLS_TOOLCHAIN_BUILT_IN_CUBIN_H

#include "app/tools/toolchain/compile.h"
#include "app/tools/toolchain/elf.h"

struct mr_built_in_facts {
    char arch[16]; /* of the code that was read */
    bool runs;     /* false if there is no card, or if the card runs JIT code instead */
    bool jit;
    int registers;
    uint32_t stack_bytes;
    size_t code_bytes;
    uint64_t hash; /* equal hashes are the same machine code */
};

/*
 * Reads the facts of the kernel `name` in any cubin; `runs` and `jit` become false. Unless `symbol`
 * is NULL, the string in it is replaced by the kernel's mangled name.
 */
bool mr_built_in_facts_read(struct mr_built_in_facts *facts, struct mr_bytes image,
                            const char *name, char **symbol, struct mr_error *error);

/* Whether the name looks like that of a built-in kernel, rather than of a file. */
bool mr_built_in_cubin_is_name(const char *name);

/*
 * Gives the kernel's cubin as if it had just been compiled, with `symbol` set. `card` is an
 * architecture such as 90, or 0 for no card. Destroy `compiled` either way.
 */
bool mr_built_in_cubin_load(struct mr_compiled *compiled, struct mr_built_in_facts *facts,
                            const char *name, int card, struct mr_error *error);

#endif
