/* The bytes are numbers of seven bits to a byte: the object's flags and events, its state, its abridged
 * history, and its unplaced operations, most of which are in that history too. Events and lines are
 * differences. */
#include "follow/packed_object.h"

#include <string.h>

enum { MORE_BYTES = 0x80, BITS_PER_BYTE = 7 };
enum { NEEDS_NIL_READS = 1, IS_INDEXED = 2, IS_VOID = 4 };
enum { OUTCOME_BITS = 3, IS_WEAKENED = 4, IS_OPENING = 8, HAS_COMPLETION = 16 };
/* A value is a number whose low bits say what the others are. */
enum { FORM_WORD, FORM_FUNCTION, FORM_KIND, FORM_ABSENT, FORM_BITS = 2, FORM_MASK = 3 };

/* A word's tag goes last, so that small values are small numbers. */
static uint32_t tag_last(Value value) { return value << (32 - TAG_SHIFT) | value_tag(value); }
static Value tag_first(uint32_t word) { return word >> (32 - TAG_SHIFT) | word << TAG_SHIFT; }

/* ---- Writing ---- */

typedef struct {
    const Rules *rules;
    Text bytes;
    EventPlace previous;
} Packer;

static void put_number(Packer *packer, uint64_t number) {
    char bytes[sizeof number + 2];
    size_t count = 0;
    for (; number >= MORE_BYTES; number >>= BITS_PER_BYTE)
        bytes[count++] = (char)(number | MORE_BYTES);
    bytes[count++] = (char)number;
    text_append(&packer->bytes, bytes, count);
}

static void put_difference(Packer *packer, uint64_t number, uint64_t from) {
    put_number(packer, number >= from ? 2 * (number - from) : 2 * (from - number) - 1);
}

static void put_place(Packer *packer, EventPlace place, EventPlace from) {
    put_difference(packer, place.event, from.event);
    put_difference(packer, place.line, from.line);
}

static void put_value(Packer *packer, Value value);

static void put_table_value(Packer *packer, Value value) {
    const Values *values = packer->rules->values;
    ValueKind kind = value_kind(values, value);
    put_number(packer, (uint64_t)kind << FORM_BITS | FORM_KIND);
    size_t count = value_count(values, value);
    const char *text = kind < KIND_VECTOR ? value_text(values, value, &count) : NULL;
    put_number(packer, count);
    if (text)
        text_append(&packer->bytes, text, count);
    for (size_t i = 0; !text && i < count; i++)
        put_value(packer, value_item(values, value, i));
}

static void put_value(Packer *packer, Value value) {
    uint32_t function = 0;
    while (function < packer->rules->function_count && packer->rules->functions[function] != value)
        function++;
    if (value == VALUE_ABSENT)
        put_number(packer, FORM_ABSENT);
    else if (function < packer->rules->function_count)
        put_number(packer, function << FORM_BITS | FORM_FUNCTION);
    else if (value <= VALUE_TRUE || value_tag(value) != TAG_TABLE)
        put_number(packer, (uint64_t)tag_last(value) << FORM_BITS | FORM_WORD);
    else
        put_table_value(packer, value);
}

static void put_operation(Packer *packer, const LiveOperation *live) {
    const Operation *operation = &live->operation;
    bool has_completion = live->completion.event != EVENT_NEVER;
    put_number(packer, operation->outcome | live->is_weakened * IS_WEAKENED | live->is_opening * IS_OPENING |
                           has_completion * HAS_COMPLETION);
    put_place(packer, live->call, packer->previous);
    packer->previous = live->call;
    if (has_completion)
        put_place(packer, live->completion, live->call);
    Value values[] = {operation->process, operation->f, operation->input, operation->output,
                      operation->producer};
    for (size_t i = 0; i < LENGTH(values); i++)
        put_value(packer, values[i]);
}

static bool is_same(const LiveOperation *a, const LiveOperation *b) {
    const Operation *first = &a->operation, *second = &b->operation;
    return a->call.event == b->call.event && a->completion.event == b->completion.event &&
           first->outcome == second->outcome && first->f == second->f && first->input == second->input &&
           first->output == second->output;
}

/* Each is one more than its index among the `known`, or else 0 and the whole operation. */
static void put_operations(Packer *packer, const LiveOperations *operations, const LiveOperations *known) {
    put_number(packer, operations->count);
    for (size_t i = 0; i < operations->count; i++) {
        const LiveOperation *live = &operations->items[i];
        size_t index = count_called_before(known, live->call.event);
        bool is_known = index < known->count && is_same(live, &known->items[index]);
        put_number(packer, is_known ? index + 1 : 0);
        if (!is_known)
            put_operation(packer, live);
    }
}

static void put_state(Packer *packer, const ObjectState *state) {
    put_number(packer, state->cells.count);
    for (size_t i = 0; i < state->cells.count; i++) {
        const StateCell *cell = &state->cells.items[i];
        put_value(packer, cell->name);
        put_value(packer, cell->value);
        put_difference(packer, cell->changed_until, packer->previous.event);
        put_number(packer, cell->unconfirmed_since + 1);
    }
}

