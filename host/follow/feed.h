/* Turns the bytes of one history into operations as they come, with the readers' own parsers and pairing. */
#ifndef FOLLOW_FEED_H
#define FOLLOW_FEED_H

#include "input/reader.h"
#include "models/live_operation.h"

typedef enum {
    FEED_OPEN,
    FEED_ENDED,   /* the history is whole */
    FEED_STOPPED, /* it may go on, but no more is read */
    FEED_FAILED,  /* the pairing's history has the error, and its operations are those before that */
    FEED_REFUSED  /* it cannot be followed, and `refusal` says why */
} FeedState;

/* It must not move once it has begun. */
typedef struct {
    const Options *options;
    const char *path;
    FeedState state;
    const char *refusal;
    bool has_more; /* other records followed the end mark */

    ByteBuffer text;          /* what has not been parsed; all of it, until the format is known */
    const TextSyntax *syntax; /* NULL until then */
    Records records;
    Reassembly reassembly; /* only counts lines, and judges how the text ends */
    Value name;            /* that the records give the history */
    Batch batch;
    Pairing pairing; /* of the batch's one history */
} Feed;

/* All three are false without memory. The feed needs freeing even so. */
bool feed_begin(Feed *feed, const Options *options, const char *path);
bool feed_add(Feed *feed, const char *bytes, size_t size);
bool feed_end(Feed *feed,
              FeedState state); /* FEED_ENDED, or FEED_STOPPED, which leaves out an unfinished line */

void feed_fail(Feed *feed, const char *problem);
void feed_refuse(Feed *feed, const char *refusal); /* which must outlive the feed */
void feed_free(Feed *feed);

static inline uint64_t feed_events(const Feed *feed) {
    return feed->pairing.forgotten_events + feed->pairing.history.duration;
}

/* The pairing's operations: those that are open, and those that have finished since pairing_keep_only_open.
 */
static inline size_t feed_count(const Feed *feed) { return feed->pairing.history.operation_count; }
EventPlace feed_place(const Feed *feed, Time time);

#endif
