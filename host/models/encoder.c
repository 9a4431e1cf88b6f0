#include "models/encoder.h"

#include "base/clock.h"
#include "models/listing.h"

#include <assert.h>

/* A search holds a problem in the solver, on the ladder, as a stream of events, in a launch and in a device's
 * buffer. */
enum { COPIES_OF_PROBLEM = 5, BYTES_PER_ID = 32 };

#ifndef NDEBUG
/* What the search takes for granted of any model's problem. */
static void assert_well_formed(const Problem *problem, const Object *object) {
    assert(problem->start.count > 0);
    assert(problem->monitor == MONITOR_NONE || problem->access_of);
    for (size_t i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        Word traits = entry->action.traits;
        assert(entry->origin < object->count && entry->call == object->operations[entry->origin].call);
        assert(i == 0 || entry[-1].call <= entry->call);
        assert(entry->kind != ENTRY_LIVE || (entry->call < entry->due && entry->due != TIME_NEVER));
        assert(!(traits & TRAIT_READ_ONLY) ||
               !(traits & (TRAIT_OVERWRITE | TRAIT_HIDEABLE | TRAIT_SUBSTEPS)));
        assert(!(traits & TRAIT_SUBSTEPS) || (problem->progress_words > 0 && entry->kind != ENTRY_CRASHED));
        assert(!problem->state_count || entry->action.b < problem->state_count);
    }
}
#endif

linsweep_status encode_object(Encoder *encoder, const Rules *rules, const Object *object, Fidelity fidelity,
                              Problem *problem) {
    encoder->rules = rules;
    encoder->values = rules->values;
    encoder->object = object;
    encoder->fidelity = fidelity;
    encoder->problem = problem;
    encoder->no_memory = encoder->depends_on_nil_read = false;
    encoder->warnings = (ModelWarnings){0};
    encoder->steps = 0;
    encoder->began = 0;
    encoder->out_of_time = false;
    encoder->seen.count = 0;
    text_clear(&encoder->fault.message);
    index_clear(&encoder->ids);
    index_clear(&encoder->other_ids);

    const Model *model = rules->model;
    problem_clear(problem);
    problem->atomic = is_atomic(rules->condition);
    problem->kernels = model->kernels;
    if (rules->condition == CONDITION_INTERVAL && model->interval_kernels)
        problem->kernels = model->interval_kernels;
    if (rules->condition == CONDITION_SET && model->set_kernels)
        problem->kernels = model->set_kernels;
    model->encode(encoder);
    if (encoder->fault.message.length)
        return LINSWEEP_BAD_INPUT;
    encoder->no_memory |= !encoder_bytes_left(encoder);
    if (!encoder_works(encoder) || encoder->fault.message.failed)
        return LINSWEEP_NO_MEMORY;
#ifndef NDEBUG
    assert_well_formed(problem, object);
#endif
    return LINSWEEP_OK;
}

void encoder_free(Encoder *encoder) {
    text_free(&encoder->fault.message);
    index_free(&encoder->ids);
    index_free(&encoder->other_ids);
    ARRAY_FREE(encoder->seen);
    ARRAY_FREE(encoder->scratch);
    for (size_t i = 0; i < LENGTH(encoder->arrays); i++)
        ARRAY_FREE(encoder->arrays[i]);
}

uint64_t encoder_bytes_left(const Encoder *encoder) {
    const Problem *problem = encoder->problem;
    uint64_t most = encoder->budget.bytes ? encoder->budget.bytes : UINT64_MAX;
    uint64_t used = COPIES_OF_PROBLEM * (problem->entries.count * sizeof(Entry) +
                                         (problem->pool.count + problem->start.count) * sizeof(Word)) +
                    BYTES_PER_ID * (encoder->ids.keys.count + encoder->other_ids.keys.count);
    return most - MIN(used, most);
}

double encoder_seconds(const Encoder *encoder) {
    return encoder->began > 0 ? clock_seconds() - encoder->began : 0;
}

void encoder_check_budget(Encoder *encoder) {
    const EncodingBudget *budget = &encoder->budget;
    encoder->steps = 0;
    if (encoder->began == 0)
        encoder->began = clock_seconds();
    encoder->no_memory |= !encoder_bytes_left(encoder);
    encoder->out_of_time |= (budget->stop && *budget->stop) ||
                            (budget->seconds > 0 && encoder_seconds(encoder) > budget->seconds);
}

bool encoder_next(Encoder *encoder, Visit *visit) {
    const Object *object = encoder->object;
    uint32_t i = visit->operation ? visit->index + 1 : 0;
    while (i < object->count && object->operations[i].outcome == OUTCOME_FAIL)
        i++;
    if (i == object->count || !encoder_spend(encoder, 1))
        return false;
    const Operation *operation = &object->operations[i];
    uint32_t function = rules_function(encoder->rules, operation->f);
    if (function == NONE) {
        encoder_unknown_function(encoder, operation);
        return false;
    }
    *visit = (Visit){operation, i, function, operation->outcome == OUTCOME_INFO,
                     value_used_by(function_at(encoder->rules->model, function), operation)};
    return true;
}

void encoder_unknown_function(Encoder *encoder, const Operation *operation) {
    const linsweep_model_info *model = &encoder->rules->model->info;
    Text *message = &encoder->fault.message;
    encoder->fault.time = operation->call;
    text_format(message, "the model %s has no operation ", model->name);
    quote_value(encoder->values, operation->f, message);
    text_add(message, "; it has ");
    list_model_operations(encoder->rules->model, message);
    text_add(message, " (see --model)");
}

