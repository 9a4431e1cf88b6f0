#include "checker/parcel.h"

#include "explain/sentence.h"

#include <string.h>

enum { MOST_WARNINGS = READER_WARNING_COUNT + 3, BYTES_PER_FINDING = 128, BYTES_PER_PARCEL = 4096 };

typedef struct {
    const Load *load;
    Parcel *parcel;
    Narrator narrator;
    Text text;
    bool failed;
    const char *warnings[MOST_WARNINGS];
} Packer;

static void *kept(Packer *packer, void *allocation) {
    packer->failed |= !allocation;
    return allocation;
}

static const char *keep(Packer *packer, const char *string) {
    return kept(packer, arena_copy(&packer->parcel->arena, string, strlen(string)));
}

static const char *keep_text(Packer *packer) {
    packer->failed |= packer->text.failed;
    const char *copy = packer->text.length ? keep(packer, text_string(&packer->text)) : NULL;
    text_clear(&packer->text);
    return copy;
}

static void warn(Packer *packer, linsweep_result *result, uint64_t count, const char *one,
                 const char *several, const char *rest) {
    if (count)
        packer->warnings[result->warning_count++] =
            kept(packer, arena_format(&packer->parcel->arena, "%llu %s%s", (unsigned long long)count,
                                      count == 1 ? one : several, rest));
}

static bool has_success(const History *history) {
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (history->operations[i].outcome == OUTCOME_OK)
            return true;
    return false;
}

static void add_warnings(Packer *packer, const History *history, const Docket *docket,
                         linsweep_result *result) {
    uint64_t changed = 0, leaning = 0;
    for (size_t i = docket->first; i < docket->first + docket->count; i++) {
        changed += packer->load->matters.items[i].subject.changed_writes;
        leaning += packer->load->matters.items[i].subject.leans_on_nil;
    }
    warn(packer, result, history->warnings[WARNING_REINVOKED], "invocation", "invocations",
         " by a process after its :info; the earlier operation stays open");
    warn(packer, result, history->warnings[WARNING_HIDDEN_FILES], "other history file", "other history files",
         " in this run's folder went unchecked; name a file to check it");
    warn(packer, result, history->warnings[WARNING_UNSEALED_CHUNK], "stretch", "stretches",
         " of test.jepsen after its last index went unread; the test may have been cut short");
    warn(packer, result, changed, "completion names", "completions name",
         " another written value than the invocation; the completion's was used");
    warn(packer, result, leaning, "object is", "objects are",
         " valid only because a read of nil matches anything; try --nil-reads exact");
    if (!history->operation_count && !docket->too_large)
        packer->warnings[result->warning_count++] = "0 client operations: the history is empty";
    else if (!has_success(history))
        warn(packer, result, history->operation_count, "operation", "operations", ", and none succeeded");
    if (!result->warning_count)
        return;
    size_t bytes = result->warning_count * sizeof *packer->warnings;
    void *list = kept(packer, arena_allocate(&packer->parcel->arena, bytes));
    result->warnings = list ? (const char **)memcpy(list, (const void *)packer->warnings, bytes) : NULL;
}

static void narrate(Packer *packer, const History *history, const Matter *matter, linsweep_finding *finding) {
    const Load *load = packer->load;
    Slice *slice = packer->narrator.slice;
    if (packer->parcel->with_sentences.count >= packer->narrator.sentences ||
        !words_fill(&slice->matters, 1, (Word)(matter - load->matters.items)) || !slice_fill(slice, load) ||
        !ARRAY_PUSH(packer->parcel->with_sentences, finding))
        return;
    slice->subjects.items->ruling = matter->subject.ruling;
    explain_in_a_sentence(packer->narrator.judge, &load->rules, load->batch->values, history,
                          slice->subjects.items, &packer->text);
    finding->sentence = keep_text(packer);
}

static const linsweep_finding *make_finding(Packer *packer, const History *history, const Matter *matter) {
    static const char *const reasons[] = {
        [REASON_TIMEOUT] = "timeout", [REASON_MEMORY] = "memory", [REASON_LIMIT] = "limit"};
    const Ruling *ruling = &matter->subject.ruling;
    linsweep_finding *finding = kept(packer, arena_allocate(&packer->parcel->arena, sizeof *finding));
    if (!finding)
        return NULL;
    Value key = matter_key(packer->load, matter);
    if (key != VALUE_ABSENT)
        value_print(packer->load->rules.values, key, &packer->text);
    bool placed = ruling->time != TIME_NEVER;
    *finding =
        (linsweep_finding){.key = keep_text(packer),
                           .event = placed ? history_event(history, ruling->time) : -1,
                           .line = placed ? history_line(history, ruling->time) : -1,
                           .reason = ruling->verdict == LINSWEEP_UNKNOWN ? reasons[ruling->reason] : NULL,
                           .open = ruling->open,
                           .crashed = ruling->crashed};
    if (ruling->verdict == LINSWEEP_INVALID)
        narrate(packer, history, matter, finding);
    packer->parcel->bytes += BYTES_PER_FINDING;
    return finding;
}

