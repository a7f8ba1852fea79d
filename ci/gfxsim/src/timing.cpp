#include "timing.h"

#include <array>
#include <cmath>

#include "api.h"
#include "replay.h"

namespace {

enum Pipe { Valu, Salu, Lds, Vmem, L2, Dram, Dispatcher, Atomic, PipeCount };
const char* const pipe_names[] = {"valu", "salu", "lds", "vmem", "l2", "dram", "dispatch", "atomic"};

// Cycles of the whole card.
struct Estimate {
    f64 cycles;
    std::array<f64, PipeCount> busy;
    std::array<f64, 3> waiting;  // for LDS, memory and barriers: `cycles` by the share of the waves' lives
};

struct Row {
    const Kernel* kernel;
    u32 threads, lds_bytes;
    Occupancy occupancy;
    u64 launches, workgroups;
    f64 us;
    Estimate saturated;
};
std::vector<Row>& rows() {
    static auto& all = *new std::vector<Row>;
    return all;
}

struct {
    u64 launches;
    f64 us, saturated_us;
} transfers;

// One unit cannot know what the others ask of memory. So it is replayed at the idle and at the loaded
// latency, and the answer is the point between them at which the card's traffic causes that latency.
template <class F> Estimate settle_latency(const Recorder& r, const Card::Memory& memory, Crowd crowd, f64 per_unit, F replay) {
    const Card& card = simulated_card();
    auto at = [&](u32 latency) { return crowd.latency = latency, crowd.queueing = latency - memory.latency, replay(crowd); };
    const Usage idle = at(memory.latency), loaded = at(memory.loaded_latency);
    auto transfer = [&](u64 bytes, u32 gb_per_s) { return bytes * 1e-3 * card.mhz / gb_per_s; };
    f64 dispatch = r.workgroups * std::max(1 / card.launch.workgroups_per_cycle, r.samples[0].size() / card.launch.waves_per_cycle);
    Estimate e{0, {idle.valu * per_unit, idle.salu * per_unit, idle.lds * per_unit, idle.vmem * per_unit, transfer(r.l2_bytes, card.l2.gb_per_s),
                   transfer(r.memory_bytes, memory.gb_per_s), dispatch, f64(r.hottest_line * card.shared.atomic)}};
    f64 load = 0;
    auto blend = [&](f64 Usage::*field) { return idle.*field + (loaded.*field - idle.*field) * load * load; };
    for (f64 step = 0.5; step > 1e-4; step /= 2) {
        load += step;
        e.cycles = std::max(blend(&Usage::unit) * per_unit, *std::max_element(e.busy.begin(), e.busy.end()));
        if (load * e.cycles > e.busy[Dram]) load -= step;
    }
    // What the card's shared parts add to the unit's own time is spent waiting for memory.
    f64 own = blend(&Usage::unit) * per_unit, scale = own / blend(&Usage::waves);
    e.waiting = {blend(&Usage::lds_waits) * scale, blend(&Usage::memory_waits) * scale + e.cycles - own, blend(&Usage::barrier_waits) * scale};
    return e;
}

// A look-back takes longer the faster workgroups follow each other, and then slows them down. This finds where the two agree.
template <class F> Estimate settle(const Recorder& r, const Card::Memory& memory, u64 in_flight, f64 workgroups, F replay) {
    const f64 per_unit = workgroups / simulated_target().compute_units;
    Crowd crowd{0, 0, 0, r.window, in_flight, r.workgroups > in_flight};
    Estimate e = settle_latency(r, memory, crowd, per_unit, replay);
    for (int round = 0; r.window && round < 3; round++) {
        const f64 found = e.cycles / r.workgroups;
        crowd.interval = round ? std::sqrt(crowd.interval * found) : found;
        e = settle_latency(r, memory, crowd, per_unit, replay);
    }
    return e;
}

void print(FILE* out) {
    const Card& card = simulated_card();
    u64 launches = transfers.launches;
    f64 us = transfers.us, saturated_us = transfers.saturated_us;
    if (launches)
        fprintf(out, "the runtime's copies and fills\n  launches=%lu\n  time_us=%.2f saturated_us=%.3f overhead_us=%.2f\n", launches, us, saturated_us,
                launches * card.launch.overhead_us);
    for (const Row& row : rows()) {
        const Kernel& k = *row.kernel;
        const Estimate& e = row.saturated;
        size_t busiest = std::max_element(e.busy.begin(), e.busy.end()) - e.busy.begin();
        fprintf(out, "kernel %.240s\n  launches=%lu workgroups=%lu threads=%u vgprs=%u lds_bytes=%u\n", demangle(k.name).c_str(), row.launches, row.workgroups, row.threads,
                k.vgprs, row.lds_bytes);
        fprintf(out, "  resident_workgroups=%u waves_per_simd=%g limited_by=%s\n", row.occupancy.workgroups,
                row.occupancy.workgroups * round_up(row.threads, k.lanes) / (4.0 * k.lanes), row.occupancy.limit);
        fprintf(out, "  time_us=%.2f saturated_us=%.3f overhead_us=%.2f bound=%s\n  busy", row.us, e.cycles / card.mhz, row.launches * card.launch.overhead_us,
                e.busy[busiest] > 0.8 * e.cycles ? pipe_names[busiest] : "latency");
        for (size_t p = 0; p < PipeCount; p++) fprintf(out, " %s=%.0f%%", pipe_names[p], 100 * e.busy[p] / e.cycles);
        fprintf(out, "\n  waiting lds=%.0f%% memory=%.0f%% barrier=%.0f%%\n", 100 * e.waiting[0] / e.cycles, 100 * e.waiting[1] / e.cycles, 100 * e.waiting[2] / e.cycles);
        launches += row.launches, us += row.us, saturated_us += e.cycles / card.mhz;
    }
    fprintf(out, "modelled on %s (%s): launches=%lu time_us=%.2f saturated_us=%.3f\n", card.arch, card.name, launches, us, saturated_us);
}

__attribute__((destructor)) void print_at_exit() {
    if (!rows().empty()) write_report(settings().time, print);
}

}  // namespace

