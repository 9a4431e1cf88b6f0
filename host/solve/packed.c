/* A block's operations are rows that name a few distinct actions. The host translates those actions, copies
 * three columns as they are, and writes a record for each history. The kernels do the rest.
 *
 * All of a block's histories are taken to have keys of one form. An action that contradicts this, or that
 * would give an error or a warning, is marked as unfit, and a history that has one goes the general way. */
#include "solve/packed.h"

#include "base/status.h"
#include "input/pack/rows.h"
#include "models/shapes.h"
#include "solve/methods.h"

#include <assert.h>

enum { SMALL_STATES = 256 };
/* Where a block has more keys than a history has rows, the history gets records for this many times the keys
 * that it would have if they were spread evenly. */
enum { KEY_MARGIN = 4 };

typedef struct {
    Solver *solver;
    const Rules *rules;
    PackedResults *results;

    /* Of the block that is being translated. */
    const PackedBlock *block;
    Keys keys;
    bool inputs_copied;
    bool has_doubtful_success;       /* if not, a history in which anything succeeded has settled its keys */
    Word place;                      /* the offset of its ColumnBlock in the kernels' input */
    uint32_t first_key;              /* in results->keys */
    Half small_states[SMALL_STATES]; /* by state: its number plus one, or 0. Saves most lookups */
} Translator;

bool can_solve_packed(const Rules *rules, const Options *options) {
    return rules->model->transition && keeps_real_time(rules->condition) && !options->verify &&
           !tuned(options, TUNE_NO_DENSE);
}

/* ---- Blocks ---- */

/* The form of keys that the options or the history state, or else that most of a sample of the actions
 * show. */
static Keys choose_keys(const Translator *translator, const History *first) {
    enum { SAMPLE = 32 };
    if (translator->rules->keys != KEYS_AUTO)
        return translator->rules->keys;
    if (first->values_are_keyed)
        return KEYS_TUPLE;
    uint64_t count = translator->block->columns[COLUMN_ENDING].count, votes[KEYS_FIELD + 1] = {0};
    for (uint64_t row = 0; row < count; row += count / SAMPLE + 1) {
        const Operation *action = &translator->block->actions[row];
        Keys shown = keys_shown_by(translator->rules, action, translator->inputs_copied);
        Value key, rest;
        bool may_be_tuple = value_as_tuple(translator->rules, action, action->input, &key, &rest);
        votes[shown] += shown != KEYS_NONE || !may_be_tuple;
    }
    Keys keyed = votes[KEYS_TUPLE] >= votes[KEYS_FIELD] ? KEYS_TUPLE : KEYS_FIELD;
    return votes[keyed] > votes[KEYS_NONE] ? keyed : KEYS_NONE;
}

/* A state's number within the block. It is CODE_ANY_STATE or more if the block has too many. */
static inline Word number_state(Translator *translator, Word state) {
    if (state < SMALL_STATES && translator->small_states[state])
        return translator->small_states[state] - 1U;
    Word number = index_add(&translator->solver->block_states, state);
    if (state < SMALL_STATES && number < CODE_ANY_STATE)
        translator->small_states[state] = (Half)(number + 1);
    return number;
}

static ActionCode translate_action(Translator *translator, Operation action) {
    const Rules *rules = translator->rules;
    Word flags = (action.completion == TIME_NEVER ? CODE_NEVER_ENDS : 0) |
                 (action.outcome == OUTCOME_OK ? CODE_SUCCEEDED : 0);
    if (settles_keys(rules, translator->keys, translator->inputs_copied, &action))
        flags |= CODE_SHOWS_KEY;
    translator->has_doubtful_success |= (flags & (CODE_SUCCEEDED | CODE_SHOWS_KEY)) == CODE_SUCCEEDED;
    ActionCode unfit = {0, 0, (Word)CODE_NO_KEY << CODE_KEY_SHIFT | flags | CODE_UNFIT};
    Value key;
    if (!take_key(rules, translator->keys, translator->inputs_copied, &action, &key))
        return unfit;
    Word key_number = key == VALUE_ABSENT ? CODE_NO_KEY : index_add(&translator->solver->block_keys, key);
    flags |= key_number << CODE_KEY_SHIFT;
    Transition transition = rules->model->transition(rules, &action);
    if (transition.changes_write || transition.kind > TRANSITION_NIL_READ ||
        looks_like_transaction(rules->values, value_used(&action)))
        return unfit;
    if (transition.kind == TRANSITION_NONE)
        return (ActionCode){0, 0, flags};
    flags |= transition.kind == TRANSITION_NIL_READ && !rules->exact_nil_reads ? CODE_NIL_READ
             : action.outcome == OUTCOME_INFO                                  ? CODE_CRASHED
                                                                               : CODE_LIVE;
    flags |= transition.action.traits & TRAIT_NEGATED ? CODE_NEGATED : 0;
    Word from = transition.action.a == NONE ? CODE_ANY_STATE : number_state(translator, transition.action.a);
    Word to = number_state(translator, transition.action.b);
    return translator->solver->block_states.keys.count < CODE_ANY_STATE
               ? (ActionCode){(Half)from, (Half)to, flags}
               : unfit;
}

