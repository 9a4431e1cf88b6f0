/* What a history's records show beside their events: which fields they have, and how their times run. A
 * history that lacks a field throughout, or whose clock runs backwards, may pass for what was never
 * checked. */
#ifndef HISTORY_SURVEY_H
#define HISTORY_SURVEY_H

#include "base/field_list.h"
#include "history/timestamp.h"
#include "history/value.h"

/* A set of field names, with one bit for the hash of each. */
typedef uint64_t NameBits;

/* The fields of one record that were not read. */
typedef struct {
    NameBits bits; /* 0 if there are none */
    Value names;   /* a string that lists them, in the file's own syntax */
} UnreadFields;

/* Of any number of records. Zero is that of none. */
typedef struct {
    uint16_t found, mapped;    /* a bit for each Field that some record has, and that --field maps */
    bool has_separate_results; /* see History */
    NameBits beside_values;    /* the unread fields of the records that have a result */
    UnreadFields for_value;    /* of a record that succeeded and has no result */
    UnreadFields for_other;    /* of a record that lacks some other field */
} FieldSurvey;

/* Keeps the greater bits, which makes the order of adding irrelevant, and prefers a record with more
 * fields. */
static inline void keep_greater(UnreadFields *kept, UnreadFields other) {
    if (other.bits > kept->bits)
        *kept = other;
}

static inline void field_survey_add(FieldSurvey *sum, const FieldSurvey *more) {
    sum->found |= more->found;
    sum->mapped |= more->mapped;
    sum->has_separate_results |= more->has_separate_results;
    sum->beside_values |= more->beside_values;
    keep_greater(&sum->for_value, more->for_value);
    keep_greater(&sum->for_other, more->for_other);
}

/* Of the times of events, in file order. Zero it first. */
typedef struct {
    Timestamp first;
    uint64_t count;
    double least, greatest, largest_drop; /* from `first`; a drop is from the greatest time so far */
} TimeSurvey;

void time_survey_add(TimeSurvey *survey, const Timestamp *times, size_t count);
bool runs_far_backwards(const TimeSurvey *survey);

struct Pairing;

/* Draws the conclusions for a history whose operations are complete: an error, a warning, or a note for the
 * model to judge. */
void survey_conclude(struct Pairing *pairing);

#endif
