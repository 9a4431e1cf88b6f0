/* Results as text on standard output: every history if there are few, else those that are not valid. */
#ifndef CLI_LISTING_H
#define CLI_LISTING_H

#include "cli/lines.h"
#include "linsweep.h"

/* After so many results it needs only those that are not valid or have warnings, unless it is verbose. */
#define HISTORIES_TO_TELL_MANY 21

typedef struct {
    Lines *lines;
    bool colour, verbose;
    uint64_t seen;
    /* Until it is known whether there are few, lines are held back in both forms. */
    Text held_all, held_not_valid;
    Text warnings; /* the first few, for the end of the run */
    uint64_t warning_count;
} Listing;

void listing_add(Listing *listing, const linsweep_result *result);

/* Stops holding back what has come so far. */
void listing_release(Listing *listing);

void listing_print_warnings(const Listing *listing);
void listing_free(Listing *listing);

#endif
