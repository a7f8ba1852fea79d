// Streams. Work runs when it is submitted or, under --defer, only once something waits for it.
#pragma once
#include <deque>
#include <thread>

#include "api.h"

using Work = std::function<void()>;

struct Capture {
    std::vector<Work> steps;
    hipStream_t origin;
    hipStreamCaptureMode mode;
    std::thread::id thread = std::this_thread::get_id();
    bool spoiled = false;
};

struct Stream : std::enable_shared_from_this<Stream> {
    // The work submitted to a stream up to some moment.
    struct Point {
        std::shared_ptr<Stream> stream;
        u64 count = 0;
        bool reached() const { return !stream || stream->done >= count; }
        void wait() const;
    };

    int device;
    unsigned flags;
    bool is_null = false;
    std::shared_ptr<Capture> capture;
    std::deque<Work> pending;
    u64 done = 0;

    void submit(Work work);
    Point now() { return {shared_from_this(), done + pending.size()}; }
    void finish();
};

hipStream_t create_stream(unsigned flags);
void destroy_stream(hipStream_t handle);
Stream& stream_of(hipStream_t handle);
void finish_device(int device);

void begin_capture(hipStream_t handle, hipStreamCaptureMode mode);
std::shared_ptr<Capture> end_capture(hipStream_t handle);
// For calls which a thread may not make during its own capture or, by default, during any thread's global one.
void refuse_during_capture();
bool any_global_capture();
extern thread_local hipStreamCaptureMode thread_capture_mode;
