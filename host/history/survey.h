/* What a history's records show beside their events: which fields they have, and how their times run. A
 * history that lacks a field throughout, or whose clock runs backwards, may pass for what was never
 * checked. */
#ifndef HISTORY_SURVEY_H
#define HISTORY_SURVEY_H

#include "base/array.h"
#include "base/field_list.h"
#include "history/timestamp.h"
#include "history/value.h"

#include <xxhash.h>

/* Stands for a set of field names: the sum of name_digest for each. 0 is the empty set. */
typedef uint64_t NameDigest;

/* The top byte counts the names, so a larger set has a greater digest. 48 bits of hash leave room for
 * carries. */
static inline NameDigest name_digest(const char *name, size_t length, NameDigest parent) {
    return (UINT64_C(1) << 56) + (XXH3_64bits_withSeed(name, length, parent) >> 16);
}

/* The fields of one record that were not read. */
typedef struct {
    NameDigest digest;
    Value names; /* a string that lists them, in the file's own syntax */
} UnreadFields;

/* Of any number of records. Zero is that of none. Of several sets of names it keeps the greatest digest, so
 * the result does not depend on how a file is divided among threads. */
typedef struct {
    uint16_t found, mapped;    /* a bit for each Field that some record has, and that --field maps */
    bool has_separate_results; /* see History */
    bool has_dates;            /* likewise */
    bool for_value_varies;     /* the records behind `for_value` do not all have the same unread fields */
    NameDigest beside_values;  /* the unread fields of a record that has a result */
    UnreadFields for_value;    /* of a record that succeeded and has no result */
    UnreadFields for_other;    /* of a record that lacks some other field */
} FieldSurvey;

static inline void keep_greater(UnreadFields *kept, UnreadFields other) {
    if (other.digest > kept->digest)
        *kept = other;
}

static inline void field_survey_add(FieldSurvey *sum, const FieldSurvey *more) {
    NameDigest before = sum->for_value.digest, added = more->for_value.digest;
    sum->found |= more->found;
    sum->mapped |= more->mapped;
    sum->has_separate_results |= more->has_separate_results;
    sum->has_dates |= more->has_dates;
    sum->for_value_varies |= more->for_value_varies || (before && added && before != added);
    sum->beside_values = MAX(sum->beside_values, more->beside_values);
    keep_greater(&sum->for_value, more->for_value);
    keep_greater(&sum->for_other, more->for_other);
}

/* Whether an unread field may hold the results that some records lack. It does not if records that have a
 * result have just the same unread fields, such as the name of a node. */
static inline bool may_hide_values(const FieldSurvey *survey, NameDigest beside_values) {
    return survey->for_value.digest &&
           (survey->for_value_varies || survey->for_value.digest != beside_values);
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

/* Makes the history an error if these records are intervals that have unread fields and no return. */
void survey_require_returns(struct Pairing *pairing, const FieldSurvey *fields);

/* Draws the conclusions for a history whose operations are complete: an error, a warning, or a note for the
 * model to judge. */
void survey_conclude(struct Pairing *pairing);

#endif
