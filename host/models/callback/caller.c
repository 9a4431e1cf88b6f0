#include "models/callback/caller.h"

#include "base/status.h"
#include "models/quote.h"

#include <inttypes.h>
#include <string.h>

struct linsweep_successors {
    Words *states;
    bool no_memory;
};

void linsweep_add_successor(linsweep_successors *successors, linsweep_state state) {
    successors->no_memory |= !ARRAY_PUSH(*successors->states, state);
}

bool caller_open(Caller *caller, const linsweep_model *model, uint64_t most_bytes) {
    *caller = (Caller){.model = *model, .most_bytes = most_bytes, .values = values_new()};
    pthread_mutex_init(&caller->lock, NULL);
    return caller->values != NULL;
}

void caller_close(Caller *caller) {
    memo_free(&caller->memo);
    pthread_mutex_destroy(&caller->lock);
    values_free(caller->values);
    index_free(&caller->value_pairs);
    index_free(&caller->numbers);
    ARRAY_FREE(caller->operations);
    ARRAY_FREE(caller->lists);
    ARRAY_FREE(caller->asked);
}

/* ---- Operations ---- */

static linsweep_operation as_shown(const Values *values, KnownOperation known, Word number) {
    bool crashed = known.output == VALUE_ABSENT;
    return (linsweep_operation){(const linsweep_values *)values,
                                value_text(values, known.f, NULL),
                                known.input,
                                crashed ? VALUE_NIL : known.output,
                                crashed,
                                number};
}

static KnownOperation as_known(const Rules *rules, const Operation *operation) {
    return (KnownOperation){operation->f, operation->input, known_result(operation),
                            .is_start = operation->f == rules->start};
}

/* An Index numbers pairs of words, so the three values are numbered a pair at a time. */
Word caller_number(Caller *caller, const Rules *rules, const Operation *operation) {
    KnownOperation known = as_known(rules, operation);
    Value *parts[] = {&known.f, &known.input, &known.output};
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (*parts[i] != VALUE_ABSENT &&
            (*parts[i] = value_import(caller->values, rules->values, *parts[i])) == VALUE_ABSENT)
            return NONE;
    if (!ARRAY_RESERVE(caller->operations, caller->operations.count + 1))
        return NONE;
    Word pair = index_add(&caller->value_pairs, pair_key(known.input, known.output));
    Word number = caller->value_pairs.failed ? NONE : index_add(&caller->numbers, pair_key(pair, known.f));
    if (caller->value_pairs.failed || caller->numbers.failed)
        return NONE;
    if (number == caller->operations.count) {
        linsweep_operation shown = as_shown(caller->values, known, number);
        known.only_reads = !known.is_start && caller->model.only_reads &&
                           caller->model.only_reads(caller->model.context, &shown);
        caller->operations.items[caller->operations.count++] = known;
    }
    return number;
}

/* ---- Descriptions and keys ---- */

/* With the lock. */
static void describe_number(Caller *caller, Word number, Text *text) {
    KnownOperation known = caller->operations.items[number];
    linsweep_operation shown = as_shown(caller->values, known, number);
    if (caller->model.describe_operation) {
        char buffer[LONGEST_DESCRIPTION] = "";
        caller->model.describe_operation(caller->model.context, &shown, buffer, sizeof buffer);
        text_append(text, buffer, strnlen(buffer, sizeof buffer));
        return;
    }
    text_format(text, "%s ", shown.f);
    quote_value(caller->values, shown.input, text);
}

void caller_describe_operation(Caller *caller, const Rules *rules, const Operation *operation, Text *text) {
    pthread_mutex_lock(&caller->lock);
    Word number = caller_number(caller, rules, operation);
    if (number == NONE)
        text->failed = true;
    else
        describe_number(caller, number, text);
    pthread_mutex_unlock(&caller->lock);
}

void caller_describe_state(Caller *caller, Word state, Text *text) {
    char buffer[LONGEST_DESCRIPTION];
    snprintf(buffer, sizeof buffer, "%" PRIu32, state);
    pthread_mutex_lock(&caller->lock);
    if (caller->model.describe_state)
        caller->model.describe_state(caller->model.context, state, buffer, sizeof buffer);
    pthread_mutex_unlock(&caller->lock);
    text_append(text, buffer, strnlen(buffer, sizeof buffer));
}

Value caller_key(Caller *caller, const Rules *rules, const Operation *operation) {
    linsweep_operation shown = as_shown(rules->values, as_known(rules, operation), NONE);
    pthread_mutex_lock(&caller->lock);
    Value key = caller->model.key(caller->model.context, &shown);
    pthread_mutex_unlock(&caller->lock);
    return values_hold(rules->values, key) ? key : VALUE_ABSENT;
}

