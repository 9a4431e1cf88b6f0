/* What linsweep_options holds, for the rest of the library. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include "base/format_list.h"
#include "linsweep.h"

enum { DEFAULT_TIMEOUT = 60 };

typedef enum {
    CONDITION_LINEARIZABLE,
    CONDITION_SUBSTEP,
    CONDITION_INTERVAL,
    CONDITION_SET,
    CONDITION_QUIESCENT,
    CONDITION_SEQUENTIAL,
    CONDITION_SERIALIZABLE,
    CONDITION_OF_MODEL
} Condition;

typedef enum { KEYS_AUTO, KEYS_NONE, KEYS_TUPLE, KEYS_FIELD } Keys;
typedef enum { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU, DEVICE_HOST, DEVICE_BY_INDEX } DeviceChoice;

/* Switches for tests and measurements. None may change a verdict. As text: "no-twins,tiny,group". */
typedef enum {
    /* Pruning rules. */
    TUNE_NO_DOMINANCE,
    TUNE_NO_EAGER,
    TUNE_NO_HIDING,
    TUNE_NO_TWINS,
    TUNE_NO_WANTED,
    TUNE_NO_UNOBSERVED,
    /* Rungs of the ladder. */
    TUNE_NO_MONITORS,
    TUNE_NO_DENSE, /* neither of the next two */
    TUNE_NO_BITMAP,
    TUNE_NO_LIST,
    TUNE_NO_NARROW,
    TUNE_NO_LOOSE,
    TUNE_NO_RELAXED,
    TUNE_NO_REFINEMENT,
    TUNE_NO_WINDOWS,
    TUNE_NO_PIECES,
    TUNE_NO_SHORTCUTS, /* weaker conditions: no stronger one first, and no projections */
    /* Tables, launches, windows and pieces start as small as they can be. */
    TUNE_TINY,
    /* Every sweep runs in this kernel. */
    TUNE_LANE,
    TUNE_GROUP,
    TUNE_WIDE,
    TUNE_COUNT
} Tune;

struct linsweep_options {
    char *model, *initial; /* owned; NULL for the default */
    Condition condition;
    Keys keys;
    bool exact_nil_reads, observe_failed_cas, verify, json;
    FormatId format;
    DeviceChoice device;
    uint32_t device_index;
    double timeout;  /* 0 is none */
    uint64_t memory; /* bytes */
    uint32_t jobs;
    uint32_t shard, shard_count;
    uint32_t sentences;
    uint64_t omit_valid_from; /* an ordinal */
    uint32_t tuning;          /* a bit per Tune */
};
typedef struct linsweep_options Options;

static inline bool tuned(const Options *options, Tune tune) { return options->tuning >> tune & 1; }

static inline bool forces_a_kernel(const Options *options) {
    return tuned(options, TUNE_LANE) || tuned(options, TUNE_GROUP) || tuned(options, TUNE_WIDE);
}

Options *options_copy(const Options *options); /* NULL without memory */
const char *condition_name(Condition condition);

#endif
