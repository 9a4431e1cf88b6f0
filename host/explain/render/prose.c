#include "explain/render/prose.h"

#include "explain/anomaly/words.h"
#include "explain/sentence.h"

#include <inttypes.h>

enum {
    MOST_KEYS_NAMED = 8,
    LONGEST_KEY = 40,
    MOST_STATES_NAMED = 4,
    LONGEST_STATE = 80,
    MOST_START_STATES = 8,
    LONGEST_START_STATE = 150,
    MOST_EDGES_SHOWN = 24
};

static bool begins_character(char byte) { return ((unsigned char)byte & 0xc0) != 0x80; }

size_t count_characters(const char *string) {
    size_t count = 0;
    for (; *string; string++)
        count += begins_character(*string);
    return count;
}

void shorten(Text *text, size_t characters) {
    enum { LONGEST_CHARACTER = 4 };
    size_t most_bytes = LONGEST_CHARACTER * characters, end = 0;
    if (text->length <= most_bytes && count_characters(text_string(text)) <= characters)
        return;
    for (size_t kept = 0; end < most_bytes && (kept < characters - 3 || !begins_character(text->bytes[end]));
         end++)
        kept += begins_character(text->bytes[end]);
    text->length = end;
    text_add(text, "...");
}

void phrase_label(const Explanation *explanation, OperationId id, const Operation *operation,
                  const char *arrow, Text *text) {
    phrase_anomaly_label(&explanation->diagnosis.anomaly, id, text);
    if (explanation->rechecker.object_count > 1) {
        quote_value(explanation->rechecker.values, explanation->rechecker.objects[id.object].key, text);
        text_add(text, ": ");
    }
    phrase_operation(&explanation->rechecker.rules, operation, arrow, text);
}

const char *phrase_blame(const Explanation *explanation) {
    return is_cycle(&explanation->diagnosis.anomaly) ? "completes the cycle" : "cannot be explained";
}

/* The caption says what has been taken out of an anomaly's operations. */
const char *phrase_note(const TimelineLayout *layout, const Bar *bar) {
    if (bar->entry->changes && !layout->is_anomaly)
        return phrase_changes(bar->entry);
    return bar->operation->outcome == OUTCOME_INFO   ? "crashed"
           : bar->operation->outcome == OUTCOME_FAIL ? "failed"
                                                     : "";
}

void phrase_states_at_failure(const Explanation *explanation, Text *text) {
    const ShownStep *steps = explanation->order.steps.items;
    size_t count = explanation->order.steps.count, first = 0, named = 0;
    Time call = rechecker_operation(&explanation->rechecker, explanation->diagnosis.failure.failing)->call;
    while (first + 1 < count && steps[first + 1].after < call)
        first++;
    Text state = {0};
    for (size_t i = first; i < count && *steps[i].state && named <= MOST_STATES_NAMED; i++) {
        if (i > first && strcmp(steps[i].state, steps[i - 1].state) == 0)
            continue;
        text_clear(&state);
        text_add(&state, named < MOST_STATES_NAMED ? steps[i].state : "others");
        shorten(&state, LONGEST_STATE);
        text_add(text,
                 named++ ? ", then "
                         : "in one order that explains everything before it, the state while it is open is ");
        text_add(text, text_string(&state));
    }
    text->failed |= state.failed;
    text_free(&state);
}

static void list_keys(const char *what, const linsweep_finding *const *findings, size_t count, Text *text) {
    if (!count || !findings[0]->key)
        return;
    text_add(text, count == 1 ? "; key" : "; keys");
    for (size_t i = 0; i < MIN(count, (size_t)MOST_KEYS_NAMED); i++)
        text_format(text, "%s %.*s%s", i ? "," : "", LONGEST_KEY, findings[i]->key,
                    strlen(findings[i]->key) > LONGEST_KEY ? "..." : "");
    if (count > MOST_KEYS_NAMED)
        text_format(text, " and %zu more", count - MOST_KEYS_NAMED);
    text_format(text, " %s %s", count == 1 ? "is" : "are", what);
}

static void write_scope(const Explanation *explanation, Text *text) {
    const linsweep_result *result = explanation->result;
    if (explanation->rechecker.history->too_large)
        text_add(text, "too large to read");
    else
        phrase_count(result->operations, "operation", text);
    if (result->objects > 1)
        text_format(text, " on %" PRIu64 " keys", result->objects);
    if (result->model)
        text_format(text, " (--model %s)", result->model);
    if (result->objects > 1) {
        list_keys("invalid", result->invalid, result->invalid_count, text);
        list_keys("unknown", result->unknown, result->unknown_count, text);
    }
}

