#include "explain/shrink/rewrite.h"

#include <string.h>

typedef bool Filter(const Inquiry *inquiry, Value item, const void *context);

static Value filtered(Inquiry *inquiry, Value collection, Filter *stays, const void *context) {
    Words items = {0};
    size_t count = value_count(inquiry->values, collection);
    bool room = true;
    for (size_t i = 0; room && i < count; i++) {
        Value item = value_item(inquiry->values, collection, i);
        room = !stays(inquiry, item, context) || ARRAY_PUSH(items, item);
    }
    Value result = collection;
    if (room && items.count < count)
        result = value_of_items(inquiry->values, value_kind(inquiry->values, collection), items.items,
                                items.count);
    ARRAY_FREE(items);
    return inquiry_got(inquiry, room && result != VALUE_ABSENT) ? result : collection;
}

static void set_value(Part *part, Value value, uint8_t change) {
    if (value == value_used(&part->operation))
        return;
    part->operation.input = value;
    part->operation.output = is_crashed(part) ? VALUE_NIL : value;
    part->changes |= change;
}

/* ---- Abridging ---- */

static void make_overwrite(const Rules *rules, Part *part, const char *name, Value value) {
    for (uint32_t i = 0; i < rules->function_count; i++)
        if (strcmp(rules->model->functions[i].name, name) == 0)
            part->operation.f = rules->functions[i];
    part->operation.input = part->operation.output = value;
    part->changes |= CHANGE_ABRIDGED;
}

static bool is_write_step(const Inquiry *inquiry, Value step, const void *context) {
    (void)context;
    return touch_of_step(inquiry->values, step).kind == TOUCH_WRITES;
}

/* A completed operation proves a state. As a plain write of that state, it depends on nothing before it. */
static void make_blind(Inquiry *inquiry, Part *part) {
    const Rules *rules = &inquiry->rules;
    Value value = part->operation.output, expected, next;
    if (part->operation.outcome != OUTCOME_OK)
        return;
    if (is_named(rules, &part->operation, "cas") && value_as_pair(inquiry->values, value, &expected, &next))
        make_overwrite(rules, part, "write", next);
    else if (is_named(rules, &part->operation, "get") && value != VALUE_NIL)
        make_overwrite(rules, part, "put", value);
    else if (is_named(rules, &part->operation, "txn"))
        set_value(part, filtered(inquiry, value, is_write_step, NULL), CHANGE_ABRIDGED);
}

static int latest_first(const void *a, const void *b) {
    Time first = *(const Time *)a, second = *(const Time *)b;
    return (first < second) - (first > second);
}

/* Acquisitions and releases alternate, so those that end before `cut` pair off, but for a surplus of one
 * kind. If the last to end are kept as that surplus, then by counting, each still has a partner open in time.
 */
static bool abridge_mutex(Inquiry *inquiry, Excerpt *excerpt, Time cut) {
    const Rules *rules = &inquiry->rules;
    Words ends[2] = {0};
    bool room = true;
    for (size_t i = 0; room && i < excerpt->count; i++) {
        const Part *part = &excerpt->items[i];
        Words *kind = &ends[is_named(rules, &part->operation, "acquire")];
        room = part->end >= cut || ARRAY_PUSH(*kind, part->operation.completion);
    }
    bool acquires = ends[1].count > ends[0].count;
    size_t surplus = ends[acquires].count - ends[!acquires].count, kept = 0;
    if (surplus)
        qsort(ends[acquires].items, ends[acquires].count, sizeof(Time), latest_first);
    Time earliest = surplus ? ends[acquires].items[surplus - 1] : TIME_NEVER;
    for (size_t i = 0; i < excerpt->count; i++) {
        Part part = excerpt->items[i];
        if (part.end >= cut || (is_named(rules, &part.operation, "acquire") == acquires &&
                                part.operation.completion >= earliest))
            excerpt->items[kept++] = part;
    }
    excerpt->count = kept;
    ARRAY_FREE(ends[0]);
    ARRAY_FREE(ends[1]);
    return inquiry_got(inquiry, room);
}