// For a program which ranks its own kernels: the totals so far. Returns the card's name, or null without --time.
EXPORT const char* gfxsim_modelled_us(f64* time_us, f64* saturated_us) {
    if (settings().time.empty()) return nullptr;
    std::lock_guard lock(runtime_lock());
    *time_us = transfers.us, *saturated_us = transfers.saturated_us;
    for (const Row& row : rows()) *time_us += row.us, *saturated_us += row.saturated.cycles / simulated_card().mhz;
    return simulated_card().name;
}

// The runtime does these with kernels of its own.
void model_transfer(u64 bytes_moved) {
    if (settings().time.empty()) return;
    const Card& card = simulated_card();
    const Card::Memory& memory = bytes_moved <= u64(card.cache_mib) << 20 ? card.cache : card.dram;
    transfers.launches++;
    transfers.us += card.launch.overhead_us + f64(card.l2.store_latency) / card.mhz + bytes_moved * 1e-3 / memory.gb_per_s;
    transfers.saturated_us += bytes_moved * 1e-3 / card.dram.gb_per_s;
}

void model_launch(const Kernel& kernel, u32 threads, u32 lds_bytes, const Recorder& r) {
    auto row = std::find_if(rows().begin(), rows().end(), [&](Row& x) { return x.kernel == &kernel && x.threads == threads && x.lds_bytes == lds_bytes; });
    if (row == rows().end()) row = rows().insert(row, {&kernel, threads, lds_bytes, occupancy(kernel, r.samples[0].size(), lds_bytes)});
    const Card& card = simulated_card();
    const u32 units = simulated_target().compute_units, resident = row->occupancy.workgroups;

    // As launched: the busiest unit sets the time, and data which fits in the last cache is already there.
    u64 most = round_up(r.workgroups, units) / units;
    const Card::Memory& memory = r.footprint() <= u64(card.cache_mib) << 20 ? card.cache : card.dram;
    Estimate once = settle(r, memory, std::min<u64>(r.workgroups, resident * units), most * units, [&](const Crowd& c) { return replay_batch(r.samples, resident, c, most); });
    row->launches++, row->workgroups += r.workgroups, row->us += card.launch.overhead_us + once.cycles / card.mhz;

    Estimate full = settle(r, card.dram, resident * units, r.workgroups, [&](const Crowd& c) { return replay_steadily(r.samples, resident, c); });
    row->saturated.cycles += full.cycles;
    for (size_t k = 0; k < full.busy.size(); k++) row->saturated.busy[k] += full.busy[k];
    for (size_t k = 0; k < full.waiting.size(); k++) row->saturated.waiting[k] += full.waiting[k];
}
