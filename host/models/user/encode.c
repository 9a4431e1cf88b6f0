/* Values as a user's model gets them: collections are flattened, and each scalar is one word. */
#include "models/user/user.h"
#include "models/user/words.h"

/* False for an integer that does not fit, which a model that does arithmetic would get wrong. */
static bool flatten(Encoder *encoder, Value value, Words *words) {
    if (is_kind(encoder, value, KIND_VECTOR)) {
        for (size_t i = 0; i < value_count(encoder->values, value) && encoder_spend(encoder, 1); i++)
            if (!flatten(encoder, value_item(encoder->values, value, i), words))
                return false;
        return true;
    }
    if (is_kind(encoder, value, KIND_INTEGER) && !integer_fits_word(value_as_integer(encoder->values, value)))
        return false;
    Word word = word_of_value(encoder, value);
    encoder->no_memory |= !ARRAY_PUSH(*words, word);
    return true;
}

/* Puts a value in the pool. Equal values share their words, so that the search can tell that two operations
 * are equal. `scratch` has the offset of each that `other_ids` numbers. */
static Word put_value(Encoder *encoder, Value value) {
    uint32_t id = index_add(&encoder->other_ids, value);
    if (id < encoder->scratch.count)
        return encoder->scratch.items[id];
    Words *pool = &encoder->problem->pool;
    Word offset = encoder_put(encoder, 0);
    encoder->problem->beyond_limit |= !flatten(encoder, value, pool);
    encoder->no_memory |= !ARRAY_PUSH(encoder->scratch, offset);
    if (!encoder->no_memory)
        pool->items[offset] = (Word)pool->count - offset - 1;
    return offset;
}

/* Words past the end of an output are nil, as they are to the step. */
static bool begins_with(const Word *output, const ReadResult *result) {
    for (Word i = 0; i < result->count; i++)
        if (result->words[i] != ANY_WORD && result->words[i] != (i < output[0] ? output[1 + i] : WORD_NIL))
            return false;
    return true;
}

static bool has_read_result(const UserModel *model, const Problem *problem, Action action) {
    for (size_t i = 0; action.b != NONE && i < model->read_results.count; i++)
        if (model->read_results.items[i].function == action.f &&
            begins_with(problem->pool.items + action.b, &model->read_results.items[i]))
            return true;
    return false;
}

/* A guarded state is followed by room for a copy. */
static void encode_start(Encoder *encoder, const UserModel *model, bool guarded) {
    Problem *problem = encoder->problem;
    if (encoder->rules->initial != VALUE_ABSENT)
        problem->beyond_limit |= !flatten(encoder, encoder->rules->initial, &problem->start);
    if (problem->start.count > model->state_words) {
        encoder->fault.time = TIME_NEVER;
        text_format(&encoder->fault.message, "--initial has %zu words, but the model's state has %u",
                    problem->start.count, model->state_words);
    }
    size_t words = (size_t)model->state_words * (guarded ? 2 : 1);
    while (problem->start.count < words && !encoder->no_memory)
        encoder->no_memory = !ARRAY_PUSH(problem->start, 0);
}

/* An audit is like a crashed operation that lasts as long as its reads. Each takes a bit in every
 * configuration, so many reads share one. `*latest` is the index of its entry, or SIZE_MAX. */
static void add_to_audit(Encoder *encoder, Visit visit, Action read, size_t *latest) {
    enum { READS_PER_AUDIT = 32 };
    Problem *problem = encoder->problem;
    if (*latest == SIZE_MAX || problem->entries.items[*latest].action.b == READS_PER_AUDIT) {
        Entry audit = {
            {NONE, (Word)problem->pool.count, 0, 0}, visit.operation->call, 0, ENTRY_CRASHED, visit.index};
        *latest = problem->entries.count;
        encoder->no_memory |= !ARRAY_PUSH(problem->entries, audit);
        if (!encoder_put_many(encoder, READS_PER_AUDIT * WORDS_IN(Action), 0))
            return;
    }
    Entry *audit = &problem->entries.items[*latest];
    ((Action *)(problem->pool.items + audit->action.a))[audit->action.b++] = read;
    audit->due = MAX(audit->due, visit.operation->completion);
}

/* The action's `a` is the pool offset of `b` more offsets. At each is a count, and so many words of a state.
 */
static void add_start(Encoder *encoder, Visit visit) {
    Words *pool = &encoder->problem->pool;
    Vector states;
    bool is_right = value_as_vector(encoder->values, visit.operation->input, &states);
    Action action = {FUNCTION_START, (Word)pool->count, is_right ? (Word)states.count : 0, 0};
    encoder_put_many(encoder, action.b, 0);
    for (Word i = 0; is_right && i < action.b && encoder_works(encoder); i++) {
        pool->items[action.a + i] = (Word)pool->count;
        is_right = put_state(encoder, states.items[i]);
    }
    if (!is_right)
        encoder_bad_value(encoder, visit.operation, true, "a vector of the model's states");
    encoder_add(encoder, visit, action);
}

/* Only a pruned encoding heeds read-only-if, so replays and the plain search do not depend on it. */
void encode_for_user(Encoder *encoder) {
    const UserModel *model = (const UserModel *)encoder->rules->model;
    Problem *problem = encoder->problem;
    bool guarded = model->is_guarded && encoder->fidelity == FIDELITY_PRUNED;
    size_t audit = SIZE_MAX;
    encode_start(encoder, model, guarded);
    if (model->is_guarded)
        encoder_put(encoder, guarded);
    problem->progress_words = model->progress_words;
    encoder->scratch.count = 0;
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        if (visit.function == FUNCTION_START) {
            add_start(encoder, visit);
            continue;
        }
        Action action = {visit.function, put_value(encoder, visit.operation->input), NONE, 0};
        if (!visit.crashed)
            action.b = put_value(encoder, visit.operation->output);
        bool reads = model->functions[visit.function].reads_only ||
                     (guarded && encoder_works(encoder) && has_read_result(model, problem, action));
        action.traits = reads ? TRAIT_READ_ONLY : model->progress_words ? TRAIT_SUBSTEPS : 0;
        encoder_add(encoder, visit, action);
        if (guarded && model->audits && reads && !visit.crashed)
            add_to_audit(encoder, visit, action, &audit);
    }
    encoder_name_ids(encoder);
}
