#include "explain/footprint.h"

#include "models/builtin.h"

enum { FEW_ELEMENTS = 64 };

Family family_of(const Rules *rules) {
    static const struct {
        const Model *model;
        Family family;
    } families[] = {
        {&model_cas_register, FAMILY_REGISTER},
        {&model_register, FAMILY_REGISTER},
        {&model_mutex, FAMILY_MUTEX},
        {&model_kv, FAMILY_STRING},
        {&model_set, FAMILY_SET},
        {&model_multi_register, FAMILY_TRANSACTION},
        {&model_snapshot_isolation, FAMILY_TRANSACTION},
        {&model_wr, FAMILY_HANDOFF},
        {&model_wrr, FAMILY_HANDOFF},
        {&model_exchanger, FAMILY_HANDOFF},
        {&model_fifo_queue, FAMILY_CONTAINER},
        {&model_unordered_queue, FAMILY_CONTAINER},
        {&model_priority_queue, FAMILY_CONTAINER},
        {&model_stack, FAMILY_CONTAINER},
        {&model_concurrent_queue, FAMILY_CONTAINER},
        {&model_counter, FAMILY_COUNTER},
    };
    for (size_t i = 0; i < LENGTH(families); i++)
        if (families[i].model == rules->model)
            return families[i].family;
    return FAMILY_USER;
}

typedef struct {
    const Rules *rules;
    const Values *values;
    Footprints *footprint;
    uint32_t part;
    Index deniable; /* elements of a set whose absence from a whole read is worth a touch */
    Index seen;
    bool failed;
} Tracer;

static void touch(Tracer *tracer, TouchKind kind, Value cell, Value value) {
    tracer->failed |= !ARRAY_PUSH(tracer->footprint->touches, (Touch){tracer->part, kind, cell, value});
}

static void touch_each(Tracer *tracer, TouchKind kind, Value values) {
    for (size_t i = 0, count = value_count(tracer->values, values); i < count; i++)
        touch(tracer, kind, VALUE_NIL, value_item(tracer->values, values, i));
}

static void trace_register(Tracer *tracer, const Operation *operation) {
    Value value = value_used(operation), expected, next;
    if (!is_named(tracer->rules, operation, "cas")) {
        touch(tracer, changes_nothing(tracer->rules, operation) ? TOUCH_NEEDS : TOUCH_WRITES, VALUE_NIL,
              value);
    } else if (value_as_pair(tracer->values, value, &expected, &next)) {
        bool failed = operation->outcome == OUTCOME_FAIL;
        touch(tracer, failed ? TOUCH_AVOIDS : TOUCH_NEEDS, VALUE_NIL, expected);
        if (!failed && next != expected)
            touch(tracer, TOUCH_WRITES, VALUE_NIL, next);
    }
}

static void trace_mutex(Tracer *tracer, const Operation *operation) {
    bool acquires = is_named(tracer->rules, operation, "acquire");
    touch(tracer, TOUCH_NEEDS, VALUE_NIL, acquires ? VALUE_FALSE : VALUE_TRUE);
    touch(tracer, TOUCH_WRITES, VALUE_NIL, acquires ? VALUE_TRUE : VALUE_FALSE);
}

static void trace_string(Tracer *tracer, const Operation *operation) {
    TouchKind change = is_named(tracer->rules, operation, "put") ? TOUCH_WRITES : TOUCH_APPENDS;
    touch(tracer, changes_nothing(tracer->rules, operation) ? TOUCH_NEEDS : change, VALUE_NIL,
          value_used(operation));
}

static void trace_whole_read(Tracer *tracer, Value result) {
    index_clear(&tracer->seen);
    for (size_t i = 0, count = value_count(tracer->values, result); i < count; i++) {
        Value element = value_item(tracer->values, result, i);
        index_add(&tracer->seen, element);
        touch(tracer, TOUCH_NEEDS, element, VALUE_TRUE);
    }
    for (size_t i = 0; i < tracer->deniable.keys.count; i++)
        if (index_find(&tracer->seen, tracer->deniable.keys.items[i]) == INDEX_MISSING)
            touch(tracer, TOUCH_NEEDS, (Value)tracer->deniable.keys.items[i], VALUE_FALSE);
}

static void trace_set(Tracer *tracer, const Operation *operation) {
    Value value = value_used(operation), element, answer;
    if (!changes_nothing(tracer->rules, operation))
        touch(tracer, TOUCH_WRITES, value,
              is_named(tracer->rules, operation, "add") ? VALUE_TRUE : VALUE_FALSE);
    else if (is_named(tracer->rules, operation, "read"))
        trace_whole_read(tracer, value);
    else if (value_as_pair(tracer->values, value, &element, &answer))
        touch(tracer, TOUCH_NEEDS, element, answer);
}

/* An element that is never removed can only be absent from the start, which needs no support. */
static void find_deniable(Tracer *tracer, const Excerpt *excerpt) {
    for (size_t i = 0; i < excerpt->count; i++) {
        const Operation *operation = &excerpt->items[i].operation;
        if (!changes_nothing(tracer->rules, operation) &&
            (excerpt->count <= FEW_ELEMENTS || is_named(tracer->rules, operation, "remove")))
            index_add(&tracer->deniable, value_used(operation));
    }
}

Touch touch_of_step(const Values *values, Value step) {
    size_t length;
    bool writes = value_text(values, value_item(values, step, 0), &length)[0] == 'w';
    return (Touch){NONE, writes ? TOUCH_WRITES : TOUCH_NEEDS, value_item(values, step, 1),
                   value_item(values, step, 2)};
}

