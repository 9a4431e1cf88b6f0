/* What linsweep_options holds, for the rest of the library. base/option_table.c fills it from text. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include "base/format_list.h"
#include "linsweep.h"

#define DEFAULT_TIMEOUT 60 /* seconds */

/* In these lists a row is a constant and the word for it on the command line. */
#define CONSTANT_OF(constant, word) constant,

/* The order matters: those that keep real time come first, and those that do not split by object last. */
#define CONDITION_LIST(ROW)                                                                                  \
    ROW(CONDITION_LINEARIZABLE, "linearizable")                                                              \
    ROW(CONDITION_SUBSTEP, "substep")                                                                        \
    ROW(CONDITION_INTERVAL, "interval")                                                                      \
    ROW(CONDITION_SET, "set")                                                                                \
    ROW(CONDITION_QUIESCENT, "quiescent")                                                                    \
    ROW(CONDITION_SEQUENTIAL, "sequential")                                                                  \
    ROW(CONDITION_SERIALIZABLE, "serializable")

typedef enum { CONDITION_LIST(CONSTANT_OF) CONDITION_OF_MODEL } Condition;

typedef enum { KEYS_AUTO, KEYS_NONE, KEYS_TUPLE, KEYS_FIELD } Keys;
typedef enum { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU, DEVICE_HOST, DEVICE_BY_INDEX } DeviceChoice;

/* Switches for tests and measurements. None may change a verdict. As text: "no-twins,tiny,group". */
#define TUNE_LIST(ROW)                                                                                       \
    /* Pruning rules. */                                                                                     \
    ROW(TUNE_NO_DOMINANCE, "no-dominance")                                                                   \
    ROW(TUNE_NO_EAGER, "no-eager")                                                                           \
    ROW(TUNE_NO_HIDING, "no-hiding")                                                                         \
    ROW(TUNE_NO_TWINS, "no-twins")                                                                           \
    ROW(TUNE_NO_WANTED, "no-wanted")                                                                         \
    ROW(TUNE_NO_UNOBSERVED, "no-unobserved")                                                                 \
    ROW(TUNE_NO_LOOKAHEAD, "no-lookahead")                                                                   \
    /* Methods, and rungs of the ladder. */                                                                  \
    ROW(TUNE_NO_MONITORS, "no-monitors")                                                                     \
    ROW(TUNE_NO_DENSE, "no-dense") /* both column kernels, which the next two switch off singly */           \
    ROW(TUNE_NO_BITMAP, "no-bitmap")                                                                         \
    ROW(TUNE_NO_LIST, "no-list")                                                                             \
    ROW(TUNE_NO_NARROW, "no-narrow")   /* the beams */                                                       \
    ROW(TUNE_NO_LOOSE, "no-loose")     /* reuse all */                                                       \
    ROW(TUNE_NO_RELAXED, "no-relaxed") /* reuse crashed */                                                   \
    ROW(TUNE_NO_REFINEMENT, "no-refinement")                                                                 \
    ROW(TUNE_NO_WINDOWS, "no-windows")                                                                       \
    ROW(TUNE_NO_PIECES, "no-pieces")                                                                         \
    ROW(TUNE_NO_DEPTH_FIRST, "no-depth-first")                                                               \
    ROW(TUNE_NO_SPARING, "no-sparing")                                                                       \
    ROW(TUNE_NO_ORDERING, "no-ordering")                                                                     \
    ROW(TUNE_NO_NEARBY, "no-nearby")                                                                         \
    ROW(TUNE_NO_MATCHING, "no-matching")                                                                     \
    ROW(TUNE_NO_BOUNDS, "no-bounds")                                                                         \
    ROW(TUNE_NO_SPLIT, "no-split")       /* a set is not split by element */                                 \
    ROW(TUNE_NO_SWEEPS, "no-sweeps")     /* every rung that sweeps */                                        \
    ROW(TUNE_ONLY_SWEEPS, "only-sweeps") /* every rung that does not */                                      \
    /* For weaker conditions: no stronger one is tried first, and no projections. */                         \
    ROW(TUNE_NO_SHORTCUTS, "no-shortcuts")                                                                   \
    /* Tables, launches, windows and pieces start as small as they can be. */                                \
    ROW(TUNE_TINY, "tiny")                                                                                   \
    /* Every sweep runs in this kernel. */                                                                   \
    ROW(TUNE_LANE, "lane")                                                                                   \
    ROW(TUNE_GROUP, "group")                                                                                 \
    ROW(TUNE_WIDE, "wide")

typedef enum { TUNE_LIST(CONSTANT_OF) TUNE_COUNT } Tune;
_Static_assert(TUNE_COUNT <= 32, "the tuning is one 32-bit word");
#undef CONSTANT_OF

struct linsweep_options {
    char *model;   /* owned */
    char *initial; /* owned; NULL for the model's own */
    char *fields;  /* owned; each NAME=PATH on a line of its own, or NULL */
    Condition condition;
    Keys keys;
    bool exact_nil_reads, observe_failed_cas, merge, verify, trace, json, kinds, page;
    bool keep_times; /* readers keep each event's :time, for a timeline; no option sets it */
    FormatId format;
    DeviceChoice device;
    uint32_t device_index;
    double timeout;  /* 0 is none */
    uint64_t memory; /* bytes */
    uint32_t jobs;
    uint32_t shard, shard_count;
    uint32_t sentences;       /* how many failures get a sentence */
    uint32_t hints;           /* how many of those get hints */
    uint64_t omit_valid_from; /* valid histories from this ordinal on are only counted */
    uint32_t tuning;          /* a bit per Tune */
};
typedef struct linsweep_options Options;

static inline bool tuned(const Options *options, Tune tune) { return options->tuning >> tune & 1; }

static inline bool forces_a_kernel(const Options *options) {
    return tuned(options, TUNE_LANE) || tuned(options, TUNE_GROUP) || tuned(options, TUNE_WIDE);
}

/* Whether the searches on the host are off. Like the beams they follow few orders at a time, so no-narrow
 * covers them too. */
static inline bool only_sweeps(const Options *options) {
    return tuned(options, TUNE_ONLY_SWEEPS) || tuned(options, TUNE_NO_NARROW) || forces_a_kernel(options);
}

const char *condition_name(Condition condition);

#endif
