/* What choosing among the files of a Jepsen run needs to know of test.jepsen. The file is one that can be
 * read at any offset. */
#ifndef INPUT_JEPSEN_STORE_H
#define INPUT_JEPSEN_STORE_H

#include "history/pairing.h"

#include <stdatomic.h>

bool store_has_history(int file, uint64_t size);

/* Whether an event counts towards the length of a history, when a run's files are compared. */
static inline bool event_is_counted(const RecordedEvent *event) {
    return event->type != EVENT_INFO && event->type != EVENT_NEMESIS;
}

/* Counts such events, as far as the file can be read. False if that is not to its end. */
bool store_count_events(int file, uint64_t size, uint64_t memory, const atomic_bool *stop, uint64_t *count);

#endif
