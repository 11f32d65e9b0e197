#include "kernels/device/memory_digest.h"

/* SplitMix64, with the word's place as its step. */
__device__ static uint64_t mix(uint64_t word, size_t place)
{
    word += (place + 1) * 0x9E3779B97F4A7C15U;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9U;
    word = (word ^ word >> 27) * 0x94D049BB133111EBU;
    return word ^ word >> 31;
}

extern "C" __global__ void mr_memory_digest(const uint64_t *words, size_t bytes,
                                            unsigned long long *sum)
{
    size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    size_t count = bytes / sizeof *words;
    uint64_t own = 0;
    for (size_t i = thread; i < count; i += gridDim.x * blockDim.x) {
        own += mix(words[i], i);
    }
    if (thread < bytes % sizeof *words) {
        own += mix(reinterpret_cast<const uint8_t *>(words + count)[thread], count + thread);
    }
    atomicAdd(sum, own);
}

void mr_memory_digest_enqueue(const void *memory, size_t bytes, uint64_t *sum, void *stream)
{
    mr_memory_digest<<<512, 256, 0, static_cast<cudaStream_t>(stream)>>>(
        static_cast<const uint64_t *>(memory), bytes, reinterpret_cast<unsigned long long *>(sum));
}
