// One spelling for HIP's and CUDA's runtimes. HIP's own NVIDIA headers don't compile with CUDA 13.
#pragma once

#include <cstdio>

#if defined(__HIP__)

#include <hip/hip_runtime_api.h>
#define HIPPRIM_GPU(name) hip##name
#define HIPPRIM_RUNTIME hipprim_rocm_runtime

namespace {
using DeviceProperties = hipDeviceProp_t;

// HIP 5 answers "invalid device" when the driver is missing or may not be opened.
inline bool means_no_gpu(hipError_t status) {
    return status == hipErrorNoDevice || status == hipErrorInvalidDevice;
}

inline hipError_t allocate_host_memory(void** memory, size_t bytes) {
    return hipHostMalloc(memory, bytes, hipHostMallocDefault);
}
inline hipError_t free_host_memory(void* memory) { return hipHostFree(memory); }

inline void write_arch_name(char* name, size_t size, const DeviceProperties& properties) {
    snprintf(name, size, "%s", properties.gcnArchName);
}
}  // namespace

#else

#include <cuda_runtime_api.h>
#define HIPPRIM_GPU(name) cuda##name
#define HIPPRIM_RUNTIME hipprim_cuda_runtime

namespace {
using DeviceProperties = cudaDeviceProp;

// A driver that is missing altogether is reported as too old, with version 0.
inline bool means_no_gpu(cudaError_t status) {
    int driver = 0;
    return status == cudaErrorNoDevice || (status == cudaErrorInsufficientDriver &&
                                           cudaDriverGetVersion(&driver) == cudaSuccess && !driver);
}

inline cudaError_t allocate_host_memory(void** memory, size_t bytes) {
    return cudaHostAlloc(memory, bytes, cudaHostAllocDefault);
}
inline cudaError_t free_host_memory(void* memory) { return cudaFreeHost(memory); }

inline void write_arch_name(char* name, size_t size, const DeviceProperties& properties) {
    snprintf(name, size, "sm_%d%d", properties.major, properties.minor);
}
}  // namespace

#endif
