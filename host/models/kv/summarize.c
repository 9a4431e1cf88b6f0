/* A key is one cell, named nil, which holds a string, or nil for a missing key. It has no value until
 * something changes it. */
#include "models/abridge_cells.h"
#include "models/cas.h"
#include "models/kv/kv.h"

static CellAccess access_of(const Summarizing *work, const LiveOperation *live) {
    uint32_t function = function_index(work, live);
    Value value = function == KV_DELETE ? VALUE_NIL : value_used(&live->operation), expected;
    if (function == KV_APPEND)
        return (CellAccess){CELL_APPENDED, VALUE_NIL, KV_APPEND, value, false};
    if (function == KV_CAS)
        value_as_cas(work->values, &live->operation, value, &expected, &value);
    return (CellAccess){function == KV_GET ? CELL_SHOWN : CELL_OVERWRITTEN, VALUE_NIL,
                        value == VALUE_NIL ? KV_DELETE : KV_PUT, value, false};
}

static void add_string(const Values *values, Value string, Text *text) {
    if (string != VALUE_NIL)
        text_append(text, value_text(values, string, NULL), length_of_string(values, string));
}

/* Only the appends after the last operation that shows the whole string are put together. */
static void advance(Summarizing *work, ObjectState *state, const TakenStep *steps, size_t count) {
    StateCell *cell = summary_cell(work, state, VALUE_NIL);
    work->items.count = 0;
    for (size_t i = 0; cell && i < count; i++) {
        const LiveOperation *live = &steps[i].live;
        if (has_failed(live))
            continue;
        CellAccess access = access_of(work, live);
        (access.kind == CELL_APPENDED ? cell_append
         : access.kind == CELL_SHOWN  ? cell_observe
                                      : cell_overwrite)(cell, live);
        if (access.kind == CELL_APPENDED) {
            summary_add_item(work, access.value);
        } else {
            cell->value = access.value;
            work->items.count = 0;
        }
    }
    if (!cell || !work->items.count)
        return;
    Text text = {0};
    add_string(work->values, cell->value == VALUE_ABSENT ? initial_or_nil(work->rules) : cell->value, &text);
    for (size_t i = 0; i < work->items.count; i++)
        add_string(work->values, work->items.items[i], &text);
    work->no_memory |= text.failed;
    cell->value =
        summary_checked(work, value_of_text(work->values, KIND_STRING, text_string(&text), text.length));
    text_free(&text);
}

/* Another --initial would change what a missing key holds. */
static void resume(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                   Resumption *resumption) {
    (void)next;
    Value value = state_value(state, VALUE_NIL);
    if (value != VALUE_ABSENT)
        resume_with(work, resumption, value == VALUE_NIL ? KV_DELETE : KV_PUT, value);
}

static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    return abridge_cells(work, operations, cut, access_of);
}

const Summarizer kv_summarizer = {.advance = advance, .resume = resume, .abridge = abridge};
