// The calls behind hipprim_runtime, for HIP or CUDA.
#include <thread>

#if defined(__HIP__)
#include "hipprim/platform/hip_calls.h"
#else
#include "hipprim/platform/cuda_calls.h"
#endif

namespace {

using Stream = HIPPRIM_GPU(Stream_t);
using Event = HIPPRIM_GPU(Event_t);
using Status = HIPPRIM_GPU(Error_t);

// Rust reports the failure, so it must not turn up again in the program's own GetLastError.
int report(Status status) {
    if (status != HIPPRIM_GPU(Success)) (void)HIPPRIM_CALL(GetLastError)();
    return status;
}

const char* describe(int code) { return HIPPRIM_CALL(GetErrorString)(Status(code)); }

int device_count(int* count) {
    const int code = report(HIPPRIM_CALL(GetDeviceCount)(count));
    if (!means_no_gpu(Status(code))) return code;
    *count = 0;
    return 0;
}

int device_info(int device, hipprim_device_info* info) {
    return report(describe_device(device, *info));
}

int enter_device(int device, hipprim_device_before* before) {
    return report(make_current(device, *before));
}

int leave_device(const hipprim_device_before* before) { return report(restore_current(*before)); }
int release(void* memory) { return report(HIPPRIM_CALL(Free)(memory)); }

int copy(void* to, const void* from, size_t bytes, void* stream) {
    const auto by_address = HIPPRIM_GPU(MemcpyDefault);
    return report(HIPPRIM_CALL(MemcpyAsync)(to, from, bytes, by_address, Stream(stream)));
}

int clear(void* memory, size_t bytes, void* stream) {
    return report(HIPPRIM_CALL(MemsetAsync)(memory, 0, bytes, Stream(stream)));
}

int stream_create(void** stream) {
    Stream made = nullptr;
    const Status status =
        HIPPRIM_CALL(StreamCreateWithFlags)(&made, HIPPRIM_GPU(StreamNonBlocking));
    *stream = made;
    return report(status);
}

int stream_destroy(void* stream) { return report(HIPPRIM_CALL(StreamDestroy)(Stream(stream))); }

// Unless the thread's mode is relaxed, a capture on any other stream makes a wait fail without
// waiting, which could leave a copy from borrowed memory in flight. A runtime that cannot change
// the mode still gets to wait.
template <class Wait>
int despite_captures(Wait wait) {
    auto mode = HIPPRIM_GPU(StreamCaptureModeRelaxed);
    const bool is_relaxed = !report(HIPPRIM_CALL(ThreadExchangeStreamCaptureMode)(&mode));
    const int waited = report(wait());
    const int restored =
        is_relaxed ? report(HIPPRIM_CALL(ThreadExchangeStreamCaptureMode)(&mode)) : 0;
    return waited ? waited : restored;
}

int release_pinned(void* memory) {
    return despite_captures([=] { return free_host_memory(memory); });
}

// A plain copy may need pinned memory, and a newly borrowed stream a record of its faults. Neither
// may spoil a capture. Restoring the thread's mode can fail after the allocation has succeeded.
template <class Allocate>
int allocate_despite_captures(void** memory, Allocate allocate, int (*give_back)(void*)) {
    *memory = nullptr;
    const int code = despite_captures(allocate);
    if (code && *memory) (void)give_back(*memory);
    return code;
}

int allocate(void** memory, size_t bytes) {
    const auto call = [=] { return HIPPRIM_CALL(Malloc)(memory, bytes); };
    return allocate_despite_captures(memory, call, release);
}

int allocate_pinned(void** memory, size_t bytes) {
    const auto call = [=] { return allocate_host_memory(memory, bytes); };
    return allocate_despite_captures(memory, call, release_pinned);
}

int stream_is_capturing(void* stream, int* capturing) {
    auto state = HIPPRIM_GPU(StreamCaptureStatusNone);
    // The null stream cannot capture, and early HIP 5 refuses to be asked.
    const int code = stream ? report(HIPPRIM_CALL(StreamIsCapturing)(Stream(stream), &state)) : 0;
    *capturing = state != HIPPRIM_GPU(StreamCaptureStatusNone);
    return code;
}

int stream_wait(void* stream, void* event) {
    return report(HIPPRIM_CALL(StreamWaitEvent)(Stream(stream), Event(event), 0));
}

int event_create(void** event, int timed) {
    Event made = nullptr;
    const unsigned flags = timed ? HIPPRIM_GPU(EventDefault) : HIPPRIM_GPU(EventDisableTiming);
    const Status status = HIPPRIM_CALL(EventCreateWithFlags)(&made, flags);
    *event = made;
    return report(status);
}

int event_destroy(void* event) { return report(HIPPRIM_CALL(EventDestroy)(Event(event))); }

int event_record(void* event, void* stream) {
    return report(HIPPRIM_CALL(EventRecord)(Event(event), Stream(stream)));
}

// HIP 5.7 ignores the thread's mode, and refuses every wait during a capture. It still answers
// this.
int poll(void* event) {
    Status status;
    while ((status = HIPPRIM_CALL(EventQuery)(Event(event))) == HIPPRIM_GPU(ErrorNotReady))
        std::this_thread::yield();
    return report(status);
}

int event_synchronize(void* event) {
    const int code = despite_captures([=] { return HIPPRIM_CALL(EventSynchronize)(Event(event)); });
    return code == HIPPRIM_GPU(ErrorStreamCaptureUnsupported) ? poll(event) : code;
}

int stream_synchronize(void* stream) {
    int code = despite_captures([=] { return HIPPRIM_CALL(StreamSynchronize)(Stream(stream)); });
    if (code != HIPPRIM_GPU(ErrorStreamCaptureUnsupported)) return code;
    void* end = nullptr;
    if ((code = event_create(&end, false))) return code;
    if (!(code = event_record(end, stream))) code = poll(end);
    (void)event_destroy(end);
    return code;
}

int event_elapsed(float* milliseconds, void* start, void* end) {
    return report(HIPPRIM_CALL(EventElapsedTime)(milliseconds, Event(start), Event(end)));
}

// clang-format off
constexpr hipprim_runtime common_calls{
    HIPPRIM_GPU(ErrorMemoryAllocation), describe,
    device_count, device_info, enter_device, leave_device,
    allocate, release, allocate_pinned, release_pinned, copy, clear,
    stream_create, stream_destroy, stream_synchronize, stream_is_capturing, stream_wait,
    event_create, event_destroy, event_record, event_synchronize, event_elapsed,
    nullptr, nullptr, nullptr, nullptr};
// clang-format on

}  // namespace

