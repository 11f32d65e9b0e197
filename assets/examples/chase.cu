/*
 * A pointer chase: each load's address is the value of the one before.
 *
 *   mandelroll sweep chase.cu --grid 32 --block 32 \
 *       --arg 'u32[2097152]=cycle' --arg 'u32[1024]=0' --arg i32=4096
 */
__global__ void chase(const unsigned *next, unsigned *ends, int steps)
{
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned place = thread;
    for (int step = 0; step < steps; step++) {
        place = next[place];
    }
    ends[thread] = place;
}
