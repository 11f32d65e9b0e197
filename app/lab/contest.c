#include "app/lab/contest.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "app/lab/process.h"

#define BUDGET_MS 700.0

/* The driver's own calls load a cubin under every runtime from 12.0 on. It is never linked. */
struct driver {
    int (*load)(void **module, const void *image);
    int (*unload)(void *module);
    int (*find)(void **function, void *module, const char *symbol);
    int (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                  void *stream, void **parameters, void **extra);
    int (*explain)(int code, const char **text);
};

struct arena {
    struct mr_contest *contest;
    struct mr_device *card;
    struct driver driver;
    void *modules[MR_MAX_ENTRANTS], *functions[MR_MAX_ENTRANTS];
    struct mr_buffer in, out;
    uint32_t *reference, *words; /* on the host */
};

struct call {
    const struct arena *arena;
    void *function;
    int n;
    int *code;
};

static bool succeeded(const struct arena *arena, int code, const char *doing,
                      struct mr_error *error)
{
    const char *text = NULL;
    if (code != 0) {
        arena->driver.explain(code, &text);
    }
    return code == 0 ||
           MR_FAIL(error, "CUDA failed while %s: %s", doing, text ? text : "unknown error");
}

static void enqueue(const void *argument, void *stream)
{
    const struct call *call = argument;
    const struct arena *arena = call->arena;
    void *in = arena->in.memory;
    void *out = arena->out.memory;
    int n = call->n;
    *call->code =
        arena->driver.launch(call->function, arena->contest->blocks, 1, 1, arena->contest->threads,
                             1, 1, 0, stream, (void *[]){&in, &out, &n}, NULL);
}

static bool launch(const struct arena *arena, void *function, int n, double *elapsed_ms,
                   struct mr_error *error)
{
    static const struct mr_cuda_kernel cuda = {.enqueue = enqueue};
    static const struct mr_kernel kernel = {.cuda = &cuda};
    int code = 0;
    struct call call = {arena, function, n, &code};
    return mr_device_run(arena->card, &(struct mr_launch){&kernel, &call, 0}, elapsed_ms, error) &&
           succeeded(arena, code, "launching a kernel", error);
}

static bool run(void *context, size_t index, bool *correct, double *elapsed_ms,
                const struct mr_watch *watch, struct mr_error *error)
{
    (void)watch;
    struct arena *arena = context;
    struct mr_contest *contest = arena->contest;
    const struct mr_entrant *entrant = &contest->entrants[index];
    if (!correct) {
        return launch(arena, arena->functions[index], entrant->n, elapsed_ms, error);
    }
    uint32_t *words = index == 0 ? arena->reference : arena->words;
    if (!mr_device_fill(arena->card, arena->out.memory, 0, contest->out_bytes, error) ||
        !launch(arena, arena->functions[index], entrant->n, elapsed_ms, error) ||
        !mr_device_copy(arena->card, words, arena->out.memory, contest->out_bytes, error)) {
        return false;
    }
    for (size_t i = 0; i < contest->out_bytes / sizeof *words; i++) {
        contest->differing[index] += words[i] != arena->reference[i];
    }
    *correct = entrant->unchecked || contest->differing[index] == 0;
    return true;
}

static bool load(struct arena *arena, struct mr_error *error)
{
    struct driver *driver = &arena->driver;
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    bool ok = (library && mr_library_bind(library, "cuModuleLoadData", &driver->load) &&
               mr_library_bind(library, "cuModuleUnload", &driver->unload) &&
               mr_library_bind(library, "cuModuleGetFunction", &driver->find) &&
               mr_library_bind(library, "cuLaunchKernel", &driver->launch) &&
               mr_library_bind(library, "cuGetErrorString", &driver->explain)) ||
              MR_FAIL(error, "cannot load the CUDA driver");
    for (size_t i = 0; ok && i < arena->contest->count; i++) {
        const struct mr_entrant *entrant = &arena->contest->entrants[i];
        ok =
            succeeded(arena, driver->load(&arena->modules[i], entrant->compiled->cubin),
                      "loading a cubin", error) &&
            succeeded(arena, driver->find(&arena->functions[i], arena->modules[i], entrant->symbol),
                      "finding a kernel", error);
    }
    void *prepare = NULL;
    const char *name = arena->contest->prepare;
    return ok && (!name || (succeeded(arena, driver->find(&prepare, arena->modules[0], name),
                                      "finding a kernel", error) &&
                            launch(arena, prepare, 0, NULL, error)));
}

bool mr_contest_run(struct mr_contest *contest, struct mr_device *card,
                    const struct mr_watch *watch, struct mr_error *error)
{
    struct arena arena = {.contest = contest,
                          .card = card,
                          .reference = mr_allocate(contest->out_bytes, 1, error),
                          .words = mr_allocate(contest->out_bytes, 1, error)};
    struct mr_trial trial = {contest->count, BUDGET_MS, &arena, run, 0};
    /* Filling also makes the card's context current, which the driver's calls need. */
    bool ok = arena.reference && arena.words &&
              mr_buffer_reserve(&arena.in, card, contest->in_bytes, error) &&
              mr_buffer_reserve(&arena.out, card, contest->out_bytes, error) &&
              mr_device_fill(card, arena.in.memory, 0, contest->in_bytes, error) &&
              load(&arena, error) && mr_trial_run(&trial, watch, &contest->result, error);
    for (size_t i = 0; i < contest->count && arena.modules[i]; i++) {
        arena.driver.unload(arena.modules[i]);
    }
    mr_buffer_destroy(&arena.out, card);
    mr_buffer_destroy(&arena.in, card);
    free(arena.words);
    free(arena.reference);
    return ok;
}
