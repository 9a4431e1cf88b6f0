/* A register is one cell, named nil. It has no value until something is written. */
#include "models/abridge_cells.h"
#include "models/register/register.h"

static CellAccess access_of(const Summarizing *work, const LiveOperation *live) {
    CellAccess access = {CELL_OVERWRITTEN, VALUE_NIL, REGISTER_WRITE, value_used(&live->operation), false};
    Value expected;
    uint32_t function = function_index(work, live);
    if (function == REGISTER_CAS)
        value_as_cas(work->values, &live->operation, access.value, &expected, &access.value);
    else if (function == REGISTER_READ)
        access.kind = access.value != VALUE_NIL || work->rules->exact_nil_reads ? CELL_SHOWN : CELL_UNUSED;
    return access;
}

static void advance(Summarizing *work, ObjectState *state, const TakenStep *steps, size_t count) {
    StateCell *cell = summary_cell(work, state, VALUE_NIL);
    for (size_t i = 0; cell && i < count; i++) {
        const LiveOperation *live = &steps[i].live;
        CellAccess access = has_failed(live) ? (CellAccess){.kind = CELL_UNUSED} : access_of(work, live);
        if (access.kind == CELL_SHOWN)
            cell_observe(cell, live);
        if (access.kind == CELL_OVERWRITTEN) {
            cell_overwrite(cell, live);
            cell->value = access.value;
        }
    }
}

static void resume(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                   Resumption *resumption) {
    (void)work, (void)next;
    if (state_value(state, VALUE_NIL) != VALUE_ABSENT)
        resumption->initial = state_value(state, VALUE_NIL);
}

static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    return abridge_cells(work, operations, cut, access_of);
}

/* A cas that may name any two values can do just what a write of any value can. The values that nothing
 * expects are all alike, so one stands for them. */
static void list_substitutes(Summarizing *work, const LiveOperations *operations, const LiveOperation *open,
                             LiveOperations *substitutes) {
    static const char other[] = "linsweep/other";
    for (size_t i = operations->count; i-- > 0;) {
        const LiveOperation *live = &operations->items[i];
        if (has_failed(live) || succeeded_before(live, open->call.event))
            continue;
        Value expected = value_used(&live->operation), next;
        uint32_t function = function_index(work, live);
        if (function == REGISTER_CAS
                ? value_as_cas(work->values, &live->operation, expected, &expected, &next)
                : function == REGISTER_READ && has_succeeded(live))
            add_substitute(work, substitutes, open, REGISTER_WRITE, expected);
    }
    add_substitute(work, substitutes, open, REGISTER_WRITE,
                   summary_checked(work, value_of_text(work->values, KIND_KEYWORD, other, sizeof other - 1)));
}

const Summarizer register_summarizer = {
    .advance = advance, .resume = resume, .abridge = abridge, .list_substitutes = list_substitutes};
