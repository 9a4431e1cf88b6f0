/* An object as the actions of a user's model. */
#include "models/user/user.h"
#include "models/user/words.h"

_Static_assert((int)ACTION_START == (int)FUNCTION_START, "kernels/user/layout.h is out of step");

typedef struct {
    Encoder *encoder;
    const UserModel *model;
    bool heeds_results;                /* of read-only-if */
    size_t longest_start, updates;     /* by which a state that grows is sized */
    bool has_undo;                     /* some action has ACTION_MAY_UNDO */
    Time first_return[MOST_FUNCTIONS]; /* so far */
    Index shown; /* pairs of a function, and a value that may be its input come to light */
    Value unshown_input[MOST_FUNCTIONS]; /* the first such of a crashed operation, or VALUE_ABSENT */
} UserEncoder;

/* ---- Inputs that nothing shows ---- */

static void note_shown(UserEncoder *own, uint32_t function, Value value) {
    const Values *values = own->encoder->values;
    index_add(&own->shown, pair_key(function, value));
    for (size_t i = 0; i < value_count(values, value) && encoder_spend(own->encoder, 1); i++)
        note_shown(own, function, value_item(values, value, i));
}

static void list_shown(UserEncoder *own) {
    const UserModel *model = own->model;
    for (Visit visit = {0}; encoder_next(own->encoder, &visit);)
        for (uint32_t i = 0; i < model->function_count && visit.function != FUNCTION_START; i++)
            if (!visit.crashed && function_is_in(model->shown_by[i], visit.function))
                note_shown(own, i, visit.operation->output);
    own->encoder->no_memory |= own->shown.failed;
}

/* Crashed operations whose inputs are only stored, and never shown, could stand in for one another. With one
 * input they are one class to the search, which then tries their number and not every subset of them. */
static Value input_for_search(UserEncoder *own, Visit visit) {
    const Encoder *encoder = own->encoder;
    Value input = visit.operation->input, *first = &own->unshown_input[visit.function];
    if (!visit.crashed || encoder->fidelity != FIDELITY_PRUNED ||
        !function_is_in(own->model->only_stored, visit.function) || value_count(encoder->values, input) ||
        index_find(&own->shown, pair_key(visit.function, input)) != INDEX_MISSING)
        return input;
    return *first = *first == VALUE_ABSENT ? input : *first;
}

/* ---- Actions ---- */

static void add_start(UserEncoder *own, Visit visit) {
    Encoder *encoder = own->encoder;
    Words *pool = &encoder->problem->pool, *words = &encoder->arrays[2];
    Vector states;
    bool is_right = value_as_vector(encoder->values, visit.operation->input, &states);
    Action action = {ACTION_START, (Word)pool->count, is_right ? (Word)states.count : 0, 0};
    encoder_put_many(encoder, action.b, 0);
    for (Word i = 0; is_right && i < action.b && encoder_works(encoder); i++) {
        is_right = !read_state(encoder, states.items[i], words);
        Word offset = encoder_put(encoder, (Word)words->count);
        pool->items[action.a + i] = offset;
        encoder->no_memory |= !words_append(pool, words->items, words->count);
        own->longest_start = MAX(own->longest_start, words->count);
    }
    if (!is_right)
        encoder_bad_value(encoder, visit.operation, true, "a vector of the model's states");
    encoder_add(encoder, visit, action);
}

/* An audit is an optional twin of a read, so the search tries it wherever the read could have been. Only the
 * searches in real time have a slot for it to expire from. */
static void add_audit(Encoder *encoder, Visit visit, Action read) {
    bool expires = !visit.crashed && encoder->fidelity != FIDELITY_LITERAL;
    Entry audit = {{read.f | ACTION_AUDITS, read.a, read.b, 0},
                   visit.operation->call,
                   expires ? visit.operation->completion : TIME_NEVER,
                   expires ? ENTRY_OPTIONAL : ENTRY_CRASHED,
                   visit.index};
    encoder->no_memory |= !ARRAY_PUSH(encoder->problem->entries, audit);
}

