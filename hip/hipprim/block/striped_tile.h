// A tile whose items are dealt out to the threads in turn.
#pragma once

#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

template <unsigned Threads, unsigned Items>
struct StripedTile {
    static constexpr unsigned batch = 4;

    // The items that the tile really has. It is the same in all threads, and not 0.
    unsigned count;
    unsigned thread;

    HIPPRIM_FN explicit StripedTile(unsigned count)
        : count(count), thread(recomputed(thread_index())) {}

    // Each step of a loop takes one, or the compiler would keep every position in a register.
    HIPPRIM_FN StripedTile anew() const { return StripedTile(count); }

    HIPPRIM_FN unsigned position(unsigned i) const { return i * Threads + thread; }

    // How many of a thread's items `for_each` visits.
    HIPPRIM_FN unsigned visited() const {
        return lesser(round_up(count, batch * Threads) / Threads, Items);
    }

    // Visits this thread's items in batches, which overlap their loads. So some lie past `count`.
    template <class Visit>
    HIPPRIM_FN void for_each(Visit visit) const {
        const int room = recomputed(int(count - thread));
        // Clang 15 unrolls these only if each has a constant number of turns.
        HIPPRIM_UNROLL
        for (unsigned done = 0; done < Items; done += batch) {
            if (done * Threads >= count) continue;
            HIPPRIM_UNROLL
            for (unsigned offset = 0; offset < batch; ++offset) {
                const unsigned i = done + offset;
                if (i < Items) visit(i, int(i * Threads) < room);
            }
        }
    }

    // The last item stands in for those past it.
    template <class T>
    HIPPRIM_FN Array<T, Items> load(const T* from) const {
        Array<T, Items> own;
        const unsigned last = count - 1;
        const StripedTile fresh = anew();
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) own[i] = from[lesser(fresh.position(i), last)];
        return own;
    }

    template <class T>
    HIPPRIM_FN void put(const Array<T, Items>& own, const Array<u32, Items>& places, T* to) const {
        for_each([&](unsigned i, bool is_real) {
            if (is_real) to[places[i]] = own[i];
        });
    }

    template <class T, class ItemAt>
    HIPPRIM_FN void store(T* to, ItemAt item_at) const {
        T* const own = to + thread;
        for_each([&](unsigned i, bool is_real) {
            const T item = item_at(i);
            if (is_real) own[i * Threads] = item;
        });
    }
};

HIPPRIM_END