#if defined(__HIP__)

// Returns the name of a call that `find` does not find in the library, or else null.
extern "C" const char* hipprim_rocm_runtime(hipprim_runtime* runtime, const void* library,
                                            void* (*find)(const void*, const char*)) {
    *runtime = common_calls;
    runtime->version = [](int* version) { return report(hip_calls.RuntimeGetVersion(version)); };
    // A kernel's first launch may be part of a capture, which loading it must not spoil.
    runtime->load_code = [](void** module, const void* elf) {
        return despite_captures(
            [=] { return hip_calls.ModuleLoadData(reinterpret_cast<hipModule_t*>(module), elf); });
    };
    runtime->find_kernel = [](void** kernel, void* module, const char* name) {
        return report(hip_calls.ModuleGetFunction(reinterpret_cast<hipFunction_t*>(kernel),
                                                  hipModule_t(module), name));
    };
    runtime->launch_kernel = [](const hipprim_launch* launch, uint32_t columns, uint32_t rows,
                                void** arguments) {
        return report(hip_calls.ModuleLaunchKernel(hipFunction_t(launch->kernel), columns, rows, 1,
                                                   launch->threads, 1, 1, 0, Stream(launch->stream),
                                                   arguments, nullptr));
    };
    return find_calls(library, find);
}

#else

extern "C" void hipprim_cuda_runtime(hipprim_runtime* runtime) { *runtime = common_calls; }

#endif
