/* Lets the kernels build both as OpenCL C 1.2 and as host C. On the host a work-group has one work-item, so a
 * barrier does nothing, and threads divide the work-items among themselves. */
#ifndef KERNELS_PORTABLE_H
#define KERNELS_PORTABLE_H

#ifdef __OPENCL_VERSION__

#define KERNEL(group_size) kernel __attribute__((reqd_work_group_size(group_size, 1, 1)))
#define KERNEL_ASSERT(condition) ((void)0)

#else

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>

/* An invariant of the kernels. Only the host's build checks it, and only without NDEBUG, so the condition
 * must change nothing. */
#define KERNEL_ASSERT(condition) assert(condition)

#define KERNEL(group_size) static
#define global
#define local
#define constant const
#define LANE_GROUP_SIZE 1U

/* The thread that calls a kernel sets this first. */
extern _Thread_local size_t host_global_id;

#define get_global_id(dimension) host_global_id
#define get_group_id(dimension) host_global_id
#define get_local_id(dimension) 0U
#define get_local_size(dimension) 1U
#define barrier(fence) ((void)0)
#define popcount(bits) ((Word)__builtin_popcountll(bits))

static inline Word min(Word a, Word b) { return a < b ? a : b; }
static inline Word max(Word a, Word b) { return a > b ? a : b; }

static inline Word atomic_add(Word *place, Word value) {
    return __atomic_fetch_add(place, value, __ATOMIC_RELAXED);
}

/* The kernels read atomically by ORing with 0, which need not write. */
static inline Word atomic_or(Word *place, Word value) {
    return value ? __atomic_fetch_or(place, value, __ATOMIC_RELAXED)
                 : __atomic_load_n(place, __ATOMIC_RELAXED);
}

static inline Word atomic_cmpxchg(Word *place, Word expected, Word value) {
    Word seen = __atomic_load_n(place, __ATOMIC_RELAXED);
    if (seen == expected)
        __atomic_compare_exchange_n(place, &seen, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return seen;
}

static inline void atomic_min(Word *place, Word value) {
    Word seen = __atomic_load_n(place, __ATOMIC_RELAXED);
    while (seen > value &&
           !__atomic_compare_exchange_n(place, &seen, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

static inline void atomic_max(Word *place, Word value) {
    Word seen = __atomic_load_n(place, __ATOMIC_RELAXED);
    while (seen < value &&
           !__atomic_compare_exchange_n(place, &seen, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

#endif

/* The index of the highest or the lowest bit that is set, of which there must be one. OpenCL C 1.2 cannot
 * count trailing zeros, so there they are turned into ones, and those are counted. */
#ifdef __OPENCL_VERSION__
static inline Word highest_bit(Word bits) { return 31 - clz(bits); }
static inline Word lowest_bit(Bits bits) { return (Word)popcount(~bits & (bits - 1)); }
#else
static inline Word highest_bit(Word bits) { return 31 - (Word)__builtin_clz(bits); }
static inline Word lowest_bit(Bits bits) { return (Word)__builtin_ctzll(bits); }
#endif

/* Whether a kernel may touch a record. RecordHeader explains the stamps. */
static inline bool record_is_current(global const RecordHeader *header, global const Word *input,
                                     Word stamp) {
    return header->stamp == stamp && input[header->input] == header->input_stamp;
}

static inline void record_mark_done(global RecordHeader *header) { header->stamp++; }

#endif