static void write_unknown(const Explanation *explanation, Prose *prose) {
    const linsweep_finding *finding = explanation->finding                 ? explanation->finding
                                      : explanation->result->unknown_count ? explanation->result->unknown[0]
                                                                           : NULL;
    const char *reason = finding && finding->reason ? finding->reason : "memory";
    bool timeout = strcmp(reason, "timeout") == 0, memory = strcmp(reason, "memory") == 0;
    text_format(&prose->headline, "the search %s",
                timeout  ? "ran out of time"
                : memory ? "ran out of memory"
                         : "passed a limit");
    if (finding && explanation->time != TIME_NEVER) {
        text_add(&prose->headline, " at ");
        phrase_position(explanation->rechecker.history, explanation->time, &prose->headline);
        text_format(&prose->headline, ", with %" PRIu32 " operations open and %" PRIu32 " crashed",
                    finding->open, finding->crashed);
    }
    if (timeout || memory)
        text_format(&prose->caption,
                    "A larger --%s may settle it. So may fewer clients, or fewer operations on each key.",
                    reason);
}

static void write_valid(const Explanation *explanation, Prose *prose) {
    if (!explanation->rechecker.objects) {
        text_add(&prose->headline, "there is nothing to put in order");
        return;
    }
    text_format(&prose->headline, "it is %s", phrase_condition(explanation->rechecker.rules.condition));
    if (!explanation->order.found) {
        text_add(&prose->caption, "No witness was found within --timeout and --memory.");
    } else if (explanation->order.total) {
        text_add(&prose->caption, "This order of ");
        phrase_count(explanation->order.total, "step", &prose->caption);
        text_add(&prose->caption, " explains it, and has been replayed:");
    }
}

static void write_cycle(const Rechecker *rechecker, const Anomaly *anomaly, Prose *prose) {
    size_t count = anomaly->reasons.count, shown = MIN(count, (size_t)MOST_EDGES_SHOWN);
    phrase_cycle(anomaly, &prose->headline);
    text_add(&prose->headline, ", each of which must come before the next");
    for (size_t i = 0; i < shown; i++) {
        text_format(&prose->reasons, "T%zu -> T%zu (%s): ", i + 1, (i + 1) % count + 1,
                    edge_kind_name(rechecker, anomaly->reasons.items[i].kind));
        phrase_edge(rechecker, anomaly, i, false, &prose->reasons);
        strings_end(&prose->reasons);
    }
    if (shown < count) {
        text_format(&prose->reasons, "and %zu more; --json lists them all", count - shown);
        strings_end(&prose->reasons);
    }
}

static void write_invalid(const Explanation *explanation, Prose *prose) {
    const Diagnosis *diagnosis = &explanation->diagnosis;
    const Reasons *reasons = &diagnosis->reasons;
    if (!diagnosis->is_located) {
        text_format(&prose->headline, "it is not %s",
                    phrase_condition(explanation->rechecker.rules.condition));
        if (explanation->time != TIME_NEVER) {
            text_add(&prose->headline, ", and has gone wrong by ");
            phrase_position(explanation->rechecker.history, explanation->time, &prose->headline);
        }
        text_format(&prose->headline, "; explaining ran out of %s before it found the operation to blame",
                    what_ran_out(diagnosis));
        return;
    }
    if (is_cycle(&diagnosis->anomaly)) {
        write_cycle(&explanation->rechecker, &diagnosis->anomaly, prose);
        return;
    }
    bool first_is_in_headline = phrase_diagnosis(&explanation->rechecker, diagnosis, &prose->headline);
    for (const char *reason = first_is_in_headline ? reasons->decisive.bytes : NULL;
         (reason = strings_after(&reasons->decisive, reason));)
        text_append(&prose->reasons, reason, strlen(reason) + 1);
    if (!reasons->decisive.length)
        text_append(&prose->reasons, text_string(&reasons->candidates), reasons->candidates.length);

    size_t length = prose->reasons.length;
    if (!diagnosis->alternatives.count && !reasons->decisive.length && diagnosis->prefix.states == VALUE_NIL)
        phrase_states_at_failure(explanation, &prose->reasons);
    if (prose->reasons.length > length)
        strings_end(&prose->reasons);
}