static const linsweep_finding *const *list_findings(Packer *packer, const History *history,
                                                    const Docket *docket, linsweep_verdict verdict,
                                                    size_t count) {
    if (!count)
        return NULL;
    const linsweep_finding **list = (const linsweep_finding **)kept(
        packer, arena_allocate(&packer->parcel->arena, count * sizeof(void *)));
    const Matter *matter = &packer->load->matters.items[docket->first];
    for (size_t listed = 0; list && listed < count; matter++)
        if (matter->subject.ruling.verdict == verdict)
            list[listed++] = make_finding(packer, history, matter);
    return list;
}

/* The earliest thing that is wrong with the history itself, or NULL. */
static const Fault *find_fault(const Load *load, const Docket *docket) {
    const Fault *first = docket->fault.message.length ? &docket->fault : NULL;
    for (size_t i = docket->first; i < docket->first + docket->count; i++) {
        const Subject *subject = &load->matters.items[i].subject;
        if (subject->ruling.verdict == LINSWEEP_ERROR && (!first || subject->fault.time < first->time))
            first = &subject->fault;
    }
    return first;
}

static void add_rulings(Packer *packer, const History *history, const Docket *docket,
                        linsweep_result *result) {
    static const linsweep_finding too_large = {.event = -1, .line = -1, .reason = "memory"};
    static const linsweep_finding *const only_too_large[] = {&too_large};
    for (size_t i = docket->first; i < docket->first + docket->count; i++) {
        const Subject *subject = &packer->load->matters.items[i].subject;
        result->invalid_count += subject->ruling.verdict == LINSWEEP_INVALID;
        result->unknown_count += subject->ruling.verdict == LINSWEEP_UNKNOWN;
        result->seconds += subject->seconds;
        if (subject->ruling.verdict != LINSWEEP_UNKNOWN)
            packer->parcel->counts.settled[subject->ruling.settler] += subject->object_count;
    }
    result->invalid = list_findings(packer, history, docket, LINSWEEP_INVALID, result->invalid_count);
    result->unknown = list_findings(packer, history, docket, LINSWEEP_UNKNOWN, result->unknown_count);
    if (docket->too_large) {
        result->unknown = only_too_large;
        result->unknown_count = 1;
    }
    result->verdict = result->invalid_count   ? LINSWEEP_INVALID
                      : result->unknown_count ? LINSWEEP_UNKNOWN
                                              : LINSWEEP_VALID;
}

static linsweep_result make_result(Packer *packer, const History *history, const Docket *docket) {
    linsweep_result result = {
        .history = keep(packer, history->name), .verdict = LINSWEEP_ERROR, .error_line = -1};
    const Fault *fault = find_fault(packer->load, docket);
    if (fault) {
        result.error_message = keep(packer, text_string(&fault->message));
        result.error_line = fault->time == TIME_NEVER ? -1 : history_line(history, fault->time);
    } else if (history->error && !history->too_large) {
        result.error_message = keep(packer, history->error);
        result.error_line = history->error_line ? (int64_t)history->error_line : -1;
    } else {
        result.operations = history->operation_count;
        result.objects = docket->split.object_count;
        add_rulings(packer, history, docket, &result);
        add_warnings(packer, history, docket, &result);
    }
    return result;
}

Parcel *parcel_make(const Load *load, size_t first, size_t end, Narrator narrator) {
    const Batch *batch = load->batch;
    Parcel *parcel = calloc(1, sizeof *parcel);
    Packer packer = {.load = load, .parcel = parcel, .narrator = narrator};
    packer.failed = !parcel || !ARRAY_RESERVE(parcel->results, end - first);
    for (size_t i = first; i < end && !packer.failed; i++) {
        if (load->dockets.items[i].skipped)
            continue;
        linsweep_result result = make_result(&packer, &batch->histories.items[i], &load->dockets.items[i]);
        parcel->results.items[parcel->results.count++] = result;
        parcel->counts.histories++;
        parcel->counts.operations += result.operations;
        parcel->counts.objects += result.objects;
        parcel->bytes += sizeof result + strlen(batch->histories.items[i].name);
    }
    text_free(&packer.text);
    if (!parcel || packer.failed) {
        parcel_free(parcel);
        return NULL;
    }
    parcel->first_ordinal = batch->first_ordinal + first;
    parcel->history_count = end - first;
    parcel->progress = end == batch->histories.count ? batch->progress : -1;
    parcel->bytes += BYTES_PER_PARCEL;
    return parcel;
}

void parcel_free(Parcel *parcel) {
    if (!parcel)
        return;
    ARRAY_FREE(parcel->results);
    ARRAY_FREE(parcel->with_sentences);
    arena_free(&parcel->arena);
    free(parcel);
}
