#include "app/explorer/user_loop/user_kernel.h"

#include <jansson.h>
#include <string.h>

#include "app/explorer/user_loop/user_code.h"
#include "app/support/text.h"
#include "render/picture/draw_list.h"

/* The main thread's. */
static struct mr_user_name name;
static const struct mr_variant *row;

/* Between the two. */
static _Atomic(struct mr_user_version *) offered;

/* The launching thread's. */
static struct mr_user_code code;
static bool is_loaded;

/* A job that was posted before the row's first version, or for another device, is void anyway. */
static bool run(struct mr_device *device, const struct mr_slice *slice, double *elapsed_ms,
                struct mr_error *error)
{
    return is_loaded
               ? mr_user_code_run(&code, device, slice, elapsed_ms, error)
               : mr_variant_run(&mr_variants[MR_VARIANT_rolled], device, slice, elapsed_ms, error);
}

static struct mr_variant_code facts = {run, .slowness = 1, .most_steps = UINT32_MAX};

struct mr_user_name mr_user_kernel_name(const char *path)
{
    struct mr_user_name made = {""};
    const char *at = mr_text_file_name(path);
    const char *end = at + strlen(at) - MR_MIN(strlen(at), strlen(".cu"));
    for (size_t used = 0; at < end && used + 8 < sizeof made.text; used = strlen(made.text)) {
        const char *start = at;
        uint32_t character = mr_utf8_next(&at);
        json_t *valid = json_stringn(start, (size_t)(at - start));
        bool is_fit = valid && character >= ' ';
        json_decref(valid);
        memcpy(made.text + used, is_fit ? start : "?", is_fit ? (size_t)(at - start) : 1);
    }
    struct mr_error ignored;
    const struct mr_variant *found = NULL;
    if (!made.text[0] ||
        (mr_variant_find(made.text, &found, &ignored) && !(found && found->code))) {
        memcpy(made.text + strlen(made.text), ".cu", sizeof ".cu");
    }
    return made;
}

const struct mr_variant *mr_user_kernel_offer(struct mr_user_version *version, const char *path,
                                              struct mr_error *error)
{
    static const struct mr_cuda_kernel not_built_in = {0};
    name = mr_user_kernel_name(path);
    struct mr_variant added = {.name = name.text,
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
        /* What the version before took is no guide to what fits in a launch. */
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
