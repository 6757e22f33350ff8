// Prints the cycles that one dependent load takes, over as many bytes as its argument says.
// It shares no code with the memory-latency benchmark, which it is there to check.

typedef unsigned long long Link;

extern "C" __global__ void walk(Link* at, int warm_up, int steps, long long* cycles) {
    for (int step = 0; step < warm_up; ++step) at = (Link*)__ldca(at);
    const long long start = clock64();
#pragma unroll 32
    for (int step = 0; step < steps; ++step) at = (Link*)__ldca(at);
    cycles[0] = clock64() - start;
    cycles[1] = (long long)at;  // or the compiler would drop the walk
}

#ifndef __CUDACC_RTC__
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

void must(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
}

int main(int, char** arguments) {
    const size_t bytes = atoll(arguments[1]), apart = 128 / sizeof(Link), lines = bytes / 128;
    const int steps = 1 << 16;
    Link* card;
    long long *result, cycles;
    must(cudaMalloc(&card, bytes));
    must(cudaMalloc(&result, 2 * sizeof cycles));

    // Sattolo's shuffle leaves one ring through every line.
    std::vector<Link> ring(lines * apart);
    std::mt19937_64 random;
    for (size_t line = 0; line < lines; ++line) ring[line * apart] = (Link)(card + line * apart);
    for (size_t line = lines - 1; line > 0; --line)
        std::swap(ring[line * apart], ring[random() % line * apart]);
    must(cudaMemcpy(card, ring.data(), bytes, cudaMemcpyHostToDevice));

    // One lap fills the caches; half a million lines push out what the upload left in L2.
    walk<<<1, 1>>>(card, std::min<size_t>(lines, 1 << 19), steps, result);
    must(cudaGetLastError());
    must(cudaMemcpy(&cycles, result, sizeof cycles, cudaMemcpyDeviceToHost));
    printf("%f\n", (double)cycles / steps);
}
#endif
