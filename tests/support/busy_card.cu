/* busy_card BUSY_MS PERIOD_MS: another program on the card, which works for part of each period. */
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

__device__ float sink;

static __global__ void work(int steps)
{
    float x = threadIdx.x * 1e-6F;
    for (int i = 0; i < steps; i++) {
        x = fmaf(x, x, 0.1F);
    }
    sink = x;
}

using milliseconds = std::chrono::duration<double, std::milli>;

static milliseconds run(int steps)
{
    auto start = std::chrono::steady_clock::now();
    work<<<4096, 256>>>(steps);
    if (cudaDeviceSynchronize() != cudaSuccess) {
        exit(1);
    }
    return std::chrono::steady_clock::now() - start;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        return 2;
    }
    constexpr int trial_steps = 100000;
    run(trial_steps);
    int steps = static_cast<int>(trial_steps * (milliseconds(atof(argv[1])) / run(trial_steps)));
    puts("busy");
    fflush(stdout);
    for (;;) {
        std::this_thread::sleep_for(milliseconds(atof(argv[2])) - run(steps));
    }
}
