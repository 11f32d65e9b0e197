#include "app/setup.h"

enum mr_exit mr_setup_location(const struct mr_options *options, const char *name,
                               struct mr_location *location)
{
    struct mr_error error;
    if (!mr_location_open(location, name ? name : "home", &error)) {
        return mr_complain(&error,
                           name && mr_location_names_file(name) ? MR_EXIT_FAILED : MR_EXIT_USAGE);
    }
    mr_options_apply(options, &location->view);
    return MR_EXIT_DONE;
}

bool mr_setup_palette(const struct mr_options *options, struct mr_palette *palette,
                      struct mr_error *error)
{
    return options->palette ? mr_palette_open(palette, options->palette, error)
                            : mr_palette_built_in(palette, 0, error);
}

struct mr_device *mr_setup_device(const struct mr_device_choice *choice, struct mr_error *error)
{
    error->message[0] = '\0';
    struct mr_device *device = mr_device_open(&choice->spec, error);
    if (device || choice->spec.kind == MR_DEVICE_CPU) {
        return device;
    }
    if (!choice->automatic) {
        mr_error_set(error, "cannot use CUDA: %s", error->message);
        return NULL;
    }
    mr_say("using the CPU: %s", error->message);
    struct mr_device_spec cpu = choice->spec;
    cpu.kind = MR_DEVICE_CPU;
    return mr_device_open(&cpu, error);
}

void mr_setup_warn_of_precision(const struct mr_variant *variant, const struct mr_view *view,
                                struct mr_size size)
{
    if (variant && mr_variant_is_direct(variant) && mr_view_exceeds_double(view, size)) {
        mr_say("warning: double precision runs out at this span and size, so the picture will "
               "show blocks; --kernel auto has no such limit");
    }
}
