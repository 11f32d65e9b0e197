/*
 * A program for the tests of `tune`: `launches CASE` makes one kind of launch. Each kernel's result
 * depends on all that its case sets up, so a replay that loses any of it gives another result.
 */
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

#ifndef SCALE
#define SCALE 0.5f
#endif

constexpr int BLOCKS = 256, THREADS = 128, COUNT = BLOCKS * THREADS;

static __device__ int thread()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

extern "C" __global__ void plain(const float *in, float *out, int n)
{
    float s = out[thread()];
    for (int i = 0; i < n; i++)
        s = s * SCALE + in[(thread() + i) % COUNT];
    out[thread()] = s;
}

namespace
{
__device__ int calls;

template <class T, int STEP> __global__ void hidden(const T *in, T *out, int n)
{
    T s = 0;
    for (int i = 0; i < n; i += STEP)
        s = s * SCALE + in[(thread() + i) % COUNT];
    out[thread()] = s;
    atomicAdd(&calls, 1);
}
} // namespace

struct View {
    char tag;
    const float *in;
    float *out;
};

__global__ void by_struct(View view, int n)
{
    for (int i = 0; i < n; i++)
        view.out[thread()] += view.tag * view.in[i];
}

__global__ void by_table(const float *const *rows, float *out, int n)
{
    for (int i = 0; i < n; i++)
        out[thread()] += rows[i][threadIdx.x];
}

__constant__ float weights[16];
__device__ float offsets[THREADS];

__global__ void by_constant(const float *in, float *out, int n)
{
    for (int i = 0; i < n; i++)
        out[thread()] += weights[i] * in[threadIdx.x];
}

__global__ void by_shared(const float *in, float *out, int n)
{
    extern __shared__ float room[];
    for (int i = threadIdx.x; i < n; i += THREADS)
        room[i] = in[i];
    __syncthreads();
    out[thread()] = room[n - 1 - threadIdx.x];
}

__global__ void in_clusters(float *out, int n)
{
    unsigned rank = 0;
#if __CUDA_ARCH__ >= 900
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
#endif
    for (int i = 0; i < n; i++)
        out[thread()] = out[thread()] * SCALE + rank;
}

__global__ void by_texture(cudaTextureObject_t in, float *out, int n)
{
    for (int i = 0; i < n; i++)
        out[thread()] += tex1Dfetch<float>(in, i);
}

/* Each step waits for the one before it, so no factor helps. */
__global__ void chase(const int *next, int *out, int n)
{
    int at = thread();
    for (int i = 0; i < n; i++)
        at = __ldcg(next + at);
    out[thread()] = at;
}

/* Pragmas keep both loops rolled, which doubles the instructions that they run. */
__global__ void held_back(float *out, int n)
{
    float s = threadIdx.x;
#pragma unroll 1
    for (int i = 0; i < n; i++)
        s = fmaf(s, 0.999f, 1);
#pragma unroll 1
    for (int i = 0; i < n; i++)
        s = fmaf(s, 0.998f, 2);
    out[thread() % COUNT] = s;
}

/* Without __restrict__, each trip has to store its sum. */
__global__ void sum_up(const float *in, float *out, int n)
{
    for (int i = 0; i < n; i++)
        out[thread()] += in[n - 1 - i];
}

template <class T> static T *upload(const T *from, size_t count)
{
    T *memory = nullptr;
    cudaMalloc(&memory, count * sizeof *memory);
    cudaMemcpy(memory, from, count * sizeof *memory, cudaMemcpyHostToDevice);
    return memory;
}

static float numbers[COUNT];

static void launch_table(const float *last_row, float *out)
{
    const float *rows[100];
    for (int i = 0; i < 99; i++)
        rows[i] = upload(numbers + i, THREADS + 1) + 1;
    rows[99] = last_row;
    by_table<<<BLOCKS, THREADS>>>(upload(rows, 100), out, 100);
}

static void launch_clusters(float *out)
{
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {4, 1, 1};
    cudaLaunchConfig_t config = {BLOCKS, THREADS, 0, nullptr, &cluster, card.major >= 9};
    cudaLaunchKernelEx(&config, in_clusters, out, 50);
}

static void launch_texture(float *in, float *out)
{
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {in, cudaCreateChannelDesc<float>(), sizeof numbers};
    cudaTextureDesc description = {};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    by_texture<<<BLOCKS, THREADS>>>(texture, out, 50);
}

