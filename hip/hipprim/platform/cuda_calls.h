// CUDA's calls, with the spellings of hip_calls.h. HIP's own NVIDIA headers don't compile with
// CUDA 13.
#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstdio>
#include <map>
#include <mutex>

#include "abi.h"

#define HIPPRIM_GPU(name) cuda##name
#define HIPPRIM_CALL(name) cuda##name

namespace {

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

inline cudaError_t describe_device(int device, hipprim_device_info& info) {
    cudaDeviceProp properties;
    if (cudaError_t status = cudaGetDeviceProperties(&properties, device)) return status;
    snprintf(info.name, sizeof info.name, "%s", properties.name);
    snprintf(info.arch, sizeof info.arch, "sm_%d%d", properties.major, properties.minor);
    info.memory_bytes = properties.totalGlobalMem;
    info.multiprocessors = properties.multiProcessorCount;
    info.is_integrated = properties.integrated;
    info.pci_address[0] = properties.pciDomainID;
    info.pci_address[1] = properties.pciBusID;
    info.pci_address[2] = properties.pciDeviceID;
    return cudaSuccess;
}

// The runtime has loaded the driver by now. For these calls the two share their error codes.
template <class... Arguments>
auto driver_call(const char* name) {
    static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
    const auto call =
        reinterpret_cast<int (*)(Arguments...)>(driver ? dlsym(driver, name) : nullptr);
    return [call](Arguments... arguments) {
        return call ? cudaError_t(call(arguments...)) : cudaErrorInsufficientDriver;
    };
}

inline cudaError_t set_context(void* context) {
    static const auto set = driver_call<void*>("cuCtxSetCurrent");
    return set(context);
}

// The one that the runtime uses. Like the runtime, we never give it up.
inline cudaError_t primary_context(int ordinal, void*& context) {
    static const auto get_device = driver_call<int*, int>("cuDeviceGet");
    static const auto retain = driver_call<void**, int>("cuDevicePrimaryCtxRetain");
    static std::mutex lock;
    static auto& retained = *new std::map<int, void*>;
    const std::lock_guard<std::mutex> held(lock);
    if (!retained[ordinal]) {
        int device = 0;
        if (cudaError_t status = get_device(&device, ordinal)) return status;
        if (cudaError_t status = retain(&retained[ordinal], device)) return status;
    }
    context = retained[ordinal];
    return cudaSuccess;
}

// A thread with no context counts as being on GPU 0, and going back to that with cudaSetDevice
// would make a context there. So the driver's contexts are swapped instead.
inline cudaError_t make_current(int device, hipprim_device_before& before) {
    static const auto get_context = driver_call<void**>("cuCtxGetCurrent");
    if (cudaError_t status = get_context(&before.context)) return status;
    if (cudaError_t status = cudaGetDevice(&before.device)) return status;
    before.was_replaced = before.device != device;
    if (before.context && !before.was_replaced) return cudaSuccess;
    void* context = nullptr;
    if (cudaError_t status = primary_context(device, context)) return status;
    return set_context(context);
}

inline cudaError_t restore_current(const hipprim_device_before& before) {
    return set_context(before.context);
}

}  // namespace
