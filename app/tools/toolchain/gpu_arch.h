/* A card's architecture as a number, such as 90 for sm_90; 0 where there is no card. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_GPU_ARCH_H
#define MR_APP_TOOLS_TOOLCHAIN_GPU_ARCH_H

#include "kernels/device/device.h"

#define MR_DEFAULT_ARCH 90

/* From a text that starts like "sm_90". */
int mr_gpu_arch_from_name(const char *name);

/* A card runs the cubins of its own generation that are no newer than itself. */
bool mr_gpu_arch_runs_on(int arch, int card);

/*
 * Of several cubins, the card runs the one with the least distance. The distance is at least
 * MR_ARCH_FAR for a cubin that the card cannot run.
 */
#define MR_ARCH_FAR 1000
int mr_gpu_arch_distance(int arch, int card);

/* `device` may be NULL or the CPU. */
int mr_gpu_arch(const struct mr_device *device);

/* Asks the driver in a child process, since forked children cannot use CUDA once we start it. */
int mr_gpu_arch_of_first_card(void);

#endif
