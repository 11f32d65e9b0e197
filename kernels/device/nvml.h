/*
 * Asks NVIDIA's management library, which comes with the driver, about a card's clock. The library
 * is opened on first use and stays open. Any thread may call this.
 */
#ifndef MR_KERNELS_DEVICE_NVML_H
#define MR_KERNELS_DEVICE_NVML_H

#include "kernels/device/device_ops.h"

/* All zeros if NVML is missing or fails. A bus id is used since NVML has its own card numbers. */
struct mr_clock_reading mr_nvml_read_clock(const char *pci_bus_id);

#endif
