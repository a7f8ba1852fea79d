// Streams, events and graphs. A graph is a recording, replayed in the order in which it was made.
#include <chrono>
#include <set>

#include "stream.h"

using Clock = std::chrono::steady_clock;

struct ihipEvent_t {
    unsigned flags;
    Stream::Point point;
    std::shared_ptr<Clock::time_point> time;
    std::weak_ptr<Capture> capture;
    int device = current_device;
};
struct ihipGraph {
    std::shared_ptr<Capture> recording;
};
struct hipGraphExec : ihipGraph {};

namespace {

template <class T> std::set<T*>& live() {
    static auto& handles = *new std::set<T*>;
    return handles;
}
template <class T> T* create(T value) { return *live<T>().insert(new T(value)).first; }
template <class T> T& use(T* handle) { return require(live<T>().count(handle), hipErrorInvalidHandle), *handle; }
template <class T> void destroy(T* handle) { delete &use(handle), live<T>().erase(handle); }

// Deferred work is reported as not ready once, and has run by the next query.
void query(const Stream::Point& point) {
    if (!point.reached()) point.wait(), throw hipErrorNotReady;
}
// HIP 5.7 refuses a wait during any global capture, whatever the thread's mode.
void refuse_wait() { require(!hip_is_before(6) || !any_global_capture(), hipErrorStreamCaptureUnsupported); }
hipStreamCaptureStatus capture_status(const Stream& s) {
    return !s.capture ? hipStreamCaptureStatusNone : s.capture->spoiled ? hipStreamCaptureStatusInvalidated : hipStreamCaptureStatusActive;
}

}  // namespace

API(hipStreamCreate, (hipStream_t* stream), out(stream) = create_stream(0))
API(hipStreamCreateWithFlags, (hipStream_t* stream, unsigned flags), require(flags <= hipStreamNonBlocking), out(stream) = create_stream(flags))
API(hipStreamCreateWithPriority, (hipStream_t* stream, unsigned flags, int), out(stream) = create_stream(flags))
API(hipDeviceGetStreamPriorityRange, (int* least, int* greatest), out(least) = 1, out(greatest) = -1)
API(hipStreamDestroy, (hipStream_t stream), destroy_stream(stream))
API(hipStreamSynchronize, (hipStream_t stream), if (!stream_of(stream).capture) refuse_wait(); stream_of(stream).finish())
API(hipStreamQuery, (hipStream_t stream), require(!stream_of(stream).capture, hipErrorStreamCaptureUnsupported), query(stream_of(stream).now()))
API(hipStreamGetFlags, (hipStream_t stream, unsigned* flags), out(flags) = stream_of(stream).flags)
API(hipStreamGetDevice, (hipStream_t stream, hipDevice_t* device), out(device) = stream_of(stream).device)
EXPORT int hipGetStreamDeviceId(hipStream_t stream) {
    int device = -1;
    (void)enter("hipGetStreamDeviceId", [&] { device = stream_of(stream).device; });
    return device;
}
API(hipLaunchHostFunc, (hipStream_t stream, hipHostFn_t function, void* data), stream_of(stream).submit([=] { function(data); }))
API(hipStreamAddCallback, (hipStream_t stream, hipStreamCallback_t function, void* data, unsigned), stream_of(stream).submit([=] { function(stream, hipSuccess, data); }))

API(hipEventCreate, (hipEvent_t* event), out(event) = create(ihipEvent_t{0}))
API(hipEventCreateWithFlags, (hipEvent_t* event, unsigned flags), out(event) = create(ihipEvent_t{flags}))
API(hipEventDestroy, (hipEvent_t event), destroy(event))
API(hipEventSynchronize, (hipEvent_t event), refuse_wait(), use(event).point.wait())
API(hipEventQuery, (hipEvent_t event), query(use(event).point))
API(hipEventRecord, (hipEvent_t event, hipStream_t stream), {
    Stream& s = stream_of(stream);
    require(use(event).device == s.device, hipErrorInvalidHandle);
    event->capture = s.capture;
    event->time = std::make_shared<Clock::time_point>();
    s.submit([time = event->time] { *time = Clock::now(); });
    event->point = s.now();
})
API(hipEventElapsedTime, (float* milliseconds, hipEvent_t start, hipEvent_t stop), {
    require(use(start).time && use(stop).time && !((start->flags | stop->flags) & hipEventDisableTiming), hipErrorInvalidHandle);
    require(start->point.reached() && stop->point.reached(), hipErrorNotReady);
    out(milliseconds) = std::chrono::duration<float, std::milli>(*stop->time - *start->time).count();
})
API(hipStreamWaitEvent, (hipStream_t stream, hipEvent_t event, unsigned), {
    auto capture = use(event).capture.lock();
    if (capture && capture->origin) stream_of(stream).capture = capture;
    else stream_of(stream).submit([point = event->point] { point.wait(); });
})

API(hipStreamBeginCapture, (hipStream_t stream, hipStreamCaptureMode mode), begin_capture(stream, mode))
API(hipThreadExchangeStreamCaptureMode, (hipStreamCaptureMode* mode), std::swap(out(mode), thread_capture_mode))
API(hipStreamEndCapture, (hipStream_t stream, hipGraph_t* graph), out(graph) = nullptr, *graph = create(ihipGraph{end_capture(stream)}))
API(hipStreamIsCapturing, (hipStream_t stream, hipStreamCaptureStatus* status), out(status) = capture_status(stream_of(stream)))
API(hipStreamGetCaptureInfo, (hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long* id), {
    out(status) = capture_status(stream_of(stream));
    if (id) *id = u64(stream_of(stream).capture.get());
})
API(hipGraphInstantiate, (hipGraphExec_t* exec, hipGraph_t graph, hipGraphNode_t*, char*, size_t), out(exec) = create(hipGraphExec{use(graph)}))
API(hipGraphInstantiateWithFlags, (hipGraphExec_t* exec, hipGraph_t graph, unsigned long long), out(exec) = create(hipGraphExec{use(graph)}))
API(hipGraphGetNodes, (hipGraph_t graph, hipGraphNode_t* nodes, size_t* count), require(!nodes, hipErrorNotSupported), out(count) = use(graph).recording->steps.size())
API(hipGraphDestroy, (hipGraph_t graph), destroy(graph))
API(hipGraphExecDestroy, (hipGraphExec_t exec), destroy(exec))
API(hipGraphLaunch, (hipGraphExec_t exec, hipStream_t stream), {
    stream_of(stream).submit([recording = use(exec).recording] {
        for (const Work& step : recording->steps) step();
    });
})