static bool is_changed(const Excerpt *excerpt) {
    for (size_t i = 0; i < excerpt->count; i++)
        if (excerpt->items[i].changes)
            return true;
    return false;
}

static void write_start(const Rechecker *rechecker, const Prefix *prefix, Prose *prose) {
    size_t count = value_count(rechecker->values, prefix->states);
    if (!count)
        return;
    text_add(&prose->start, "The ");
    phrase_count(prefix->operations, "operation", &prose->start);
    text_add(&prose->start, " up to ");
    phrase_position(rechecker->history, prefix->time, &prose->start);
    if (count == 1)
        text_add(&prose->start, " can leave only this state:");
    else if (prefix->is_any_state)
        text_format(&prose->start, " may leave any of the model's %zu states.", count);
    else
        text_format(&prose->start, " can leave only these %zu states:", count);
    size_t shown = prefix->is_any_state && count > 1 ? 0 : MIN(count, (size_t)MOST_START_STATES);
    for (size_t i = 0; i < shown; i++) {
        phrase_state(&rechecker->rules, prefix->states, i, LONGEST_START_STATE, &prose->states);
        strings_end(&prose->states);
    }
    if (shown && shown < count) {
        text_format(&prose->states, "and %zu more; --json lists them all", count - shown);
        strings_end(&prose->states);
    }
}

static void introduce_counterexample(const Diagnosis *diagnosis, Text *caption) {
    size_t count = diagnosis->minimal.count;
    if (!count) {
        text_add(
            caption,
            "Explaining ran out of memory before it had a counterexample. A larger --memory may give one.");
        return;
    }
    bool has_prefix = diagnosis->prefix.states != VALUE_NIL;
    if (count == 1)
        text_format(caption, "This operation fails %s", has_prefix ? "from there" : "on its own");
    else
        text_format(caption, "These %zu operations fail %s", count,
                    has_prefix ? "from there" : "on their own");
    if (diagnosis->idle) {
        text_add(caption, ", with or without ");
        phrase_count(diagnosis->idle, "open or crashed operation", caption);
    }
    if (diagnosis->anomaly.name && is_changed(&diagnosis->minimal))
        text_add(caption, ", shown without other keys or what other operations wrote");
    if (!diagnosis->is_minimal)
        text_format(caption, " (shrinking ran out of %s, so fewer may do)", what_ran_out(diagnosis));
    text_add(caption, ":");
}

bool prose_write(const Explanation *explanation, Prose *prose) {
    const linsweep_result *result = explanation->result;
    const History *history = explanation->rechecker.history;
    for (uint32_t i = 0; i < history->operation_count && !prose->names_processes; i++)
        prose->names_processes = has_process(history, &history->operations[i]);
    if (rechecker_key(&explanation->rechecker) != VALUE_ABSENT) {
        text_add(&prose->headline, "key ");
        quote_value(explanation->rechecker.values, rechecker_key(&explanation->rechecker), &prose->headline);
        text_add(&prose->headline, ": ");
    }
    if (explanation->verdict != LINSWEEP_ERROR)
        write_scope(explanation, &prose->scope);
    if (explanation->verdict == LINSWEEP_VALID) {
        write_valid(explanation, prose);
    } else if (explanation->verdict == LINSWEEP_INVALID) {
        write_invalid(explanation, prose);
        write_start(&explanation->rechecker, &explanation->diagnosis.prefix, prose);
        introduce_counterexample(&explanation->diagnosis, &prose->caption);
    } else if (explanation->verdict == LINSWEEP_UNKNOWN) {
        write_unknown(explanation, prose);
    } else {
        if (result->error_line >= 0)
            text_format(&prose->scope, "line %" PRId64 ": ", result->error_line);
        text_add(&prose->scope, result->error_message);
    }
    return !prose->scope.failed && !prose->headline.failed && !prose->caption.failed &&
           !prose->reasons.failed && !prose->start.failed && !prose->states.failed;
}

void prose_free(Prose *prose) {
    text_free(&prose->scope);
    text_free(&prose->headline);
    text_free(&prose->start);
    text_free(&prose->states);
    text_free(&prose->caption);
    text_free(&prose->reasons);
}