static bool copy_column(ColumnBatch *columns, const Column *column, InputColumn *copy) {
    size_t size = column->count * column->width;
    Word offset = columns_allocate(columns, size);
    if (offset)
        memcpy(columns->input.items + offset, column->bytes, size);
    *copy = (InputColumn){offset * sizeof(Word), (Word)column->width, (Word)column->base};
    return offset;
}

/* `first` is the first of its histories that is wanted. False without memory. */
static bool add_block(Translator *translator, const History *first) {
    Solver *solver = translator->solver;
    ColumnBatch *columns = &solver->columns;
    const PackedBlock *block = translator->block = first->packed->block;
    translator->inputs_copied = first->inputs_copied;
    translator->keys = choose_keys(translator, first);
    translator->has_doubtful_success = false;
    index_clear(&solver->block_states);
    index_clear(&solver->block_keys);
    memset(translator->small_states, 0, sizeof translator->small_states);
    number_state(translator, translator->rules->model->first_state(translator->rules));

    uint64_t code_count = block->columns[COLUMN_ENDING].count;
    ColumnBlock header = {.code_count = (Word)code_count,
                          .flags = columns->flags | (translator->keys == KEYS_NONE ? 0 : BLOCK_KEYED)};
    if (code_count >= CODE_NO_KEY || !(translator->place = columns_allocate(columns, sizeof header)) ||
        !(header.codes = columns_allocate(columns, code_count * sizeof(ActionCode))) ||
        !copy_column(columns, &block->columns[COLUMN_WAIT], &header.waits) ||
        !copy_column(columns, &block->columns[COLUMN_SPAN], &header.spans) ||
        !copy_column(columns, &block->columns[COLUMN_ACTION], &header.actions))
        return false;
    for (uint64_t row = 0; row < code_count; row++) {
        ActionCode code = translate_action(translator, block->actions[row]);
        memcpy(columns->input.items + header.codes + row * WORDS_IN(ActionCode), &code, sizeof code);
    }
    header.state_count = (Word)solver->block_states.keys.count;
    memcpy(columns->input.items + translator->place, &header, sizeof header);

    translator->first_key = (uint32_t)translator->results->keys.count;
    bool ok = !solver->block_states.failed && !solver->block_keys.failed;
    for (size_t i = 0; ok && i < solver->block_keys.keys.count; i++)
        ok = ARRAY_PUSH(translator->results->keys, (Value)solver->block_keys.keys.items[i]);
    return ok;
}

/* ---- Histories ---- */

/* How many objects of the history the kernels have records for. With more, they give the history up. */
static Word count_records(const Translator *translator, const History *history) {
    uint64_t keys = translator->solver->block_keys.keys.count, rows = history->operation_count;
    if (keys <= rows)
        return (Word)MAX(keys, (uint64_t)1);
    return (Word)MIN(KEY_MARGIN * (keys * rows / translator->block->columns[COLUMN_WAIT].count + 1), rows);
}

static bool add_extras(ColumnBatch *columns, const History *history, Word needed_flags, Word *offset) {
    if (!needed_flags && !history->nemesis_event_count)
        return true;
    HistoryExtras extras = {needed_flags, history->nemesis_event_count};
    if (!(*offset = columns_allocate(columns, sizeof extras + history->nemesis_event_count * sizeof(Word))))
        return false;
    Word *words = memcpy(columns->input.items + *offset, &extras, sizeof extras);
    for (uint32_t i = 0; i < history->nemesis_event_count; i++)
        words[WORDS_IN(HistoryExtras) + i] = history->nemesis_events[i].time;
    return true;
}