uint8_t *pack_object(Workspace *workspace, LiveObject *object, size_t *size) {
    KeptOrder *order = &object->order;
    kept_order_take_back(workspace, order, SIZE_MAX);
    if (!workspace_require(workspace, merge_live(&order->unplaced, order->spare.items, order->spare.count)))
        return NULL;
    Packer packer = {&workspace->rules, .previous = {object->last_event, object->last_event}};
    put_number(&packer, object->needs_nil_reads * NEEDS_NIL_READS |
                            state_is_indexed(&order->base) * IS_INDEXED | object->abridged.is_void * IS_VOID);
    put_number(&packer, object->last_event);
    put_difference(&packer, object->abridged.cut, object->last_event);
    put_state(&packer, &order->base);
    put_operations(&packer, &object->abridged.operations, &(LiveOperations){0});
    put_operations(&packer, &order->unplaced, &object->abridged.operations);
    *size = packer.bytes.length;
    uint8_t *bytes = packer.bytes.failed ? NULL : malloc(*size);
    if (bytes)
        memcpy(bytes, packer.bytes.bytes, *size);
    text_free(&packer.bytes);
    workspace_require(workspace, bytes);
    return bytes;
}

/* ---- Reading ---- */

typedef struct {
    Summarizing *work; /* its items are a stack of those of the collections that are being read */
    const uint8_t *at;
    EventPlace previous;
    Value key;
} ObjectUnpacker;

static uint64_t take_number(ObjectUnpacker *unpacker) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += BITS_PER_BYTE) {
        uint8_t byte = *unpacker->at++;
        number |= (uint64_t)(byte & ~MORE_BYTES) << shift;
        if (byte < MORE_BYTES)
            return number;
    }
}

static uint64_t take_difference(ObjectUnpacker *unpacker, uint64_t from) {
    uint64_t number = take_number(unpacker);
    return number % 2 ? from - (number + 1) / 2 : from + number / 2;
}

static EventPlace take_place(ObjectUnpacker *unpacker, EventPlace from) {
    uint64_t event = take_difference(unpacker, from.event);
    return (EventPlace){event, take_difference(unpacker, from.line)};
}

static Value take_value(ObjectUnpacker *unpacker);

static Value take_table_value(ObjectUnpacker *unpacker, ValueKind kind) {
    Summarizing *work = unpacker->work;
    size_t count = take_number(unpacker), first = work->items.count;
    if (kind < KIND_VECTOR) {
        unpacker->at += count;
        return value_of_text(work->values, kind, (const char *)unpacker->at - count, count);
    }
    for (size_t i = 0; i < count; i++)
        summary_add_item(work, take_value(unpacker));
    work->items.count = first;
    return work->no_memory
               ? VALUE_ABSENT
               : value_of_items(work->values, kind, count ? work->items.items + first : NULL, count);
}

static Value take_value(ObjectUnpacker *unpacker) {
    uint64_t number = take_number(unpacker), rest = number >> FORM_BITS;
    switch (number & FORM_MASK) {
    case FORM_WORD:
        return tag_first((uint32_t)rest);
    case FORM_FUNCTION:
        return unpacker->work->rules->functions[rest];
    case FORM_KIND:
        return summary_checked(unpacker->work, take_table_value(unpacker, (ValueKind)rest));
    default:
        return VALUE_ABSENT;
    }
}

static LiveOperation take_operation(ObjectUnpacker *unpacker) {
    uint64_t flags = take_number(unpacker);
    LiveOperation live = {.operation = {.outcome = flags & OUTCOME_BITS, .key = unpacker->key},
                          .is_weakened = flags & IS_WEAKENED,
                          .is_opening = flags & IS_OPENING,
                          .completion.event = EVENT_NEVER};
    live.call = unpacker->previous = take_place(unpacker, unpacker->previous);
    if (flags & HAS_COMPLETION)
        live.completion = take_place(unpacker, live.call);
    Operation *operation = &live.operation;
    Value *values[] = {&operation->process, &operation->f, &operation->input, &operation->output,
                       &operation->producer};
    for (size_t i = 0; i < LENGTH(values); i++)
        *values[i] = take_value(unpacker);
    return live;
}

static bool take_operations(ObjectUnpacker *unpacker, LiveOperations *operations,
                            const LiveOperation *known) {
    size_t count = take_number(unpacker);
    if (!ARRAY_RESIZE(*operations, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t number = take_number(unpacker);
        operations->items[i] = number && known ? known[number - 1] : take_operation(unpacker);
    }
    return true;
}

static bool take_state(ObjectUnpacker *unpacker, ObjectState *state, bool is_indexed) {
    size_t count = take_number(unpacker);
    if (!ARRAY_RESIZE(state->cells, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        StateCell *cell = &state->cells.items[i];
        cell->name = take_value(unpacker);
        cell->value = take_value(unpacker);
        cell->changed_until = take_difference(unpacker, unpacker->previous.event);
        cell->unconfirmed_since = take_number(unpacker) - 1;
    }
    return state_reindex(state, is_indexed);
}

LiveObject *unpack_object(Workspace *workspace, const uint8_t *bytes, Value key, size_t *size) {
    LiveObject *object = live_object_new(workspace, key);
    if (!object)
        return NULL;
    ObjectUnpacker unpacker = {&workspace->summarizing, bytes, .key = key};
    KeptOrder *order = &object->order;
    uint64_t flags = take_number(&unpacker);
    object->needs_nil_reads = flags & NEEDS_NIL_READS;
    object->abridged.is_void = flags & IS_VOID;
    object->last_event = unpacker.previous.event = unpacker.previous.line = take_number(&unpacker);
    object->valid_until = object->last_event + 1;
    object->abridged.cut = take_difference(&unpacker, object->last_event);
    workspace_require(workspace,
                      take_state(&unpacker, &order->base, flags & IS_INDEXED) &&
                          state_copy(&order->current, &order->base) &&
                          take_operations(&unpacker, &object->abridged.operations, NULL) &&
                          take_operations(&unpacker, &order->unplaced, object->abridged.operations.items));
    *size = (size_t)(unpacker.at - bytes);
    return object;
}