static void trace_transaction(Tracer *tracer, const Operation *operation) {
    bool excuses_nil = !tracer->rules->exact_nil_reads && !tracer->rules->model->has_substeps;
    Value steps = value_used(operation);
    index_clear(&tracer->seen);
    for (size_t i = 0, count = value_count(tracer->values, steps); i < count; i++) {
        Touch step = touch_of_step(tracer->values, value_item(tracer->values, steps, i));
        if (step.kind == TOUCH_WRITES)
            index_add(&tracer->seen, step.cell);
        else if (operation->outcome != OUTCOME_OK || (excuses_nil && step.value == VALUE_NIL) ||
                 index_find(&tracer->seen, step.cell) != INDEX_MISSING)
            continue;
        touch(tracer, step.kind, step.cell, step.value);
    }
}

static void trace_handoff(Tracer *tracer, const Operation *operation) {
    if (operation->outcome == OUTCOME_OK && tracer->rules->model == &model_wrr)
        touch_each(tracer, TOUCH_NEEDS, operation->output);
    else if (operation->outcome == OUTCOME_OK)
        touch(tracer, TOUCH_NEEDS, VALUE_NIL, operation->output);
    touch(tracer, TOUCH_WRITES, VALUE_NIL, operation->input);
}

static void trace_container(Tracer *tracer, const Operation *operation) {
    const Rules *rules = tracer->rules;
    Value value = value_used(operation);
    bool takes_many = is_named(rules, operation, "dequeue-bulk");
    if (changes_nothing(rules, operation)) {
        touch(tracer, TOUCH_COUNTS, VALUE_NIL, VALUE_NIL);
    } else if (is_named(rules, operation, "enqueue-bulk")) {
        touch_each(tracer, TOUCH_ADDS, value);
    } else if (!takes_many && function_of(rules, operation)->argument != ARGUMENT_NONE) {
        touch(tracer, TOUCH_ADDS, VALUE_NIL, value);
    } else if (operation->outcome != OUTCOME_OK) {
        touch(tracer, TOUCH_REMOVES_ANY, VALUE_NIL, VALUE_NIL);
        /* In one step, it takes as many as it asked for if there are that many. */
        if (takes_many && is_atomic(rules->condition))
            touch(tracer, TOUCH_COUNTS, VALUE_NIL, VALUE_NIL);
    } else if (takes_many) {
        touch_each(tracer, TOUCH_REMOVES, value);
    } else if (value != VALUE_NIL) {
        touch(tracer, TOUCH_REMOVES, VALUE_NIL, value);
    }
}

bool footprint_of(Inquiry *inquiry, const Excerpt *excerpt, Footprints *footprint) {
    static void (*const tracers[FAMILY_USER + 1])(Tracer *, const Operation *) = {
        [FAMILY_REGISTER] = trace_register,       [FAMILY_MUTEX] = trace_mutex,
        [FAMILY_STRING] = trace_string,           [FAMILY_SET] = trace_set,
        [FAMILY_TRANSACTION] = trace_transaction, [FAMILY_HANDOFF] = trace_handoff,
        [FAMILY_CONTAINER] = trace_container,
    };
    Family family = family_of(&inquiry->rules);
    Tracer tracer = {.rules = &inquiry->rules, .values = inquiry->values, .footprint = footprint};
    footprint->touches.count = 0;
    tracer.failed = !words_fill(&footprint->starts, excerpt->count + 1, 0);
    if (family == FAMILY_SET)
        find_deniable(&tracer, excerpt);
    for (; tracers[family] && tracer.part < excerpt->count && !tracer.failed; tracer.part++) {
        tracers[family](&tracer, &excerpt->items[tracer.part].operation);
        footprint->starts.items[tracer.part + 1] = (Word)footprint->touches.count;
        tracer.failed |= footprint->touches.count >= NONE;
    }
    bool room = !tracer.failed && !tracer.deniable.failed && !tracer.seen.failed;
    index_free(&tracer.deniable);
    index_free(&tracer.seen);
    return inquiry_got(inquiry, room);
}

void footprint_free(Footprints *footprint) {
    ARRAY_FREE(footprint->touches);
    ARRAY_FREE(footprint->starts);
}

/* The index of an item in --initial, looking at every `stride`-th; or NONE. */
static size_t find_initial(const Rules *rules, Value item, size_t stride) {
    size_t count = rules->initial == VALUE_ABSENT ? 0 : value_count(rules->values, rules->initial);
    for (size_t i = 0; i < count; i += stride)
        if (value_item(rules->values, rules->initial, i) == item)
            return i;
    return NONE;
}

bool starts_with_item(const Rules *rules, Value item) { return find_initial(rules, item, 1) != NONE; }

Value initial_value(const Inquiry *inquiry, Value cell) {
    const Rules *rules = &inquiry->rules;
    switch (family_of(rules)) {
    case FAMILY_MUTEX:
        return rules->initial == VALUE_TRUE ? VALUE_TRUE : VALUE_FALSE;
    case FAMILY_SET:
        return starts_with_item(rules, cell) ? VALUE_TRUE : VALUE_FALSE;
    case FAMILY_TRANSACTION: {
        size_t at = find_initial(rules, cell, 2);
        return at == NONE ? VALUE_NIL : value_item(rules->values, rules->initial, at + 1);
    }
    case FAMILY_STRING:
        return rules->initial == VALUE_ABSENT ? value_of_text(inquiry->values, KIND_STRING, "", 0)
                                              : rules->initial;
    default:
        return rules->initial == VALUE_ABSENT ? VALUE_NIL : rules->initial;
    }
}
