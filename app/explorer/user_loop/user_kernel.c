#include "app/explorer/user_loop/user_kernel.h"

#include <glib.h>
#include <string.h>

#include "app/explorer/user_loop/user_code.h"

/* Used by the main thread. */
static char name[40];
static const struct mr_variant *row;

/* Passes a version from the main thread to the launching thread. */
static _Atomic(struct mr_user_version *) offered;

/* Used by the launching thread. */
static struct mr_user_code code;
static bool is_loaded;

/*
 * With no code loaded, `rolled` stands in. That happens only in a job that was posted before the
 * first version, or for another device, and the result of such a job is thrown away.
 */
static bool run(struct mr_device *device, const struct mr_slice *slice, double *elapsed_ms,
                struct mr_error *error)
{
    return is_loaded
               ? mr_user_code_run(&code, device, slice, elapsed_ms, error)
               : mr_variant_run(&mr_variants[MR_VARIANT_rolled], device, slice, elapsed_ms, error);
}

static struct mr_variant_code facts = {run, .slowness = 1, .most_steps = UINT32_MAX};

/* The file's name as valid UTF-8, without .cu unless a built-in kernel has that name. */
static void set_name(const char *path)
{
    char made[sizeof name] = "";
    const char *at = basename(path);
    const char *end = at + strlen(at) - MR_MIN(strlen(at), strlen(".cu"));
    for (size_t used = 0; at < end && used + 8 < sizeof made; used = strlen(made)) {
        bool is_fit = (int)g_utf8_get_char_validated(at, -1) >= ' ';
        size_t length = is_fit ? (size_t)(g_utf8_next_char(at) - at) : 1;
        memcpy(made + used, is_fit ? at : "?", length);
        at += length;
    }
    struct mr_error ignored;
    const struct mr_variant *found = NULL;
    if (!made[0] || (mr_variant_find(made, &found, &ignored) && !(found && found->code))) {
        memcpy(made + strlen(made), ".cu", sizeof ".cu");
    }
    memcpy(name, made, sizeof name);
}

const struct mr_variant *mr_user_kernel_offer(struct mr_user_version *version, const char *path,
                                              struct mr_error *error)
{
    static const struct mr_cuda_kernel not_built_in = {0};
    set_name(path);
    struct mr_variant added = {.name = name,
                               .key = '9',
                               .family = MR_FAMILY_DIRECT,
                               .control = MR_VARIANT_rolled,
                               .check = MR_CHECK_ROUNDING,
                               .idea = "your own loop",
                               .kernel = {.cuda = &not_built_in},
                               .code = &facts};
    if (!row && !mr_variant_add(&added, error)) {
        return NULL;
    }
    row = row ? row : &mr_variants[mr_variant_count() - 1];
    mr_variant_set_skips(row, version->findings.skips);
    mr_user_version_release(atomic_exchange(&offered, mr_user_version_hold(version)));
    return row;
}

void mr_user_kernel_withdraw(void)
{
    mr_user_version_release(atomic_exchange(&offered, NULL));
    if (row) {
        mr_variant_remove_last();
        row = NULL;
    }
}

bool mr_user_kernel_take_up(struct mr_renderer *renderer, struct mr_error *error)
{
    struct mr_user_version *version = atomic_exchange(&offered, NULL);
    bool ok = true;
    if (version && version->device.spec.kind == renderer->device->spec.kind) {
        mr_user_kernel_unload(renderer->device);
        ok = is_loaded = mr_user_code_load(&code, version, renderer->device, error);
        facts.slowness = version->findings.slowness;
        facts.most_steps = version->findings.most_steps;
        facts.registers = version->registers;
        facts.is_wrong = version->findings.fault.message[0];
        /* The previous version's times are no guide to how much work fits in a launch. */
        memset(renderer->known_ms, 0, sizeof renderer->known_ms);
    }
    mr_user_version_release(version);
    return ok;
}

void mr_user_kernel_unload(struct mr_device *device)
{
    mr_user_code_unload(&code, device);
    is_loaded = false;
}
