/* The guards that host/models/user/source puts into a model. One that fails notes why in the step's Guard,
 * before anything is harmed, and leaves its function. The callers go on, but no loop of theirs turns again,
 * so the step soon ends. A guard involves no other work-item, so it holds on any device.
 *
 * The macros use `linsweep_guard`, which is the first parameter of each of the model's functions. They rely
 * on __typeof__ and on blocks within expressions, as every compiler that is built on clang has them. */

typedef struct {
    size_t start, size;
} GuardExtent;

typedef struct {
    global Word *state, *progress;
    global const Word *pool;
    Word state_words;
    bool may_write;
    Word turns_left;
    Word cause, site; /* of the first fault */
    long detail;
    GuardExtent extents[LINSWEEP_EXTENTS + 1]; /* of the variables whose address has been taken */
} Guard;

enum { LARGEST_VARIABLE = 1 << 18 }; /* in bytes, for a stack is small */

/* Always false. */
static inline bool guard_fail(Guard *guard, FaultCause cause, Word site, long detail) {
    if (!guard->cause) {
        guard->cause = cause;
        guard->site = site;
        guard->detail = detail;
    }
    guard->turns_left = 0;
    return false;
}

static inline bool guard_fits(ulong offset, ulong size, ulong room) {
    return size <= room && offset <= room - size;
}

static inline bool guard_is_progress(long offset, size_t size) {
    return guard_fits(offset - PROGRESS_DISTANCE, size, LINSWEEP_PROGRESS_WORDS * sizeof(Word));
}

static inline bool guard_global(Guard *guard, long offset, size_t size, bool writes, Word site) {
    if (guard_fits(offset, size, guard->state_words * sizeof(Word)) || guard_is_progress(offset, size))
        return !writes || guard->may_write || guard_fail(guard, FAULT_WRITES_IN_READ, site, offset);
    if (LINSWEEP_READS_POOL && !writes &&
        guard_fits((size_t)guard->state + offset - (size_t)guard->pool, size,
                   guard->pool[POOL_SIZE] * sizeof(Word)))
        return true;
    return guard_fail(guard, writes ? FAULT_WRITES_OUTSIDE : FAULT_READS_OUTSIDE, site, offset);
}

static inline void guard_expose(Guard *guard, Word index, size_t start, size_t size) {
    guard->extents[index].start = start;
    guard->extents[index].size = size;
}

static inline bool guard_variable(Guard *guard, size_t address, size_t size, Word site) {
    for (Word i = 0; i != LINSWEEP_EXTENTS; i++)
        if (guard_fits(address - guard->extents[i].start, size, guard->extents[i].size))
            return true;
    return guard_fail(guard, FAULT_POINTER, site, 0);
}

static inline bool guard_turn(Guard *guard, Word site) {
    return guard->turns_left-- || guard_fail(guard, FAULT_ENDLESS, site, 0);
}

#define LINSWEEP_SITE (LINSWEEP_FILE << SITE_LINE_BITS | __LINE__)
#define LINSWEEP_FAIL(cause, detail) guard_fail(linsweep_guard, cause, LINSWEEP_SITE, detail)
#define LINSWEEP_REQUIRE(condition)                                                                          \
    if (!(condition))                                                                                        \
    goto linsweep_leave

#define LINSWEEP_GLOBAL(place, writes)                                                                       \
    (*({                                                                                                     \
        __typeof__(&place) linsweep_at = &place;                                                             \
        long linsweep_offset =                                                                               \
            (global const char *)linsweep_at - (global const char *)linsweep_guard->state;                   \
        LINSWEEP_REQUIRE(                                                                                    \
            guard_global(linsweep_guard, linsweep_offset, sizeof *linsweep_at, writes, LINSWEEP_SITE));      \
        if (guard_is_progress(linsweep_offset, sizeof *linsweep_at))                                         \
            linsweep_at = (__typeof__(linsweep_at))((global char *)linsweep_guard->progress +                \
                                                    (linsweep_offset - PROGRESS_DISTANCE));                  \
        linsweep_at;                                                                                         \
    }))

#define LINSWEEP_VARIABLE(place, checks)                                                                     \
    (*({                                                                                                     \
        __typeof__(&place) linsweep_at = &place;                                                             \
        LINSWEEP_REQUIRE(                                                                                    \
            checks ? guard_variable(linsweep_guard, (size_t)linsweep_at, sizeof *linsweep_at, LINSWEEP_SITE) \
                   : linsweep_at || LINSWEEP_FAIL(FAULT_POINTER, 0));                                        \
        linsweep_at;                                                                                         \
    }))
#define LINSWEEP_PRIVATE(place, writes) LINSWEEP_VARIABLE(place, LINSWEEP_CHECKS_PRIVATE)
#define LINSWEEP_CONSTANT(place, writes) LINSWEEP_VARIABLE(place, LINSWEEP_CHECKS_CONSTANT)

#define LINSWEEP_EXPOSE(pointer, index, variable)                                                            \
    (guard_expose(linsweep_guard, index, (size_t)&variable, sizeof variable), pointer)

#define LINSWEEP_ITEM(array, index, beyond)                                                                  \
    array[({                                                                                                 \
        long linsweep_index = index;                                                                         \
        LINSWEEP_REQUIRE((ulong)linsweep_index < sizeof array / sizeof array[0] + beyond ||                  \
                         LINSWEEP_FAIL(FAULT_INDEX, linsweep_index));                                        \
        linsweep_index;                                                                                      \
    })]

/* A float may be divided by zero. A vector is let through: its comparison gives -1 for true, and not 1. */
#define LINSWEEP_DIVIDE(dividend, sign, divisor)                                                             \
    (dividend sign({                                                                                         \
        __typeof__(dividend + divisor) linsweep_divisor = divisor, linsweep_one = 1;                         \
        LINSWEEP_REQUIRE(!any(-(linsweep_divisor == 0 && linsweep_one / 2 == 0)) ||                          \
                         LINSWEEP_FAIL(FAULT_DIVISION, 0));                                                  \
        linsweep_divisor;                                                                                    \
    }))

#define LINSWEEP_TURN ({ LINSWEEP_REQUIRE(guard_turn(linsweep_guard, LINSWEEP_SITE)); })

#define LINSWEEP_CHECK_SIZE(variable)                                                                        \
    _Static_assert(sizeof variable <= LARGEST_VARIABLE, "a variable may take at most 256 KiB");

#define LINSWEEP_END_VOID                                                                                    \
    linsweep_leave:;
#define LINSWEEP_END(Result, zero)                                                                           \
    LINSWEEP_FAIL(FAULT_NO_RETURN, 0);                                                                       \
    linsweep_leave:;                                                                                         \
    Result linsweep_nothing = zero;                                                                          \
    return linsweep_nothing;

#define model_error(message)                                                                                 \
    ({                                                                                                       \
        LINSWEEP_REQUIRE(LINSWEEP_FAIL(FAULT_MODEL_ERROR, message));                                         \
        STEP_REFUSED;                                                                                        \
    })
#define model_limit(message)                                                                                 \
    ({                                                                                                       \
        LINSWEEP_REQUIRE(LINSWEEP_FAIL(FAULT_MODEL_LIMIT, message));                                         \
        STEP_REFUSED;                                                                                        \
    })
