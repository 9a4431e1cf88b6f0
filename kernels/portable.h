/* Lets the kernels build both as OpenCL C 1.2 and as host C. On the host one thread runs the work-items one
 * after another, and a work-group has one member. */
#ifndef KERNELS_PORTABLE_H
#define KERNELS_PORTABLE_H

#ifdef __OPENCL_VERSION__

#define KERNEL(group_size) kernel __attribute__((reqd_work_group_size(group_size, 1, 1)))

#else

#include <stdbool.h>
#include <stddef.h>

#define KERNEL(group_size) static
#define global

/* Set by whoever calls a kernel. */
extern _Thread_local size_t host_global_id, host_global_size;

#define get_global_id(dimension) host_global_id
#define get_global_size(dimension) host_global_size
#define get_group_id(dimension) host_global_id
#define get_local_id(dimension) 0U
#define get_local_size(dimension) 1U
#define barrier(fence) ((void)0)
#define popcount(bits) ((Word)__builtin_popcountll(bits))

static inline Word min(Word a, Word b) { return a < b ? a : b; }
static inline Word max(Word a, Word b) { return a > b ? a : b; }

static inline Word atomic_xchg(Word *place, Word value) {
    Word old = *place;
    *place = value;
    return old;
}

static inline Word atomic_add(Word *place, Word value) { return atomic_xchg(place, *place + value); }
static inline Word atomic_or(Word *place, Word value) { return atomic_xchg(place, *place | value); }
static inline Word atomic_min(Word *place, Word value) { return atomic_xchg(place, min(*place, value)); }
static inline Word atomic_max(Word *place, Word value) { return atomic_xchg(place, max(*place, value)); }

#endif

/* These need a bit to be set. */
#ifdef __OPENCL_VERSION__
static inline Word highest_bit(Word bits) { return 31 - clz(bits); }
static inline Word lowest_bit(Bits bits) { return (Word)popcount(~bits & (bits - 1)); }
#else
static inline Word highest_bit(Word bits) { return 31 - (Word)__builtin_clz(bits); }
static inline Word lowest_bit(Bits bits) { return (Word)__builtin_ctzll(bits); }
#endif

#endif
