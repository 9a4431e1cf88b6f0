#include "cli/listing.h"

#include "cli/result_text.h"
#include "cli/terminal.h"

enum { FEW_HISTORIES = HISTORIES_TO_TELL_MANY - 1, WARNINGS_SHOWN = 10 };

static void add_warnings(Listing *listing, const linsweep_result *result) {
    for (size_t i = 0; i < result->warning_count; i++) {
        if (listing->verbose) {
            inform("warning: %s: %s", result->history, result->warnings[i]);
        } else if (listing->warning_count++ < WARNINGS_SHOWN) {
            text_add(&listing->warnings, "linsweep: warning: ");
            escape_add(&listing->warnings, ESCAPE_TERMINAL, result->history);
            text_add(&listing->warnings, ": ");
            escape_add(&listing->warnings, ESCAPE_TERMINAL, result->warnings[i]);
            text_add(&listing->warnings, "\n");
        }
    }
}

static void release(Listing *listing, const Text *held) {
    text_append(&listing->lines->pending, held->bytes, held->length);
    listing->lines->pending.failed |= held->failed;
    text_clear(&listing->held_all);
    text_clear(&listing->held_not_valid);
}

void listing_add(Listing *listing, const linsweep_result *result) {
    bool valid = result->verdict == LINSWEEP_VALID;
    add_warnings(listing, result);
    if (!listing->verbose && ++listing->seen <= FEW_HISTORIES) {
        add_result(&listing->held_all, result, listing->colour);
        if (!valid)
            add_result(&listing->held_not_valid, result, listing->colour);
        return;
    }
    if (listing->seen == FEW_HISTORIES + 1)
        release(listing, &listing->held_not_valid);
    if (!valid || listing->verbose)
        add_result(&listing->lines->pending, result, listing->colour);
}

void listing_release(Listing *listing) { release(listing, &listing->held_all); }

void listing_print_warnings(const Listing *listing) {
    fputs(text_string(&listing->warnings), stderr);
    if (listing->warning_count > WARNINGS_SHOWN)
        inform("%s; --verbose or --json gives them all",
               counted(listing->warning_count - WARNINGS_SHOWN, "more warning", "more warnings").text);
}

void listing_free(Listing *listing) {
    text_free(&listing->held_all);
    text_free(&listing->held_not_valid);
    text_free(&listing->warnings);
}
