#include "follow/meaning.h"

#include "models/fit.h"
#include "models/recorded.h"

enum { MOST_UNSETTLED = 1000 }; /* operations that have succeeded */

typedef ARRAY(Operation) Operations;

void meaning_free(Meaning *meaning) {
    ARRAY_FREE(meaning->examples);
    ARRAY_FREE(meaning->operations);
    text_free(&meaning->fault.message);
}

static History history_of(const Operation *operations, size_t count) {
    return (History){.operations = operations, .operation_count = (uint32_t)count};
}

static bool complete_values(Workspace *workspace, Meaning *meaning, const Feed *feed) {
    size_t count = feed_count(feed);
    if (!workspace_require(workspace, ARRAY_RESIZE(meaning->operations, count)))
        return false;
    for (size_t i = 0; i < count; i++)
        meaning->operations.items[i] = feed->batch.operations.items[i];
    History history = history_of(meaning->operations.items, count);
    history.has_separate_results = feed->pairing.fields.has_separate_results;
    bool is_complete =
        complete_from_inputs(meaning->given ? &workspace->rules : NULL, workspace->summarizing.values,
                             &history, meaning->operations.items, &meaning->fault);
    return workspace_require(workspace, is_complete || meaning->fault.message.length) && is_complete;
}

static bool take_keys(const Workspace *workspace, Meaning *meaning) {
    History history = history_of(meaning->operations.items, meaning->operations.count);
    return take_keys_from_model(&workspace->rules, &history, meaning->operations.items, &meaning->fault);
}

bool meaning_prepare(Workspace *workspace, Meaning *meaning, const Feed *feed) {
    return complete_values(workspace, meaning, feed) && take_keys(workspace, meaning);
}

/* ---- Settling ---- */

/* An open operation may yet fail, and one that has failed makes a model only the likelier. */
static History keep_those_that_count(Meaning *meaning) {
    size_t kept = 0;
    for (size_t i = 0; i < meaning->operations.count; i++) {
        const Operation *operation = &meaning->operations.items[i];
        if (operation->completion != TIME_NEVER && operation->outcome != OUTCOME_FAIL)
            meaning->operations.items[kept++] = *operation;
    }
    meaning->operations.count = kept;
    return history_of(meaning->operations.items, kept);
}

/* An operation after which no other can make the keys be read in another form; or NULL. */
static const Operation *find_decisive(const Rules *rules, const History *history, Keys keys) {
    bool is_given = rules->keys != KEYS_AUTO || (rules->model->takes_any_shape && !rules->model->shows_key);
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (is_given ||
            settles_keys(rules, keys == KEYS_TUPLE ? keys : KEYS_NONE, false, &history->operations[i]))
            return &history->operations[i];
    return NULL;
}

static void add_example(Workspace *workspace, Meaning *meaning, LiveOperation live) {
    workspace_require(workspace, ARRAY_PUSH(meaning->examples, live));
}

/* `is_final` asks for a fault where more operations might have settled it. */
static void try_to_settle(Workspace *workspace, Meaning *meaning, const Feed *feed, bool is_final) {
    Fault *fault = &meaning->fault;
    if (!complete_values(workspace, meaning, feed))
        return;
    History history = keep_those_that_count(meaning);
    const Model *model =
        meaning->given ? meaning->given
                       : choose_model(workspace->options, workspace->summarizing.values, &history, fault);
    if (!model && !is_final && fault->time == TIME_NEVER)
        text_clear(&fault->message);
    KeyReading reading;
    if (!model || !workspace_use_model(workspace, model) || !take_keys(workspace, meaning) ||
        !choose_keys_of(&workspace->rules, &history, &reading, fault))
        return;
    const Operation *decisive =
        reading.rival == KEYS_AUTO ? find_decisive(&workspace->rules, &history, reading.keys) : NULL;
    if (decisive) {
        meaning->is_settled = true;
        meaning->keys = reading.keys;
        add_example(workspace, meaning,
                    (LiveOperation){*decisive, .call = feed_place(feed, decisive->call),
                                    .completion = feed_place(feed, decisive->completion)});
    } else if (is_final) {
        fault->time = TIME_NEVER;
        text_add(&fault->message,
                 "every value so far is a pair, which may or may not be [key value]; --follow "
                 "cannot wait for the whole history to tell, so give --keys");
    }
}

void meaning_settle(Workspace *workspace, Meaning *meaning, const Feed *feed) {
    size_t successes = 0;
    for (size_t i = 0; i < feed_count(feed); i++)
        successes += feed->batch.operations.items[i].outcome == OUTCOME_OK;
    if (successes > meaning->successes)
        try_to_settle(workspace, meaning, feed, successes >= MOST_UNSETTLED);
    if (feed->state == FEED_ENDED)
        text_clear(&meaning->fault.message);
    meaning->successes = successes;
}

void meaning_give_up(Workspace *workspace, Meaning *meaning, const Feed *feed) {
    try_to_settle(workspace, meaning, feed, true);
}

/* ---- Later operations ---- */

