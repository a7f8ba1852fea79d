// Makes a device the thread's current one, and puts back what was there.
#pragma once

#include "abi.h"

#if defined(__HIP__)

#include <hip/hip_runtime_api.h>

namespace {

inline hipError_t make_current(int device, hipprim_device_before& before) {
    if (hipError_t status = hipGetDevice(&before.device)) return status;
    before.was_replaced = before.device != device;
    return before.was_replaced ? hipSetDevice(device) : hipSuccess;
}

inline hipError_t restore_current(const hipprim_device_before& before) {
    return hipSetDevice(before.device);
}

}  // namespace

#else

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <map>
#include <mutex>

// A thread with no context counts as being on GPU 0, and going back to that with cudaSetDevice
// would make a context there. So the driver's contexts are swapped instead.
namespace {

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

#endif
