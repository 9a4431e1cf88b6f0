/* Joins the records of one text's chunks into histories.
 *
 * Chunks are added in order, one at a time, so this is the serial part of reading a text. It therefore
 * pairs only the history that continues from one chunk to the next, which it holds in a batch of its own.
 * Histories that lie within a chunk are only listed as pending, and the chunk's thread pairs them
 * afterwards. */
#ifndef INPUT_TEXT_REASSEMBLY_H
#define INPUT_TEXT_REASSEMBLY_H

#include "input/text/records.h"

/* Whether the records have a :history field. If they do, the text is a stream of many histories. */
typedef enum { NAMING_UNKNOWN, NAMING_NONE, NAMING_EACH } Naming;

static inline Naming naming_shown_by(const RecordGroup *group) {
    if (group->name != VALUE_ABSENT)
        return NAMING_EACH;
    return group->kind == RECORD_EVENT || group->kind == RECORD_INTERVAL ? NAMING_NONE : NAMING_UNKNOWN;
}

/* One history's range of record groups. */
typedef struct {
    size_t first, end;
    Value name;
    uint64_t suspect_line; /* of a nameless record just before, which may belong to it; or 0 */
    bool is_repeated;      /* its name has been used before */
    bool is_marked;        /* its last group is an end mark */
    uint64_t marks_before; /* in the text */
} HistoryRange;

/* The histories that lie within one chunk, and are still to be paired. Zero it before the first use. */
typedef struct {
    ARRAY(HistoryRange) ranges;
    Naming naming;
    uint64_t line; /* the chunk's first */
    Pairing pairing;
    Text label; /* scratch, for a history's name */
} PendingHistories;

/* At the start of a text, the caller sets the first four fields and zeroes the rest. */
typedef struct {
    const char *path;
    uint64_t memory;
    uint32_t hidden_files;
    bool is_shard; /* the text is one shard of a stream, so it may hold no history */

    TextLayout layout;
    ARRAY(char) leftover; /* the start of a record that the last chunk did not finish */
    Text header;          /* as in Records */
    uint64_t lines;       /* before the leftover */
    Naming naming;
    bool has_text;
    uint64_t last_line;     /* of the latest record; 0 if there is none */
    uint64_t suspect_line;  /* of the first nameless record since the last named one; or 0 */
    uint64_t marks;         /* how many end marks there have been */
    uint64_t *recent_names; /* a direct-mapped table of their hashes */

    /* The history that the last chunk did not end. */
    bool holds_history;
    Batch held;
    Value held_name;
    Pairing pairing;
} Reassembly;

/* Takes the next chunk's records. If the held history ends, it is added to their batch, and the pending
 * histories follow it. `failure` says why the text ended early, or is NULL. False without memory. */
bool reassembly_add(Reassembly *reassembly, Records *records, bool is_last, const char *failure,
                    PendingHistories *pending);

/* The first half of that, for a caller that groups the records itself: it adds damage if the text ends badly.
 * Returns the chunk's first line. */
uint64_t reassembly_advance(Reassembly *reassembly, Records *records, bool is_last, const char *failure);

/* Adds a group's records to a history, or else makes that an error. `line` is the chunk's first. */
void reassembly_pair_group(Pairing *pairing, const Records *records, const RecordGroup *group, Naming naming,
                           uint64_t line);

/* Appends a history's name: the path, and after a # what its records call it, unless that is VALUE_ABSENT. */
void add_history_name(const Values *values, const char *path, Value name, Text *label);

/* Whether the rest of the text can no longer change any result. */
bool reassembly_is_over(const Reassembly *reassembly);
void reassembly_free(Reassembly *reassembly);

/* Pairs the pending histories into the records' batch, and empties the list. It reads only the first four
 * fields of the reassembly, so later chunks can be added meanwhile. False without memory. */
bool pending_histories_pair(PendingHistories *pending, const Reassembly *reassembly, const Records *records);
void pending_histories_free(PendingHistories *pending);

#endif
