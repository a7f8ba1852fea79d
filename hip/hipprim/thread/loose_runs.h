// Moves a thread's runs of neighbouring items, each of which may start anywhere and be cut short.
#pragma once

#include "hipprim/thread/words.h"

HIPPRIM_BEGIN

struct LooseRun {
    u64 first;
    unsigned count;
};

// Whether runs that follow on from `first` can be loaded as words, as long as none is cut short.
template <unsigned Run, class T>
HIPPRIM_FN bool starts_word(const T* first) {
    return loads_words_anywhere || is_aligned(first, widest_word<Array<T, Run>>);
}

// `run_at(row)` gives each. If they `are_words`, each starts a word, and is whole or empty.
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
            const LooseRun run = run_at(row);
            if (run.count == 0) continue;
            if constexpr (loads_words_anywhere)
                __builtin_memcpy(&runs[row], array + run.first, sizeof runs[row]);
            else
                runs[row] = load_aligned<Array<T, Run>>(array + run.first);
        }
    }
    return runs;
}

// Here words must be aligned on every platform.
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

// The most rows, dividing all of them evenly, that take at most `Bytes` together.
template <unsigned Rows, unsigned RowBytes, unsigned Bytes, unsigned Some = Rows,
          bool Fits = Some == 1 || (Rows % Some == 0 && Some * RowBytes <= Bytes)>
constexpr unsigned rows_within = rows_within<Rows, RowBytes, Bytes, Some - 1>;

template <unsigned Rows, unsigned RowBytes, unsigned Bytes, unsigned Some>
constexpr unsigned rows_within<Rows, RowBytes, Bytes, Some, true> = Some;

// The most items, dividing `Items`, that make one word.
template <class T, unsigned Items>
constexpr unsigned items_in_word = power_of_two_factor<Items, 16 / widest_word<T>>;

HIPPRIM_END
