// HIP's calls, through pointers into whichever of HIP 5, 6 and 7 the program has found. Nothing
// here refers to a symbol of HIP's, so a program starts without it.
#pragma once

// With HIP's overloads for C++, some of its calls would have no one type.
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>

#include <cstdio>

#include "abi.h"

#define HIPPRIM_GPU(name) hip##name
#define HIPPRIM_CALL(name) hip_calls.name

// clang-format off
#define HIPPRIM_EACH_CALL(DO) \
    DO(GetLastError) DO(GetErrorString) DO(RuntimeGetVersion) \
    DO(GetDeviceCount) DO(GetDevice) DO(SetDevice) DO(DeviceGetAttribute) DO(DeviceTotalMem) \
    DO(Malloc) DO(Free) DO(HostMalloc) DO(HostFree) DO(MemcpyAsync) DO(MemsetAsync) \
    DO(StreamCreateWithFlags) DO(StreamDestroy) DO(StreamSynchronize) DO(StreamWaitEvent) \
    DO(StreamIsCapturing) DO(ThreadExchangeStreamCaptureMode) \
    DO(EventCreateWithFlags) DO(EventDestroy) DO(EventRecord) DO(EventQuery) DO(EventSynchronize) \
    DO(EventElapsedTime) DO(ModuleLoadData) DO(ModuleGetFunction) DO(ModuleLaunchKernel)
// clang-format on

namespace {

// HIP 6 rearranged a device's properties, and gave the call for them a new name.
struct PropertiesCall {
    const char* name;
    size_t arch_offset;
};
constexpr PropertiesCall properties_calls[] = {{"hipGetDevicePropertiesR0600", 1160},
                                               {"hipGetDeviceProperties", 396}};
static_assert(offsetof(hipDeviceProp_t, gcnArchName) ==
              properties_calls[HIP_VERSION_MAJOR < 6].arch_offset);

struct {
#define HIPPRIM_POINTER(name) decltype(&hip##name) name;
    HIPPRIM_EACH_CALL(HIPPRIM_POINTER)
    hipError_t (*get_properties)(void* properties, int device);
    size_t arch_offset;
} hip_calls;

// Returns the name of a call that the library lacks, if there is one.
inline const char* find_calls(const void* library, void* (*find)(const void*, const char*)) {
    const auto finds = [&](auto& call, const char* name) {
        return call = reinterpret_cast<decltype(+call)>(find(library, name));
    };
#define HIPPRIM_FIND(name) \
    if (!finds(hip_calls.name, "hip" #name)) return "hip" #name;
    HIPPRIM_EACH_CALL(HIPPRIM_FIND)
    for (const PropertiesCall& call : properties_calls) {
        hip_calls.arch_offset = call.arch_offset;
        if (finds(hip_calls.get_properties, call.name)) return nullptr;
    }
    return properties_calls[1].name;
}

// HIP 5 answers "invalid device" when the driver is missing or may not be opened.
inline bool means_no_gpu(hipError_t status) {
    return status == hipErrorNoDevice || status == hipErrorInvalidDevice;
}

inline hipError_t describe_device(int device, hipprim_device_info& info) {
    // Both layouts are shorter than this, and start with the name.
    alignas(16) char properties[4096] = {};
    if (hipError_t status = hip_calls.get_properties(properties, device)) return status;
    snprintf(info.name, sizeof info.name, "%.255s", properties);
    snprintf(info.arch, sizeof info.arch, "%.255s", properties + hip_calls.arch_offset);
    // HIP 7 spells this one differently.
    const auto pci_domain = hipDeviceAttribute_t(hipDeviceAttributePciDeviceId + 1);
    const struct {
        hipDeviceAttribute_t attribute;
        uint32_t& value;
    } wanted[] = {{hipDeviceAttributeMultiprocessorCount, info.multiprocessors},
                  {hipDeviceAttributeIntegrated, info.is_integrated},
                  {pci_domain, info.pci_address[0]},
                  {hipDeviceAttributePciBusId, info.pci_address[1]},
                  {hipDeviceAttributePciDeviceId, info.pci_address[2]}};
    for (const auto& [attribute, value] : wanted) {
        int found = 0;
        const hipError_t status = hip_calls.DeviceGetAttribute(&found, attribute, device);
        // Early HIP 5 does not know them all, and 0 will do for any.
        if (status == hipErrorInvalidValue)
            (void)hip_calls.GetLastError();
        else if (status != hipSuccess)
            return status;
        value = found;
    }
    return hip_calls.DeviceTotalMem(&info.memory_bytes, device);
}

inline hipError_t make_current(int device, hipprim_device_before& before) {
    if (hipError_t status = hip_calls.GetDevice(&before.device)) return status;
    before.was_replaced = before.device != device;
    return before.was_replaced ? hip_calls.SetDevice(device) : hipSuccess;
}

inline hipError_t restore_current(const hipprim_device_before& before) {
    return hip_calls.SetDevice(before.device);
}

inline hipError_t allocate_host_memory(void** memory, size_t bytes) {
    return hip_calls.HostMalloc(memory, bytes, hipHostMallocDefault);
}
inline hipError_t free_host_memory(void* memory) { return hip_calls.HostFree(memory); }

}  // namespace