/* Leaves the result as PACKED_NOT_TRIED if the kernels cannot take the history. False without memory. */
static bool add_history(Translator *translator, const History *history, PackedResult *result) {
    assert(history->packed);
    ColumnBatch *columns = &translator->solver->columns;
    if ((!translator->block || history->packed->block != translator->block) &&
        !add_block(translator, history))
        return false;
    bool detects_keys = translator->rules->keys == KEYS_AUTO, is_tuple = translator->keys == KEYS_TUPLE;
    bool differs_from_block = history->inputs_copied != translator->inputs_copied ||
                              (is_tuple ? history->values_are_plain : history->values_are_keyed);
    if (history->duration >= COLUMN_TIME_LIMIT || (detects_keys && differs_from_block))
        return true;
    bool must_settle_keys = detects_keys && translator->has_doubtful_success && !history->values_are_keyed &&
                            !history->values_are_plain;
    ObjectRecord record = {.block = translator->place,
                           .first = (Word)history->packed->operation,
                           .count = history->operation_count,
                           .duration = history->duration,
                           .capacity = count_records(translator, history)};
    *result = (PackedResult){.outcome = PACKED_SPLIT,
                             .first_record = (uint32_t)columns->records.count,
                             .first_key = translator->keys == KEYS_NONE ? NONE : translator->first_key};
    return add_extras(columns, history, must_settle_keys ? CODE_SHOWS_KEY : 0, &record.extras) &&
           columns_add_history(columns, record);
}

static bool read_records(const ObjectRecord *records, PackedResult *result, PackedResults *results) {
    if (records->status >= HISTORY_UNFIT) {
        result->outcome = records->status == HISTORY_UNFIT ? PACKED_NOT_TRIED : PACKED_MALFORMED;
        return true;
    }
    result->object_count = records->object_count;
    for (uint32_t object = 0; object < records->object_count; object++) {
        const ObjectRecord *record = &records[object];
        result->nil_dependent += record->status == OBJECT_VALID_BY_NIL;
        if (record->status == OBJECT_VALID || record->status == OBJECT_VALID_BY_NIL)
            continue;
        uint64_t key = (uint64_t)result->first_key + record->key;
        PackedFinding finding = {object, key < results->keys.count ? results->keys.items[key] : VALUE_ABSENT,
                                 record->status == OBJECT_INVALID ? record->time : TIME_NEVER};
        if (!ARRAY_PUSH(results->findings, finding))
            return false;
        result->finding_count++;
    }
    return true;
}

linsweep_status solve_packed(Solver *solver, const Rules *rules, const Batch *batch, PackedResults *results,
                             linsweep_error *error) {
    Translator translator = {.solver = solver, .rules = rules, .results = results};
    assert(results->histories.count == batch->histories.count);
    PackedResult *histories = results->histories.items;
    session_begin_call(&solver->session, 0, error);
    columns_clear(&solver->columns, solver->session.options);
    results->findings.count = results->keys.count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < batch->histories.count; i++)
        ok = !histories[i].is_wanted || add_history(&translator, &batch->histories.items[i], &histories[i]);
    linsweep_status status = ok ? columns_run(&solver->session, &solver->columns) : LINSWEEP_NO_MEMORY;
    for (size_t i = 0; status == LINSWEEP_OK && i < batch->histories.count; i++)
        if (histories[i].outcome == PACKED_SPLIT &&
            !read_records(&solver->columns.records.items[histories[i].first_record], &histories[i], results))
            status = LINSWEEP_NO_MEMORY;
    /* Without memory, all goes the general way, which needs less at a time and can report an object as
     * unknown. */
    for (size_t i = 0; status == LINSWEEP_NO_MEMORY && i < batch->histories.count; i++)
        histories[i] = (PackedResult){.outcome = PACKED_NOT_TRIED};
    session_end_call(&solver->session);
    return status == LINSWEEP_NO_MEMORY ? LINSWEEP_OK : status;
}

void packed_results_free(PackedResults *results) {
    ARRAY_FREE(results->histories);
    ARRAY_FREE(results->findings);
    ARRAY_FREE(results->keys);
}
