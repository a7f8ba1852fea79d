// The runtime calls behind hipprim_runtime, compiled against the installed HIP or CUDA headers.
#include <cstdio>

#include "abi.h"
#include "hipprim/platform/runtime_names.h"

namespace {

using Stream = HIPPRIM_GPU(Stream_t);
using Event = HIPPRIM_GPU(Event_t);
using Status = HIPPRIM_GPU(Error_t);

// Rust reports the failure, so it must not turn up again in the program's own GetLastError.
int report(Status status) {
    if (status != HIPPRIM_GPU(Success)) (void)HIPPRIM_GPU(GetLastError)();
    return status;
}

const char* describe(int code) { return HIPPRIM_GPU(GetErrorString)(Status(code)); }

int device_count(int* count) {
    const int code = report(HIPPRIM_GPU(GetDeviceCount)(count));
    if (!means_no_gpu(Status(code))) return code;
    *count = 0;
    return 0;
}

int device_info(int device, hipprim_device_info* info) {
    DeviceProperties properties;
    if (int code = report(HIPPRIM_GPU(GetDeviceProperties)(&properties, device))) return code;
    snprintf(info->name, sizeof info->name, "%s", properties.name);
    write_arch_name(info->arch, sizeof info->arch, properties);
    info->memory_bytes = properties.totalGlobalMem;
    info->compute_units = properties.multiProcessorCount;
    return 0;
}

int get_device(int* device) { return report(HIPPRIM_GPU(GetDevice)(device)); }
int set_device(int device) { return report(HIPPRIM_GPU(SetDevice)(device)); }
int allocate(void** memory, size_t bytes) { return report(HIPPRIM_GPU(Malloc)(memory, bytes)); }
int release(void* memory) { return report(HIPPRIM_GPU(Free)(memory)); }

int copy(void* to, const void* from, size_t bytes, void* stream) {
    const auto by_address = HIPPRIM_GPU(MemcpyDefault);
    return report(HIPPRIM_GPU(MemcpyAsync)(to, from, bytes, by_address, Stream(stream)));
}

int clear(void* memory, size_t bytes, void* stream) {
    return report(HIPPRIM_GPU(MemsetAsync)(memory, 0, bytes, Stream(stream)));
}

int stream_create(void** stream) {
    Stream made = nullptr;
    const Status status = HIPPRIM_GPU(StreamCreateWithFlags)(&made, HIPPRIM_GPU(StreamNonBlocking));
    *stream = made;
    return report(status);
}

int stream_destroy(void* stream) { return report(HIPPRIM_GPU(StreamDestroy)(Stream(stream))); }

// Unless the thread's mode is relaxed, a capture on any other stream makes this fail without
// waiting, which could leave a copy from borrowed memory in flight.
int stream_synchronize(void* stream) {
    auto mode = HIPPRIM_GPU(StreamCaptureModeRelaxed);
    if (int code = report(HIPPRIM_GPU(ThreadExchangeStreamCaptureMode)(&mode))) return code;
    const int waited = report(HIPPRIM_GPU(StreamSynchronize)(Stream(stream)));
    const int restored = report(HIPPRIM_GPU(ThreadExchangeStreamCaptureMode)(&mode));
    return waited ? waited : restored;
}

int stream_is_capturing(void* stream, int* capturing) {
    auto state = HIPPRIM_GPU(StreamCaptureStatusNone);
    // The null stream cannot capture, and early HIP 5 refuses to be asked.
    const int code = stream ? report(HIPPRIM_GPU(StreamIsCapturing)(Stream(stream), &state)) : 0;
    *capturing = state != HIPPRIM_GPU(StreamCaptureStatusNone);
    return code;
}

int stream_wait(void* stream, void* event) {
    return report(HIPPRIM_GPU(StreamWaitEvent)(Stream(stream), Event(event), 0));
}

int event_create(void** event, int timed) {
    Event made = nullptr;
    const unsigned flags = timed ? HIPPRIM_GPU(EventDefault) : HIPPRIM_GPU(EventDisableTiming);
    const Status status = HIPPRIM_GPU(EventCreateWithFlags)(&made, flags);
    *event = made;
    return report(status);
}

int event_destroy(void* event) { return report(HIPPRIM_GPU(EventDestroy)(Event(event))); }

int event_record(void* event, void* stream) {
    return report(HIPPRIM_GPU(EventRecord)(Event(event), Stream(stream)));
}

int event_synchronize(void* event) { return report(HIPPRIM_GPU(EventSynchronize)(Event(event))); }

int event_elapsed(float* milliseconds, void* start, void* end) {
    return report(HIPPRIM_GPU(EventElapsedTime)(milliseconds, Event(start), Event(end)));
}

}  // namespace

extern "C" void HIPPRIM_RUNTIME(hipprim_runtime* runtime) {
    *runtime = {HIPPRIM_GPU(ErrorMemoryAllocation),
                describe,
                device_count,
                device_info,
                get_device,
                set_device,
                allocate,
                release,
                copy,
                clear,
                stream_create,
                stream_destroy,
                stream_synchronize,
                stream_is_capturing,
                stream_wait,
                event_create,
                event_destroy,
                event_record,
                event_synchronize,
                event_elapsed};
}