void encoder_bad_value(Encoder *encoder, const Operation *operation, bool of_invocation,
                       const char *expected) {
    Text *message = &encoder->fault.message;
    if (message->length)
        return;
    of_invocation |= operation->outcome != OUTCOME_OK;
    encoder->fault.time = of_invocation ? operation->call : operation->completion;
    text_add(message, "the value of ");
    quote_value(encoder->values, operation->f, message);
    text_format(message, " must be %s, not ", expected);
    quote_value(encoder->values, of_invocation ? operation->input : operation->output, message);
}

void encoder_nil_added(Encoder *encoder, Visit visit) {
    const Operation *operation = visit.operation;
    Text *message = &encoder->fault.message;
    encoder->fault.time = visit.value == operation->input ? operation->call : operation->completion;
    quote_value(encoder->values, operation->f, message);
    text_add(message,
             " adds nil, which cannot be an item, since a removal that returns nil found the container "
             "empty; record the item as its value, or another value in place of nil");
}

void encoder_require_input(Encoder *encoder, Visit visit) {
    if (!encoder->object->inputs_copied || visit.crashed)
        return;
    encoder->fault.time = visit.operation->call;
    text_add(&encoder->fault.message, "this model's intervals need an \"input\" beside their \"value\"");
}

void encoder_note_write(Encoder *encoder, Visit visit) {
    encoder->warnings.changed_writes += visit.value != visit.operation->input;
}

static void add_entry(Encoder *encoder, Visit visit, Action action, Time due) {
    EntryKind kind = !visit.crashed                   ? ENTRY_LIVE
                     : action.traits & TRAIT_SUBSTEPS ? ENTRY_OPTIONAL
                                                      : ENTRY_CRASHED;
    /* A crashed operation that may stop between substeps never expires, since its slot holds its progress. */
    due = kind == ENTRY_OPTIONAL ? TIME_NEVER : due;
    if (!ARRAY_PUSH(encoder->problem->entries,
                    (Entry){action, visit.operation->call, due, kind, visit.index}))
        encoder->no_memory = true;
}

void encoder_add(Encoder *encoder, Visit visit, Action action) {
    if (!visit.crashed)
        add_entry(encoder, visit, action, visit.operation->completion);
    else if (!(action.traits & TRAIT_READ_ONLY))
        add_entry(encoder, visit, action, TIME_NEVER);
}

void encoder_add_until(Encoder *encoder, Visit visit, Action action, Time until) {
    if (!visit.crashed || encoder->fidelity != FIDELITY_PRUNED)
        encoder_add(encoder, visit, action);
    else if (visit.operation->call < until)
        add_entry(encoder, visit, action, until - 1);
}

Word encoder_put(Encoder *encoder, Word word) {
    Word offset = (Word)encoder->problem->pool.count;
    if (offset == NONE - 1 || !ARRAY_PUSH(encoder->problem->pool, word))
        encoder->no_memory = true;
    return offset;
}

Word *encoder_put_many(Encoder *encoder, size_t count, Word word) {
    Words *pool = &encoder->problem->pool;
    size_t first = pool->count;
    encoder->no_memory |= COPIES_OF_PROBLEM * count * sizeof(Word) > encoder_bytes_left(encoder) ||
                          first + count >= NONE || !ARRAY_RESERVE(*pool, first + count + 1);
    if (!encoder_spend(encoder, count))
        return NULL;
    while (pool->count < first + count)
        pool->items[pool->count++] = word;
    return pool->items + first;
}

void encoder_start(Encoder *encoder, size_t words) {
    if (!words_fill(&encoder->problem->start, MAX(words, (size_t)1), 0))
        encoder->no_memory = true;
}

void encoder_see(Encoder *encoder, uint32_t id, Visit visit) {
    while (encoder->seen.count <= id)
        if (!ARRAY_PUSH(encoder->seen, 0)) {
            encoder->no_memory = true;
            return;
        }
    encoder->seen.items[id] = MAX(encoder->seen.items[id], visit.operation->completion + 1);
}

Time encoder_seen_until(const Encoder *encoder, uint32_t id) {
    return id < encoder->seen.count ? encoder->seen.items[id] : 0;
}

void encoder_name_ids(Encoder *encoder) {
    Words *names = &encoder->problem->names;
    if (encoder->fidelity != FIDELITY_LITERAL && !encoder->keeps_states)
        return;
    if (!ARRAY_RESIZE(*names, encoder->ids.keys.count))
        encoder->no_memory = true;
    for (size_t i = 0; i < names->count; i++)
        names->items[i] = (Value)encoder->ids.keys.items[i];
}

typedef struct {
    Time time;
    int64_t change;
} SizeChange;

static int by_time(const void *a, const void *b) {
    Time first = ((const SizeChange *)a)->time, second = ((const SizeChange *)b)->time;
    return (first > second) - (first < second);
}

Word most_held(const Problem *problem, int64_t (*change)(const Problem *, Action)) {
    size_t count = problem->entries.count;
    SizeChange *changes = malloc((count + 1) * sizeof *changes);
    if (!changes)
        return NONE;
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = &problem->entries.items[i];
        int64_t amount = change(problem, entry->action);
        changes[i] = (SizeChange){amount > 0 ? entry->call : entry->due, amount};
    }
    qsort(changes, count, sizeof *changes, by_time);
    int64_t held = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        held += changes[i].change;
        most = MAX(most, held);
    }
    free(changes);
    return (Word)MIN(most, (int64_t)INT32_MAX);
}
