/* A 64-bit hash of device memory, which tells whether a large buffer changed without copying it. */
#ifndef MR_KERNELS_DEVICE_MEMORY_DIGEST_H
#define MR_KERNELS_DEVICE_MEMORY_DIGEST_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Queues a kernel that adds the hash to `sum`, on the device. `memory` is aligned to 8 bytes. */
void mr_memory_digest_enqueue(const void *memory, size_t bytes, uint64_t *sum, void *stream);

#ifdef __cplusplus
}
#endif

#endif
