#include "stream.h"

thread_local hipStreamCaptureMode thread_capture_mode = hipStreamCaptureModeGlobal;

namespace {

// By handle. Handles are never reused; the null stream of a device has the key -1 - device.
std::map<i64, std::shared_ptr<Stream>>& streams() {
    static auto& all = *new std::map<i64, std::shared_ptr<Stream>>;
    return all;
}

Stream& add_stream(i64 key, unsigned flags) {
    auto s = streams()[key] = std::make_shared<Stream>();
    s->device = current_device, s->flags = flags, s->is_null = key < 0;
    return *s;
}

// The null stream and the blocking streams of a device wait for each other.
std::vector<Stream::Point> implicit_dependencies(const Stream& s) {
    std::vector<Stream::Point> points;
    for (auto& [key, other] : streams())
        if (other->device == s.device && other->is_null != s.is_null && !((s.flags | other->flags) & hipStreamNonBlocking)) points.push_back(other->now());
    return points;
}

}  // namespace

void Stream::Point::wait() const {
    while (!reached()) {
        Work work = std::move(stream->pending.front());
        work();
        stream->pending.pop_front();
        stream->done++;
    }
}

void Stream::submit(Work work) {
    if (capture) {
        require(!capture->spoiled, hipErrorStreamCaptureInvalidated);
        capture->steps.push_back(std::move(work));
    } else if (!settings().defer) {
        work();
    } else {
        pending.push_back([before = implicit_dependencies(*this), work = std::move(work)] {
            for (const Point& p : before) p.wait();
            work();
        });
    }
}

void Stream::finish() {
    if (capture) capture->spoiled = true, throw hipErrorStreamCaptureUnsupported;
    if (is_null) submit([] {});
    now().wait();
}

hipStream_t create_stream(unsigned flags) {
    static i64 last = 0x57000000;
    add_stream(last += 16, flags);
    return hipStream_t(last);
}

void destroy_stream(hipStream_t handle) {
    require(u64(handle) > 2, hipErrorInvalidHandle);
    stream_of(handle).now().wait();
    streams().erase(i64(handle));
}

Stream& stream_of(hipStream_t handle) {
    if (handle == hipStreamPerThread) {
        static thread_local std::map<int, hipStream_t> own;
        handle = own[current_device] = own[current_device] ? own[current_device] : create_stream(0);
    }
    i64 key = u64(handle) <= 1 ? -1 - current_device : i64(handle);
    auto it = streams().find(key);
    if (it != streams().end()) return *it->second;
    require(key < 0, hipErrorContextIsDestroyed);
    return add_stream(key, 0);
}

void finish_device(int device) {
    for (auto& [key, s] : streams())
        if (s->device == device) s->now().wait();
}

void begin_capture(hipStream_t handle, hipStreamCaptureMode mode) {
    Stream& s = stream_of(handle);
    require(!s.is_null, hipErrorStreamCaptureUnsupported);
    require(!s.capture, hipErrorIllegalState);
    s.capture = std::make_shared<Capture>();
    s.capture->origin = handle, s.capture->mode = mode;
}

std::shared_ptr<Capture> end_capture(hipStream_t handle) {
    auto capture = stream_of(handle).capture;
    require(capture != nullptr, hipErrorIllegalState);
    require(capture->origin == handle, hipErrorStreamCaptureUnmatched);
    capture->origin = nullptr;
    for (auto& [key, s] : streams())
        if (s->capture == capture) s->capture.reset();
    require(!capture->spoiled, hipErrorStreamCaptureInvalidated);
    return capture;
}

void refuse_during_capture() {
    for (auto& [key, s] : streams()) {
        Capture* c = s->capture.get();
        if (!c || c->mode == hipStreamCaptureModeRelaxed || thread_capture_mode == hipStreamCaptureModeRelaxed) continue;
        bool global = c->mode == hipStreamCaptureModeGlobal && thread_capture_mode == hipStreamCaptureModeGlobal;
        if (global || c->thread == std::this_thread::get_id()) c->spoiled = true, throw hipErrorStreamCaptureUnsupported;
    }
}

bool any_global_capture() {
    return std::any_of(streams().begin(), streams().end(), [](auto& entry) { return entry.second->capture && entry.second->capture->mode == hipStreamCaptureModeGlobal; });
}