static void launch_graph(float *in, float *out)
{
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
    plain<<<BLOCKS, THREADS, 0, cudaStreamPerThread>>>(in, out, 50);
    cudaStreamEndCapture(cudaStreamPerThread, &graph);
    cudaGraphInstantiate(&instance, graph, 0);
    cudaGraphLaunch(instance, cudaStreamPerThread);
}

static void launch_chase()
{
    static int next[COUNT];
    for (int i = 0; i < COUNT; i++)
        next[i] = (i + 4128) % COUNT;
    chase<<<1, 32>>>(upload(next, COUNT), upload(next, COUNT), 1000);
}

int main(int, char **argv)
{
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    for (int i = 0; i < COUNT; i++)
        numbers[i] = float(i * 7919 % 1000 + 1) / 1000;
    float *in = upload(numbers, COUNT), *out = upload(numbers, COUNT), *pinned, *other;
    cudaMallocHost(&pinned, sizeof numbers); /* harmless, unless a kernel points to it */
    int n = 50;
    if (is("runtime")) {
        plain<<<1, THREADS>>>(in, out, n);
        for (int i = 0; i < 3; i++)
            plain<<<BLOCKS, THREADS>>>(in, out, 20 * n);
        by_struct<<<1, 1>>>({3, in, out}, 1);
    } else if (is("template")) {
        for (int i = 0; i < 2; i++)
            hidden<float, 3><<<BLOCKS, THREADS>>>(in, out, n);
    } else if (is("struct")) {
        by_struct<<<BLOCKS, THREADS>>>({3, in + 5, out}, n);
    } else if (is("table") || is("mapped")) {
        launch_table(is("mapped") ? pinned : in, out);
    } else if (is("constant")) {
        cudaMemcpyToSymbol(weights, numbers, sizeof weights);
        cudaMemcpyToSymbol(offsets, numbers, sizeof offsets);
        cudaGetSymbolAddress((void **)&other, offsets);
        by_constant<<<BLOCKS, THREADS>>>(other, out, 16);
    } else if (is("shared")) {
        cudaFuncSetAttribute(by_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
        by_shared<<<BLOCKS, THREADS, 60000>>>(in, out, 15000);
    } else if (is("pool")) {
        cudaMallocAsync(&other, sizeof numbers, cudaStreamPerThread);
        cudaMemcpyAsync(other, in, sizeof numbers, cudaMemcpyDeviceToDevice, cudaStreamPerThread);
        void *arguments[] = {&other, &out, &n};
        cudaLaunchCooperativeKernel((void *)plain, 8, THREADS, arguments, 0, cudaStreamPerThread);
    } else if (is("clusters")) {
        launch_clusters(out);
    } else if (is("texture")) {
        launch_texture(in, out);
    } else if (is("graph")) {
        launch_graph(in, out);
    } else if (is("managed")) {
        cudaMallocManaged(&other, sizeof numbers);
        memcpy(other, numbers, sizeof numbers);
        plain<<<BLOCKS, THREADS>>>(in, other, n);
    } else if (is("cards")) {
        plain<<<BLOCKS, THREADS>>>(in, out, n);
        cudaSetDevice(1);
        plain<<<BLOCKS, THREADS>>>(upload(numbers, COUNT), upload(numbers, COUNT), n);
    } else if (is("chase")) {
        launch_chase();
    } else if (is("gain")) {
        held_back<<<8 * BLOCKS, THREADS>>>(out, 4000);
    } else if (is("several") || is("aliased")) {
        held_back<<<8 * BLOCKS, THREADS>>>(out, 1);
        held_back<<<8 * BLOCKS, THREADS>>>(out, 4000);
        sum_up<<<BLOCKS, THREADS>>>(in, out, 4000);
        sum_up<<<1, 1>>>(is("aliased") ? out : in, out, 10);
        cudaMemcpy(pinned, out, sizeof *out, cudaMemcpyDeviceToHost);
        printf("%a\n", *pinned);
    } else if (is("idle")) {
        sum_up<<<BLOCKS, THREADS>>>(in, out, 0);
    }
    cudaError_t code = cudaDeviceSynchronize();
    code = code ? code : cudaGetLastError();
    fprintf(stderr, "%s\n", cudaGetErrorString(code));
    if (is("struct")) {
        cudaDeviceReset();
    }
    return code;
}
