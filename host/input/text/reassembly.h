/* Joins the records of one text's chunks into histories.
 *
 * Chunks come to the seam in order, one at a time. It pairs only the history that runs on from one chunk to
 * the next. Those that lie within a chunk it merely lists, so that each thread can pair its own afterwards.
 */
#ifndef INPUT_TEXT_REASSEMBLY_H
#define INPUT_TEXT_REASSEMBLY_H

#include "input/text/records.h"

typedef enum { NAMING_UNKNOWN, NAMING_NONE, NAMING_EACH } Naming;

/* The runs of one history. */
typedef struct {
    size_t first, end;
    Value name;
    uint64_t suspect_line; /* of a nameless record just before it, which may be its own; or 0 */
    bool is_repeated;      /* its name has been used before */
} HistoryRange;

/* What is left to do for a chunk. A zeroed one is ready, and its memory is reused. */
typedef struct {
    ARRAY(HistoryRange) ranges;
    Naming naming;
    uint64_t line; /* the chunk's first */
    Pairing pairing;
    Text label;
} PendingHistories;

/* Zeroed at the start of a text, apart from the first four fields. */
typedef struct {
    const char *path;
    uint64_t memory;
    uint32_t hidden_files;
    bool is_shard; /* it is one share of a stream, and may hold nothing */

    TextLayout layout;
    ARRAY(char) leftover; /* the start of a record that the last chunk did not finish */
    uint64_t lines;       /* before the leftover */
    Naming naming;
    bool has_text;
    uint64_t last_line; /* of the latest record; 0 if there is none */
    uint64_t suspect_line;
    uint64_t *recent_names;

    bool holds_history;
    Batch held;
    Value held_name;
    Pairing pairing;
} Reassembly;

/* Takes the next chunk's records. May add a history to their batch, or exchange its contents for one; the
 * plan's histories follow that. `failure` says why the text ended early, if it did. False without memory. */
bool reassembly_add(Reassembly *reassembly, Records *records, bool is_last, const char *failure,
                    PendingHistories *pending);

/* Whether reading on can change nothing. */
bool reassembly_is_over(const Reassembly *reassembly);
void reassembly_free(Reassembly *reassembly);

/* Adds the plan's histories to the records' batch, and empties it. Of the seam it reads only the first four
 * fields, so later chunks can be joined meanwhile. False without memory. */
bool pending_histories_pair(PendingHistories *pending, const Reassembly *reassembly, const Records *records);
void pending_histories_free(PendingHistories *pending);

#endif