static bool is_declared_read(const UserEncoder *own, Visit visit) {
    const UserModel *model = own->model;
    return model->functions[visit.function].reads_only ||
           (function_is_in(model->read_after_first, visit.function) && !model->has_choices &&
            own->first_return[visit.function] < visit.operation->call);
}

static void add_operation(UserEncoder *own, Visit visit) {
    Encoder *encoder = own->encoder;
    Action action = {visit.function, put_operand(encoder, input_for_search(own, visit)), NONE, 0};
    if (!visit.crashed)
        action.b = put_operand(encoder, visit.operation->output);
    bool reads = is_declared_read(own, visit);
    if (!reads && own->heeds_results && has_read_result(encoder, visit)) {
        reads = own->has_undo = true;
        action.f |= ACTION_MAY_UNDO;
    }
    action.traits = reads ? TRAIT_READ_ONLY : own->model->progress_words ? TRAIT_SUBSTEPS : 0;
    own->updates += !reads;
    if (!visit.crashed)
        own->first_return[visit.function] =
            MIN(own->first_return[visit.function], visit.operation->completion);
    encoder_add(encoder, visit, action);
    if (reads && own->model->audits)
        add_audit(encoder, visit, action);
}

/* ---- The first state ---- */

static void read_initial(Encoder *encoder) {
    Value initial = encoder->rules->initial;
    const char *mistake =
        initial == VALUE_ABSENT ? NULL : read_initial_state(encoder, initial, &encoder->problem->start);
    if (!mistake)
        return;
    encoder->fault.time = TIME_NEVER;
    if (user_of(encoder)->fields.count)
        text_format(&encoder->fault.message, "--initial %s", mistake);
    else
        text_format(&encoder->fault.message, "--initial has %zu words, but the model's state has %u",
                    encoder->problem->start.count, user_of(encoder)->state_words);
}

/* A state that grows has a word for each operation that could add one. */
static void finish_start(const UserEncoder *own) {
    Encoder *encoder = own->encoder;
    Problem *problem = encoder->problem;
    size_t words = own->model->state_words;
    if (own->model->grows)
        words = MAX(MAX(words, problem->start.count), own->longest_start) + own->updates;
    while (problem->start.count < words * (own->has_undo ? 2 : 1) && !encoder->no_memory)
        encoder->no_memory = !ARRAY_PUSH(problem->start, 0);
    if (!encoder_works(encoder))
        return;
    problem->pool.items[POOL_SIZE] = (Word)problem->pool.count;
    problem->pool.items[POOL_STATE_WORDS] = (Word)words;
    problem->pool.items[POOL_KEY] = encoder->object->key;
}

/* Replays and --verify's search do not depend on read-only-if, which also needs room for a second state. With
 * choices it would hide from a witness which one was taken. */
static bool can_heed_results(const Encoder *encoder) {
    const UserModel *model = user_of(encoder);
    size_t words = model->state_words + (model->grows ? encoder->object->count : 0);
    return (encoder->fidelity == FIDELITY_PRUNED || model->audits) && !model->has_choices &&
           2 * words <= MOST_STATE_WORDS;
}

void encode_for_user(Encoder *encoder) {
    UserEncoder own = {encoder, user_of(encoder), .heeds_results = can_heed_results(encoder)};
    for (size_t i = 0; i < MOST_FUNCTIONS; i++) {
        own.first_return[i] = TIME_NEVER;
        own.unshown_input[i] = VALUE_ABSENT;
    }
    encoder->problem->progress_words = own.model->progress_words;
    encoder->problem->looks_ahead = own.model->tells_lateness;
    encoder->problem->finite = own.model->is_repeatable;
    encoder->scratch.count = 0;
    encoder_put_many(encoder, POOL_HEADER_WORDS, 0);
    number_constants(encoder);
    read_initial(encoder);
    if (own.model->only_stored && encoder->fidelity == FIDELITY_PRUNED)
        list_shown(&own);
    for (Visit visit = {0}; encoder_next(encoder, &visit);)
        if (visit.function == FUNCTION_START)
            add_start(&own, visit);
        else
            add_operation(&own, visit);
    finish_start(&own);
    encoder_name_ids(encoder);
    index_free(&own.shown);
}
