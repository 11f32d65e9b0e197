#include "app/support/device_choice.h"

#include "app/support/console.h"

struct mr_device *mr_device_choice_open(const struct mr_device_choice *choice,
                                        struct mr_error *error)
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
