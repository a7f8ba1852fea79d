// A map over columns, which a kernel computes as it loads. A kernel's `Input` is either such a
// `Mapped` or the type of an array's items. `Reading` gives it the same handle on both.
#pragma once

#include <utility>

#include "hipprim/thread/faults.h"
#include "hipprim/thread/loose_runs.h"
#include "hipprim/thread/user_functors.h"

HIPPRIM_BEGIN

// A whole array that a map may look things up in.
template <class T>
struct Table {
    const T* items;
    u64 len;
    hipprim_faults faults;

    HIPPRIM_FN u64 size() const { return len; }

    // An index that is out of range is reported, and gives zeros.
    HIPPRIM_FN T operator[](u64 index) const {
        if (index < len) return items[index];
        report(faults, {HIPPRIM_INDEXES_OUT_OF_RANGE, 0, index, len});
        return Raw<T>{}.item();
    }
};

// Up to 16 bits of a bitmap, from its bit `first` on. No byte past the last of them is read.
HIPPRIM_FN u32 load_bits(const void* bitmap, u64 first, unsigned count) {
    const u8* const bytes = static_cast<const u8*>(bitmap) + first / 8;
    const unsigned skipped = first % 8;
    u32 bits = 0;
    HIPPRIM_UNROLL
    for (unsigned i = 0; i < 3; ++i) {
        if (count && 8 * i < skipped + count) bits |= u32(bytes[i]) << 8 * i;
    }
    return bits >> skipped & ((1u << count) - 1);
}

// How a map's parameter gets its values: here from an array, from positions or from bits.
template <class T>
struct Parameter {
    static constexpr unsigned bytes = sizeof(T);

    template <unsigned Run, unsigned Rows, class RunAt>
    HIPPRIM_FN static Array<Array<T, Run>, Rows> load(const hipprim_argument& given,
                                                      const hipprim_faults&, u64 first,
                                                      bool are_whole, RunAt run_at) {
        constexpr bool may_be_index = bytes == 4 || bytes == 8;
        if (!(may_be_index && !given.items) && !(bytes == 1 && given.number)) {
            const T* const items = static_cast<const T*>(given.items) + first;
            const bool are_words = are_whole && !ballot(!starts_word<Run>(items + run_at(0).first));
            return load_loose_runs<Run, Rows>(items, are_words, run_at);
        }
        Array<Array<T, Run>, Rows> runs{};
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Rows; ++row) {
            const u64 start = first + run_at(row).first;
            [[maybe_unused]] u32 bits = 0;
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Run; ++i) {
                if constexpr (may_be_index) {
                    runs[row][i] = bit_cast<T>(Word<bytes>(start + i));
                } else if constexpr (bytes == 1) {
                    if (i % 16 == 0)
                        bits = load_bits(given.items, given.number - 1 + start + i,
                                         clamped_rest(run_at(row).count, i, 16u));
                    runs[row][i] = bit_cast<T>(u8(bits >> i % 16 & 1));
                }
            }
        }
        return runs;
    }
};

template <class T>
struct Parameter<Table<T>> {
    static constexpr unsigned bytes = 0;

    // Every item of every run gets the same.
    struct Loaded {
        Table<T> table;

        HIPPRIM_FN const Loaded& operator[](unsigned) const { return *this; }
        HIPPRIM_FN const Table<T>& item() const { return table; }
    };

    template <unsigned, unsigned, class RunAt>
    HIPPRIM_FN static Loaded load(const hipprim_argument& given, const hipprim_faults& faults, u64,
                                  bool, RunAt) {
        return {{static_cast<const T*>(given.items), given.number, faults}};
    }
};

// `As` is the type that the kernel takes the map's results for.
template <class As, class Map, class... Parameters>
struct Mapped {
    using Item = As;
    static constexpr unsigned item_bytes = (Parameter<Parameters>::bytes + ...);

    Map map;
    hipprim_argument arguments[sizeof...(Parameters)];
    hipprim_faults faults;

    static Mapped read(const hipprim_launch& launch) {
        hipprim_launch of_map = launch;
        of_map.functor = launch.input->map, of_map.faults = launch.input->faults;
        Mapped mapped{Map::read(of_map), {}, of_map.faults};
        __builtin_memcpy(mapped.arguments, launch.input->arguments, sizeof mapped.arguments);
        return mapped;
    }

