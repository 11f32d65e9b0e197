#include "kernels/device/nvml.h"

#include <pthread.h>

#include "kernels/shared_library.h"

/* Values from NVIDIA's nvml.h, which not every toolkit installs. The reasons for an idle card and
 * for a clock that the user set are left out, since those are not throttling. */
enum {
    CLOCK_SM = 1,
    SW_POWER_CAP = 0x4,
    HW_SLOWDOWN = 0x8,
    SW_THERMAL_SLOWDOWN = 0x20,
    HW_THERMAL_SLOWDOWN = 0x40,
    HW_POWER_BRAKE_SLOWDOWN = 0x80,
};

/* Each returns 0 on success. */
static struct {
    int (*init)(void);
    int (*find_card)(const char *pci_bus_id, void **card);
    int (*reasons)(void *card, unsigned long long *bits);
    int (*clock)(void *card, int domain, unsigned *mhz);
    bool is_ready;
} nvml;

static void load(void)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    /* Older drivers have only the second name for the reasons, which is now deprecated. */
    nvml.is_ready =
        library && mr_library_bind(library, "nvmlInit_v2", (void *)&nvml.init) &&
        mr_library_bind(library, "nvmlDeviceGetHandleByPciBusId_v2", (void *)&nvml.find_card) &&
        mr_library_bind(library, "nvmlDeviceGetClockInfo", (void *)&nvml.clock) &&
        (mr_library_bind(library, "nvmlDeviceGetCurrentClocksEventReasons",
                         (void *)&nvml.reasons) ||
         mr_library_bind(library, "nvmlDeviceGetCurrentClocksThrottleReasons",
                         (void *)&nvml.reasons)) &&
        nvml.init() == 0;
}

struct mr_clock_reading mr_nvml_read_clock(const char *pci_bus_id)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    void *card = NULL;
    unsigned long long bits = 0;
    unsigned mhz = 0;
    if (!nvml.is_ready || nvml.find_card(pci_bus_id, &card) != 0 ||
        nvml.reasons(card, &bits) != 0) {
        return (struct mr_clock_reading){0};
    }
    enum mr_throttle throttle =
        bits & (SW_THERMAL_SLOWDOWN | HW_THERMAL_SLOWDOWN) ? MR_THROTTLE_HEAT
        : bits & (SW_POWER_CAP | HW_POWER_BRAKE_SLOWDOWN)  ? MR_THROTTLE_POWER
        : bits & HW_SLOWDOWN                               ? MR_THROTTLE_HARDWARE
                                                           : MR_THROTTLE_NONE;
    return (struct mr_clock_reading){throttle, nvml.clock(card, CLOCK_SM, &mhz) == 0 ? mhz : 0};
}