/* ---- Asking, with the lock ---- */

/* With the state itself last, the first choice of a step that may or may not change it is the change. */
static void put_in_order(Words *successors, Word state) {
    if (successors->count < 2)
        return;
    words_sort(successors->items, successors->count);
    size_t kept = 0;
    bool stays = false;
    for (size_t i = 0; i < successors->count; i++) {
        Word next = successors->items[i];
        stays |= next == state;
        if (next != state && (!kept || successors->items[kept - 1] != next))
            successors->items[kept++] = next;
    }
    if (stays)
        successors->items[kept++] = state;
    successors->count = kept;
}

/* Leaves the successors in `asked`. Returns what went wrong, or NULL. */
static const char *ask(Caller *caller, Word state, Word number) {
    KnownOperation known = caller->operations.items[number];
    linsweep_operation shown = as_shown(caller->values, known, number);
    linsweep_successors successors = {&caller->asked, false};
    caller->asked.count = 0;
    for (size_t i = 0; known.is_start && i < value_count(caller->values, known.input); i++)
        linsweep_add_successor(
            &successors, (Word)value_as_integer(caller->values, value_item(caller->values, known.input, i)));
    if (!known.is_start && !caller->model.step(caller->model.context, state, &shown, &successors))
        return "failed";
    if (successors.no_memory)
        return "gave more states than there is memory for";
    put_in_order(&caller->asked, state);
    return known.only_reads && caller->asked.count && caller->asked.items[0] != state
               ? "changed the state, although the model says that it only reads"
               : NULL;
}

static void fail(Caller *caller, Word number, const char *mistake) {
    Text operation = {0};
    describe_number(caller, number, &operation);
    error_describe(&caller->error, "the model %s: the step of %s %s", caller->model.name,
                   text_string(&operation), mistake);
    text_free(&operation);
    caller->has_failed = true;
}

static void remember(Caller *caller, uint64_t key) {
    const Words *asked = &caller->asked;
    Words *lists = &caller->lists;
    size_t end = lists->count;
    uint64_t list_bytes = (end + asked->count) * sizeof(Word);
    if (end + asked->count >= NONE || list_bytes + caller->memo.bytes > caller->most_bytes ||
        (asked->count > 1 && !words_append(lists, asked->items, asked->count)))
        return;
    Answer answer = {(Word)asked->count, asked->count == 1 ? asked->items[0] : (Word)end};
    if (!memo_add(&caller->memo, key, answer, caller->most_bytes - list_bytes))
        lists->count = end;
}

/* Returns the successors, which are valid while the lock is held; or NULL if there is no answer. */
static const Word *look_up_or_ask(Caller *caller, Word state, Word operation, Asking asking, Answer *answer) {
    if (memo_find(&caller->memo, memo_key(state, operation), answer))
        return answer->count > 1 ? caller->lists.items + answer->first : &answer->first;
    if (asking == ASK_NEVER || caller->has_failed)
        return NULL;
    const char *mistake = ask(caller, state, operation);
    if (mistake && asking == ASK_FOR_REAL)
        fail(caller, operation, mistake);
    if (mistake)
        return NULL;
    remember(caller, memo_key(state, operation));
    answer->count = (Word)caller->asked.count;
    return answer->count ? caller->asked.items : &answer->first;
}

/* ---- Steps ---- */

bool caller_successors(Caller *caller, Word state, Word operation, Asking asking, Words *successors) {
    Answer answer;
    if (memo_find(&caller->memo, memo_key(state, operation), &answer) && answer.count <= 1)
        return !answer.count || ARRAY_PUSH(*successors, answer.first);
    pthread_mutex_lock(&caller->lock);
    const Word *states = look_up_or_ask(caller, state, operation, asking, &answer);
    bool ok = states && words_append(successors, states, answer.count);
    pthread_mutex_unlock(&caller->lock);
    return ok;
}

Word caller_successor(Caller *caller, Word state, Word operation, Asking asking, Word choice, Word *next) {
    Answer answer;
    if (memo_find(&caller->memo, memo_key(state, operation), &answer) &&
        (answer.count == 1 || choice >= answer.count)) {
        *next = answer.first;
        return answer.count;
    }
    pthread_mutex_lock(&caller->lock);
    const Word *states = look_up_or_ask(caller, state, operation, asking, &answer);
    if (states && choice < answer.count)
        *next = states[choice];
    pthread_mutex_unlock(&caller->lock);
    return states ? answer.count : NONE;
}

linsweep_status caller_status(Caller *caller, linsweep_error *error) {
    return caller->has_failed ? FAIL(error, LINSWEEP_MODEL_FAILED, "%s", caller->error.message) : LINSWEEP_OK;
}

void caller_forget_failure(Caller *caller) { caller->has_failed = false; }
