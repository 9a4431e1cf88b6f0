#include "models/abridge_items.h"

/* Of the operations so far on one value. */
typedef struct {
    int64_t inside;       /* additions less removals */
    uint64_t busy_until;  /* the latest completion */
    uint64_t gone_before; /* those that were called before this event can be dropped */
    bool is_initial;      /* then no removal is known to be of a copy that was added */
} ValueSurvey;

typedef struct {
    Summarizing *work;
    ARRAY(ValueSurvey) values;
} ItemAbridger;

/* NULL without memory. */
static ValueSurvey *survey_of(ItemAbridger *abridger, Value item) {
    Summarizing *work = abridger->work;
    uint32_t number = index_add(&work->indexes[0], item);
    work->no_memory |= work->indexes[0].failed ||
                       (number == abridger->values.count && !ARRAY_PUSH(abridger->values, (ValueSurvey){0}));
    return work->no_memory ? NULL : &abridger->values.items[number];
}

static size_t count_items(const Values *values, ItemAccess access) {
    if (access.kind != ITEMS_ADDED && access.kind != ITEMS_REMOVED)
        return 0;
    return access.is_vector ? value_count(values, access.items) : 1;
}

static Value item_at(const Values *values, ItemAccess access, size_t index) {
    return access.is_vector ? value_item(values, access.items, index) : access.items;
}

static void note_if_gone(ValueSurvey *value, uint64_t event) {
    if (!value->inside && value->busy_until < event && !value->is_initial)
        value->gone_before = event;
}

static void survey(ItemAbridger *abridger, const LiveOperation *live, ItemAccess access) {
    const Values *values = abridger->work->values;
    for (size_t i = 0; i < count_items(values, access); i++) {
        ValueSurvey *value = survey_of(abridger, item_at(values, access, i));
        if (!value)
            return;
        note_if_gone(value, live->call.event);
        value->inside += access.kind == ITEMS_ADDED ? 1 : -1;
        value->busy_until = MAX(value->busy_until, has_crashed(live) ? 0 : live->completion.event);
    }
}

/* Takes out the items that are gone. False if none is left. */
static bool narrow(ItemAbridger *abridger, LiveOperation *live, ItemAccess access) {
    Summarizing *work = abridger->work;
    size_t count = count_items(work->values, access);
    work->items.count = 0;
    for (size_t i = 0; i < count; i++) {
        Value item = item_at(work->values, access, i);
        const ValueSurvey *value = survey_of(abridger, item);
        if (value && live->call.event >= value->gone_before)
            summary_add_item(work, item);
    }
    if (work->items.count && work->items.count < count) {
        Value input = live->operation.input;
        rewrite_live(live, live->operation.f, summary_of_items(work, KIND_VECTOR));
        if (access.kind == ITEMS_REMOVED)
            live->operation.input = access.input_counts ? value_natural((uint32_t)work->items.count) : input;
    }
    return work->items.count || access.kind == ITEMS_UNKNOWN;
}

uint64_t abridge_items(Summarizing *work, LiveOperations *operations, uint64_t cut,
                       DescribeItemAccess *describe) {
    ItemAbridger abridger = {work, {0}};
    size_t count = count_called_before(operations, cut), kept = 0;
    index_clear(&work->indexes[0]);
    Value initial = initial_or_nil(work->rules);
    for (size_t i = 0; i < value_count(work->values, initial); i++) {
        ValueSurvey *value = survey_of(&abridger, value_item(work->values, initial, i));
        if (value)
            value->is_initial = true;
    }
    for (size_t i = 0; i < count; i++)
        if (!has_failed(&operations->items[i]))
            survey(&abridger, &operations->items[i], describe(work, &operations->items[i]));
    for (size_t i = 0; i < abridger.values.count; i++)
        note_if_gone(&abridger.values.items[i], cut);
    for (size_t i = 0; i < count; i++) {
        LiveOperation *live = &operations->items[i];
        if (!has_failed(live) && narrow(&abridger, live, describe(work, live)))
            operations->items[kept++] = *live;
    }
    remove_live_range(operations, kept, count);
    ARRAY_FREE(abridger.values);
    return cut;
}