    // The columns of a few rows at a time are in flight together.
    template <unsigned Run, unsigned Rows, class RunAt>
    HIPPRIM_FN Array<Array<As, Run>, Rows> load(u64 first, bool are_whole, RunAt run_at) const {
        constexpr bool is_by_item = Run * item_bytes > 384;
        constexpr unsigned run = is_by_item ? 1 : Run, parts = Run / run, all = Rows * parts,
                           batch = rows_within<all, run * item_bytes, 192>;
        Array<Array<As, run>, all> results{};
        HIPPRIM_UNROLL
        for (unsigned done = 0; done < all; done += batch) {
            const auto part_at = [&](unsigned part) {
                const LooseRun whole = run_at((done + part) / parts);
                const unsigned skipped = (done + part) % parts;
                return LooseRun{whole.first + skipped, clamped_rest(whole.count, skipped, run)};
            };
            compute<run, batch>(&results[done], first, are_whole, part_at,
                                std::index_sequence_for<Parameters...>());
        }
        return bit_cast<Array<Array<As, Run>, Rows>>(results);
    }

private:
    template <unsigned Run, unsigned Rows, class RunAt, size_t... Place>
    HIPPRIM_FN void compute(Array<As, Run>* results, u64 first, bool are_whole, RunAt run_at,
                            std::index_sequence<Place...>) const {
        apply<Run, Rows>(results, run_at,
                         Parameter<Parameters>::template load<Run, Rows>(
                             arguments[Place], faults, first, are_whole, run_at)...);
    }

    template <unsigned Run, unsigned Rows, class RunAt, class... Columns>
    HIPPRIM_FN void apply(Array<As, Run>* results, RunAt run_at, const Columns&... columns) const {
        HIPPRIM_UNROLL
        for (unsigned row = 0; row < Rows; ++row) {
            HIPPRIM_UNROLL
            for (unsigned i = 0; i < Run; ++i) {
                if (i < run_at(row).count) results[row][i] = rounded(map(columns[row][i]...));
            }
        }
    }

    // A product that ends a map must not be fused with the sum that reads it.
    template <class Result>
    HIPPRIM_FN static As rounded(const Result& result) {
        if constexpr (sizeof(As) % 4 == 0 && !std::is_integral_v<As> &&
                      !std::is_same_v<As, Result>) {
            auto words = bit_cast<Array<u32, sizeof(As) / 4>>(result);
            HIPPRIM_UNROLL
            for (u32& word : words.items) word = recomputed(word);
            return bit_cast<As>(words);
        } else {
            return bit_cast<As>(result);
        }
    }
};

// A map's results from some item on. It is used as a pointer is.
template <class Input>
struct MappedItems {
    const Input& input;
    u64 first;

    HIPPRIM_FN MappedItems operator+(u64 count) const { return {input, first + count}; }
};

// Each column is looked at on its own.
template <unsigned Run, class Input>
HIPPRIM_FN bool starts_word(MappedItems<Input>) {
    return true;
}

// A whole wave must call it, unless each run is a single item.
template <unsigned Run, unsigned Rows, class Input, class RunAt>
HIPPRIM_FN auto load_loose_runs(MappedItems<Input> items, bool are_whole, RunAt run_at) {
    return items.input.template load<Run, Rows>(items.first, Run > 1 && are_whole, run_at);
}

// A kernel's own functor, with the map that it reads.
template <class Input, class Own>
struct WithInput : Own {
    Input input;

    static WithInput read(const hipprim_launch& launch) {
        return {FunctorReader<Own>::read(launch), Input::read(launch)};
    }
};

// What a kernel must know of its `Input`.
template <class Input>
struct Reading {
    using Item = Input;
    template <class Own>
    using Functor = Own;
    // For columns on their way to becoming items.
    static constexpr unsigned registers = 0;

    template <class Own>
    HIPPRIM_FN static const Item* items_of(const Own&, const void* array) {
        return static_cast<const Item*>(array);
    }
};

template <class As, class Map, class... Parameters>
struct Reading<Mapped<As, Map, Parameters...>> {
    using Input = Mapped<As, Map, Parameters...>;
    using Item = As;
    template <class Own>
    using Functor = WithInput<Input, Own>;
    static constexpr unsigned registers = 48;

    template <class Own>
    HIPPRIM_FN static MappedItems<Input> items_of(const Functor<Own>& functor, const void*) {
        return {functor.input, 0};
    }
};

HIPPRIM_END
