// Moves a thread's runs of neighbouring items, each of which may start anywhere and be cut short.
#pragma once

#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

struct LooseRun {
    u64 first;
    unsigned count;
};

// Whether runs that follow on from `first` can move as words, as long as none is cut short.
template <unsigned Run, class T>
HIPPRIM_FN bool starts_word(const T* first) {
    return is_aligned(first, widest_word<Array<T, Run>>);
}

// `run_at(row)` gives each. If they `are_words`, each is aligned, and whole or empty.
template <unsigned Run, unsigned Rows, class T, class RunAt>
HIPPRIM_FN Array<Array<T, Run>, Rows> load_loose_runs(const T* array, bool are_words,
                                                      RunAt run_at) {
    Array<Array<T, Run>, Rows> runs{};
    if (Run == 1 || !are_words) {
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Rows; ++row) {
            const LooseRun run = run_at(row);
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Run; ++i) {
                if (i < run.count) runs[row][i] = load_words<T>(array, run.first + i);
            }
        }
    } else {
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Rows; ++row) {
            if (const LooseRun run = run_at(row); run.count)
                runs[row] = load_aligned<Array<T, Run>>(array + run.first);
        }
    }
    return runs;
}

template <unsigned Run, unsigned Rows, class T, class RunAt>
HIPPRIM_FN void store_loose_runs(T* array, bool are_words, RunAt run_at,
                                 const Array<Array<T, Run>, Rows>& runs) {
    HIPPRIM_UNROLL
    for (unsigned row = 0; row < Rows; ++row) {
        const LooseRun run = run_at(row);
        if (Run > 1 && are_words) {
            if (run.count) store_aligned(array + run.first, runs[row]);
            continue;
        }
        HIPPRIM_UNROLL
        for (unsigned i = 0; i < Run; ++i) {
            if (i < run.count) store_words(array, run.first + i, runs[row][i]);
        }
    }
}

// The most items, dividing `Items`, that make one word.
template <class T, unsigned Items>
constexpr unsigned items_in_word = power_of_two_factor<Items, 16 / widest_word<T>>;

HIPPRIM_END
