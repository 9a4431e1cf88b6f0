/* Gives a text to a follower in pieces, with no file and no clock, so that a run can be repeated exactly. */
#ifndef TESTS_FOLLOW_DRIVE_H
#define TESTS_FOLLOW_DRIVE_H

#include "linsweep.h"

/* Each is one choice of the follower's limits. All fix steps, abridge and collect values at every chance. */
typedef enum {
    KEEPS_ALL,    /* nothing is forgotten, so it must decide what `check` does */
    KEEPS_LITTLE, /* all is summarized and packed but a few events, and what is open or unconfirmed */
    KEEPS_LEAST,  /* those too, as when memory is short */
    KEEPING_COUNT
} Keeping;

typedef struct {
    linsweep_verdict verdict;
    int lines; /* how many whole ones it had been given when it was over; one more if it needed the end */
    int unsettled_lines; /* how many it had while nothing could be checked yet, as when the keys are ambiguous
                          */
    uint64_t operations;
    int interruptions; /* rounds that interrupt_round ended */
    bool has_cut;      /* some object's history was abridged for good */
    bool has_packed;   /* some object was packed */
    bool has_sentence;
} Followed;

/* The text is cut at random bytes, with a round after each piece. With `by_line`, every line also ends a
 * piece. */
Followed follow_text(linsweep_checker *checker, const char *text, Keeping keeping, bool by_line,
                     uint64_t seed);

/* Ends the round in progress, as the first signal does. The next round takes up what it left. */
void interrupt_round(linsweep_checker *checker);

#endif