/* Additions commute, so those that precede every read can be one. */
static bool abridge_counter(Inquiry *inquiry, Excerpt *excerpt, Time cut) {
    size_t last = NONE, count = 0;
    int64_t sum = 0;
    for (size_t i = 0; i < excerpt->count; i++) {
        const Part *part = &excerpt->items[i];
        if (part->end >= cut || changes_nothing(&inquiry->rules, &part->operation))
            continue;
        if (__builtin_add_overflow(sum, value_as_integer(inquiry->values, part->operation.output), &sum))
            return false;
        last = i;
    }
    Value total = value_integer(inquiry->values, sum);
    for (size_t i = 0; i < excerpt->count; i++) {
        Part part = excerpt->items[i];
        if (i == last)
            set_value(&part, total, CHANGE_ABRIDGED);
        if (i == last || (changes_nothing(&inquiry->rules, &part.operation) ? part.begin : part.end) >= cut)
            excerpt->items[count++] = part;
    }
    excerpt->count = count;
    return inquiry_got(inquiry, total != VALUE_ABSENT);
}

bool abridge_before(Inquiry *inquiry, const Excerpt *from, size_t first, Excerpt *to) {
    Family family = family_of(&inquiry->rules);
    bool by_time = family == FAMILY_MUTEX || family == FAMILY_COUNTER;
    bool by_part = family == FAMILY_REGISTER || family == FAMILY_STRING || family == FAMILY_TRANSACTION;
    if (!(by_part || (by_time && splits_by_object(inquiry->rules.condition))) ||
        !excerpt_copy(inquiry, from, to))
        return false;
    for (size_t i = 0; i < first; i++) {
        to->items[i].wanted = false;
        make_blind(inquiry, &to->items[i]);
    }
    if (family == FAMILY_MUTEX)
        return abridge_mutex(inquiry, to, from->items[first].begin);
    return family != FAMILY_COUNTER || abridge_counter(inquiry, to, from->items[first].begin);
}

/* ---- Narrowing ---- */

typedef struct {
    const Index *cells;
    size_t first, end;
} Omission;

bool find_cells(Inquiry *inquiry, const Footprints *footprint, Index *cells) {
    Family family = family_of(&inquiry->rules);
    index_clear(cells);
    for (size_t i = 0; i < footprint->touches.count; i++) {
        Value cell = footprint->touches.items[i].cell;
        if (family == FAMILY_TRANSACTION ||
            (family == FAMILY_SET && !starts_with_item(&inquiry->rules, cell)))
            index_add(cells, cell);
    }
    return inquiry_got(inquiry, !cells->failed);
}

static bool cell_stays(const Inquiry *inquiry, Value cell, const void *context) {
    (void)inquiry;
    const Omission *omission = context;
    uint32_t number = index_find(omission->cells, cell);
    return number < omission->first || number >= omission->end;
}

/* A key has no number if all that is read of it matches anything. */
static bool step_stays(const Inquiry *inquiry, Value step, const void *context) {
    const Omission *omission = context;
    Value key = touch_of_step(inquiry->values, step).cell;
    return index_find(omission->cells, key) != INDEX_MISSING && cell_stays(inquiry, key, omission);
}

/* False if nothing is left of it. */
static bool narrow_part(Inquiry *inquiry, Part *part, const Omission *omission) {
    const Rules *rules = &inquiry->rules;
    Value value = value_used(&part->operation), answer;
    if (is_named(rules, &part->operation, "txn")) {
        set_value(part, filtered(inquiry, value, step_stays, omission), CHANGE_NARROWED);
        return value_count(inquiry->values, value_used(&part->operation)) > 0;
    }
    if (is_named(rules, &part->operation, "read")) {
        set_value(part, filtered(inquiry, value, cell_stays, omission), CHANGE_NARROWED);
        return true;
    }
    if (is_named(rules, &part->operation, "contains"))
        value_as_pair(inquiry->values, value, &value, &answer);
    return cell_stays(inquiry, value, omission);
}

bool narrow_cells(Inquiry *inquiry, const Excerpt *from, const Index *cells, size_t first, size_t end,
                  Excerpt *to) {
    Omission omission = {cells, first, end};
    to->count = 0;
    for (size_t i = 0; i < from->count && inquiry->status == LINSWEEP_OK; i++) {
        Part part = from->items[i];
        if (narrow_part(inquiry, &part, &omission))
            inquiry_got(inquiry, ARRAY_PUSH(*to, part));
    }
    return inquiry->status == LINSWEEP_OK;
}