/* Makes the examples and one more operation a history, in which each has its own two times. */
static History with_examples(Workspace *workspace, const Meaning *meaning, const Operation *more,
                             Operations *operations) {
    size_t count = meaning->examples.count + (more != NULL);
    if (!workspace_require(workspace, ARRAY_RESIZE(*operations, count)))
        return history_of(NULL, 0);
    for (Time i = 0; i < count; i++) {
        Operation *operation = &operations->items[i];
        *operation = i < meaning->examples.count || !more ? meaning->examples.items[i].operation : *more;
        operation->call = 2 * i;
        operation->completion = 2 * i + 1;
    }
    return history_of(operations->items, count);
}

/* The model that fits may gain an operation, as a register does a cas, if the others mean the same in it. */
static void choose_model_again(Workspace *workspace, const Meaning *meaning, const Operation *operation) {
    Operations operations = {0};
    Fault fault = {0};
    History history = with_examples(workspace, meaning, operation, &operations);
    const Model *old = workspace->rules.model;
    const Model *model = choose_model(workspace->options, workspace->summarizing.values, &history, &fault);
    if (model && model->summarizer == old->summarizer && model->kernels == old->kernels &&
        model->variant == old->variant)
        workspace_use_model(workspace, model);
    text_free(&fault.message);
    ARRAY_FREE(operations);
}

static bool keys_stand(Workspace *workspace, Meaning *meaning, const Operation *operation) {
    Operation stripped = *operation;
    Value key;
    if (workspace->rules.keys != KEYS_AUTO ||
        take_key(&workspace->rules, meaning->keys, false, &stripped, &key))
        return true;
    Operations operations = {0};
    History history = with_examples(workspace, meaning, operation, &operations);
    KeyReading reading;
    if (choose_keys_of(&workspace->rules, &history, &reading, &meaning->fault) &&
        (reading.keys != meaning->keys || reading.rival != KEYS_AUTO))
        text_add(&meaning->fault.message,
                 "this operation seems to have its key in another place than those before it; give --keys");
    meaning->fault.time = operation->call;
    ARRAY_FREE(operations);
    return !meaning->fault.message.length;
}

static void note_example(Workspace *workspace, Meaning *meaning, const LiveOperation *live) {
    const Operation *operation = &live->operation;
    uint32_t function = rules_function(&workspace->rules, operation->f);
    uint8_t bit = 1 << (2 * (operation->input != VALUE_NIL) + (operation->output != VALUE_NIL));
    if (function == NONE || !has_succeeded(live) || meaning->exemplified[function] & bit)
        return;
    meaning->exemplified[function] |= bit;
    add_example(workspace, meaning, *live);
}

/* Has the split of a history say what is wrong with the key. */
static Placement refuse_key(Workspace *workspace, Meaning *meaning, const Operation *operation) {
    Rules rules = workspace->rules;
    rules.keys = meaning->keys;
    History history = history_of(operation, 1);
    Split split = {0};
    workspace_require(workspace,
                      split_history(&rules, &history, &split, &meaning->fault) == LINSWEEP_BAD_INPUT);
    split_free(&split);
    return PLACED_WRONGLY;
}

Placement meaning_place(Workspace *workspace, Meaning *meaning, LiveOperation *live) {
    const Rules *rules = &workspace->rules;
    Operation *operation = &live->operation;
    if (!meaning->given && !function_of(rules, operation))
        choose_model_again(workspace, meaning, operation);
    if (!live->is_open && !keys_stand(workspace, meaning, operation))
        return PLACED_WRONGLY;
    Value key = VALUE_ABSENT;
    if (meaning->keys != KEYS_NONE && read_key(rules, meaning->keys, operation, &key) != KEY_FOUND)
        return !live->is_open                ? refuse_key(workspace, meaning, operation)
               : meaning->keys == KEYS_FIELD ? PLACED_LATER
                                             : PLACED_NOWHERE;
    note_example(workspace, meaning, live);
    strip_key(rules, meaning->keys, operation);
    operation->key = key;
    return meaning->keys != KEYS_NONE && key == VALUE_ABSENT ? PLACED_NOWHERE : PLACED_ON_OBJECT;
}

bool meaning_has_needed_fields(Workspace *workspace, const Meaning *meaning, const Feed *feed,
                               uint64_t *line) {
    Operations operations = {0};
    History examples = with_examples(workspace, meaning, NULL, &operations);
    Batch batch = {.values = feed->batch.values,
                   .operations = {operations.items, operations.count, operations.count}};
    Pairing pairing = {.batch = &batch, .history = examples, .fields = feed->pairing.fields};
    survey_conclude(&pairing);
    Fault fault = {.time = TIME_NEVER};
    text_add(&fault.message, pairing.history.error ? pairing.history.error : "");
    bool has_fields = !fault.message.length && has_needed_fields(&workspace->rules, &pairing.history, &fault);
    const LiveOperation *lacking = fault.time == TIME_NEVER ? NULL : &meaning->examples.items[fault.time / 2];
    *line = !lacking ? 0 : fault.time % 2 ? lacking->completion.line : lacking->call.line;
    text_clear(&workspace->message);
    text_add(&workspace->message, text_string(&fault.message));
    text_free(&fault.message);
    arena_free(&batch.arena);
    ARRAY_FREE(operations);
    return has_fields;
}
