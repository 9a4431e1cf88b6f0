#include "history/survey.h"

#include "history/pairing.h"

#include <string.h>

/* Threads log their events a little out of order, so a small drop in time means nothing. A far one is over a
 * part of the whole history, or in a long history over as many events as it usually has in that time. */
enum { FAR_PART = 4, FAR_EVENTS = 1000 };

void time_survey_add(TimeSurvey *survey, const Timestamp *times, size_t count) {
    TimeSurvey sum = *survey;
    for (const Timestamp *time = times; time < times + count; time++) {
        if (!is_timestamp(*time))
            continue;
        if (!sum.count++)
            sum.first = *time;
        double since = timestamp_difference(*time, sum.first);
        sum.least = MIN(sum.least, since);
        sum.greatest = MAX(sum.greatest, since);
        sum.largest_drop = MAX(sum.largest_drop, sum.greatest - since);
    }
    *survey = sum;
}

bool runs_far_backwards(const TimeSurvey *survey) {
    double parts = MAX((double)survey->count / FAR_EVENTS, FAR_PART);
    return survey->largest_drop > (survey->greatest - survey->least) / parts;
}

static bool has_any_value(const Pairing *pairing) {
    const Operation *operations = pairing->batch->operations.items + pairing->first_operation;
    for (uint32_t i = 0; i < pairing->history.operation_count; i++)
        if (operations[i].input != VALUE_NIL || operations[i].output != VALUE_NIL)
            return true;
    return false;
}

static const char *names_of(const Pairing *pairing, UnreadFields unread) {
    return unread.digest ? value_text(pairing->batch->values, unread.names, NULL) : "none";
}

static void note_unread(Pairing *pairing, UnreadFields unread) {
    const char *names = names_of(pairing, unread);
    pairing->history.unread_fields = pairing_keep(pairing, names, strlen(names) + 1);
}

void survey_require_returns(Pairing *pairing, const FieldSurvey *fields) {
    if (fields->found & 1U << FIELD_CALL && !(fields->found & 1U << FIELD_RETURN) && fields->for_other.digest)
        pairing_fail(pairing, 0,
                     "no operation has a \"return\", so all would count as crashed; the fields that were not "
                     "read: %s. If one of those is the time of return, give --field return=NAME",
                     names_of(pairing, fields->for_other));
}

void survey_conclude(Pairing *pairing) {
    History *history = &pairing->history;
    const FieldSurvey *fields = &pairing->fields;
    unsigned lacking = ~(unsigned)fields->found, mapped_to_nothing = fields->mapped & lacking;
    bool has_intervals = fields->found & 1U << FIELD_CALL && history->operation_count;
    if (mapped_to_nothing & (1U << FIELD_KEY | 1U << FIELD_PROCESS))
        pairing_fail(pairing, 0, "no record has the path of --field %s; the fields that were not read: %s",
                     mapped_to_nothing & 1U << FIELD_KEY ? "key" : "process",
                     names_of(pairing, fields->for_other));
    survey_require_returns(pairing, fields);
    history->lacks_values = may_hide_values(fields, fields->beside_values) ||
                            (fields->for_value.digest && !has_any_value(pairing));
    history->lacks_processes = has_intervals && lacking & 1U << FIELD_PROCESS && fields->for_other.digest;
    history->lacks_inputs = !(fields->found & (1U << FIELD_VALUE | 1U << FIELD_INPUT)) &&
                            fields->found & 1U << FIELD_OUTPUT && fields->for_other.digest;
    if (history->lacks_values || history->lacks_inputs || history->lacks_processes)
        note_unread(pairing, history->lacks_values ? fields->for_value : fields->for_other);
    history->has_separate_results = fields->has_separate_results;
    history->warnings[WARNING_TIME_BACKWARDS] = runs_far_backwards(&pairing->times);
}
