#include "app/tools/lab/cubin_trial.h"

#include <stdlib.h>

#include "app/tools/toolchain/loader.h"

#define BUDGET_MS 700.0

struct state {
    struct mr_cubin_trial *trial;
    struct mr_device *card;
    struct mr_loaded loaded[MR_MAX_CANDIDATES];
    struct mr_buffer in, out;
    int n;
    void *arguments[3];          /* the addresses of in, out and n */
    uint32_t *reference, *words; /* on the host */
};

static bool run(void *context, size_t index, bool *correct, double *elapsed_ms,
                const struct mr_monitor *monitor, struct mr_error *error)
{
    (void)monitor;
    struct state *state = context;
    struct mr_cubin_trial *trial = state->trial;
    const struct mr_cubin_candidate *candidate = &trial->candidates[index];
    state->n = candidate->n;
    if (!correct) {
        return mr_cuda_loader.run(state->card, &state->loaded[index], elapsed_ms, error);
    }
    uint32_t *words = index == 0 ? state->reference : state->words;
    if (!mr_device_fill(state->card, state->out.memory, 0, trial->out_bytes, error) ||
        !mr_cuda_loader.run(state->card, &state->loaded[index], elapsed_ms, error) ||
        !mr_device_copy(state->card, words, state->out.memory, trial->out_bytes, error)) {
        return false;
    }
    for (size_t i = 0; i < trial->out_bytes / sizeof *words; i++) {
        trial->differing[index] += words[i] != state->reference[i];
    }
    *correct = candidate->unchecked || trial->differing[index] == 0;
    return true;
}

static bool load(struct state *state, size_t candidate, const char *symbol,
                 struct mr_loaded *loaded, struct mr_error *error)
{
    const struct mr_cubin_trial *trial = state->trial;
    struct mr_loader_program program = {trial->candidates[candidate].compiled->cubin, symbol};
    struct mr_launch_shape shape = {.grid = {trial->blocks, 1, 1}, .block = {trial->threads, 1, 1}};
    return mr_cuda_loader.load(state->card, &program, &shape, state->arguments, loaded, error);
}

static bool fill_input(struct state *state, struct mr_error *error)
{
    const char *symbol = state->trial->prepare;
    struct mr_loaded loaded = {0};
    bool ok = mr_device_fill(state->card, state->in.memory, 0, state->trial->in_bytes, error) &&
              (!symbol || (load(state, 0, symbol, &loaded, error) &&
                           mr_cuda_loader.run(state->card, &loaded, NULL, error)));
    mr_cuda_loader.unload(state->card, &loaded);
    return ok;
}

bool mr_cubin_trial_run(struct mr_cubin_trial *trial, struct mr_device *card,
                        const struct mr_monitor *monitor, struct mr_error *error)
{
    if (!card) {
        return true;
    }
    struct state state = {
        .trial = trial,
        .card = card,
        .arguments = {(void *)&state.in.memory, (void *)&state.out.memory, &state.n},
        .reference = mr_allocate(trial->out_bytes, 1, error),
        .words = mr_allocate(trial->out_bytes, 1, error)};
    struct mr_trial timing = {
        trial->count, BUDGET_MS, &state, run, mr_trial_overtime_ms(card, BUDGET_MS), card};
    bool ok = state.reference && state.words &&
              mr_buffer_reserve(&state.in, card, trial->in_bytes, error) &&
              mr_buffer_reserve(&state.out, card, trial->out_bytes, error) &&
              fill_input(&state, error);
    for (size_t i = 0; ok && i < trial->count; i++) {
        ok = load(&state, i, trial->candidates[i].symbol, &state.loaded[i], error);
    }
    ok = ok && mr_trial_run(&timing, monitor, &trial->result, error);
    for (size_t i = 0; i < trial->count; i++) {
        mr_cuda_loader.unload(card, &state.loaded[i]);
    }
    mr_buffer_destroy(&state.out, card);
    mr_buffer_destroy(&state.in, card);
    free(state.words);
    free(state.reference);
    return ok;
}
