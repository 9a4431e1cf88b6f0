/* A set has a cell for each element, which is true while that is in it. */
#include "models/abridge_cells.h"
#include "models/set/set.h"

/* An operation on one element. A read of the whole set uses no cell. */
static CellAccess access_of(const Summarizing *work, const LiveOperation *live) {
    uint32_t function = function_index(work, live);
    Value element = value_used(&live->operation), answer = function == SET_F_ADD ? VALUE_TRUE : VALUE_FALSE;
    if (function == SET_F_READ ||
        (function == SET_F_CONTAINS && !value_as_pair(work->values, element, &element, &answer)))
        return (CellAccess){.kind = CELL_UNUSED};
    return (CellAccess){function == SET_F_CONTAINS ? CELL_SHOWN : CELL_OVERWRITTEN, element,
                        answer == VALUE_TRUE ? SET_F_ADD : SET_F_REMOVE, element,
                        answer != VALUE_TRUE && !value_count(work->values, initial_or_nil(work->rules))};
}

static void begin(Summarizing *work, ObjectState *state) {
    Value initial = initial_or_nil(work->rules);
    for (size_t i = 0; i < value_count(work->values, initial); i++) {
        StateCell *cell = summary_cell(work, state, value_item(work->values, initial, i));
        if (cell)
            cell->value = VALUE_TRUE;
    }
}

/* Two additions of an element leave the same in either order, and so do two removals. */
static void take_update(StateCell *cell, const LiveOperation *live, Value value) {
    bool is_certain = cell->value == value && cell->unconfirmed_since == EVENT_NEVER;
    cell_overwrite(cell, live);
    if (is_certain)
        cell->unconfirmed_since = EVENT_NEVER;
    cell->value = value;
}

static void advance(Summarizing *work, ObjectState *state, const TakenStep *steps, size_t count) {
    const LiveOperation *whole_read = NULL;
    for (size_t i = 0; i < count; i++) {
        const LiveOperation *live = &steps[i].live;
        CellAccess access = access_of(work, live);
        whole_read = access.kind == CELL_UNUSED ? live : whole_read;
        if (access.kind == CELL_UNUSED || (access.kind == CELL_SHOWN && !state->cells.count))
            continue;
        StateCell *cell = summary_cell(work, state, access.cell);
        if (cell && access.kind == CELL_SHOWN)
            cell_observe(cell, live);
        else if (cell)
            take_update(cell, live, access.function == SET_F_ADD ? VALUE_TRUE : VALUE_ABSENT);
    }
    for (size_t i = 0; whole_read && i < state->cells.count; i++)
        if (state->cells.items[i].changed_until < whole_read->call.event)
            cell_observe(&state->cells.items[i], whole_read);
}

static void resume(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                   Resumption *resumption) {
    bool reads_all = false;
    work->items.count = 0;
    for (size_t i = 0; i < next->count && !reads_all; i++) {
        if (!has_succeeded(&next->items[i]))
            continue;
        CellAccess access = access_of(work, &next->items[i]);
        reads_all = access.kind == CELL_UNUSED;
        if (access.kind == CELL_SHOWN && state_value(state, access.cell) == VALUE_TRUE)
            summary_add_item(work, access.cell);
    }
    for (size_t i = 0; reads_all && i < state->cells.count; i++)
        if (state->cells.items[i].value == VALUE_TRUE)
            summary_add_item(work, state->cells.items[i].name);
    resumption->initial = summary_of_items(work, KIND_VECTOR);
}

static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    return abridge_cells(work, operations, cut, access_of);
}

/* ---- Substitutes ---- */

typedef struct {
    Summarizing *work;
    Index *elements; /* all that are named */
    ARRAY(uint64_t)
    in_since; /* by element: the event from which on it is certainly in the set, or EVENT_NEVER */
    ARRAY(bool) is_removed; /* by element: perhaps, and then that says nothing */
    bool has_open_removal;  /* which may come to be of any element */
} ElementSurvey;

static void note_element(ElementSurvey *survey, Value element, uint64_t in_since, bool is_removed) {
    uint32_t number = index_add(survey->elements, element);
    if (survey->elements->failed ||
        (number >= survey->in_since.count &&
         !(ARRAY_PUSH(survey->is_removed, false) && ARRAY_PUSH(survey->in_since, EVENT_NEVER)))) {
        survey->work->no_memory = true;
        return;
    }
    survey->in_since.items[number] = MIN(survey->in_since.items[number], in_since);
    survey->is_removed.items[number] |= is_removed;
}

/* Lists in `work->items` the elements that a result shows to be in the set. */
static void list_shown(Summarizing *work, const LiveOperation *live) {
    work->items.count = 0;
    if (!has_succeeded(live))
        return;
    CellAccess access = access_of(work, live);
    if (access.kind == CELL_SHOWN && access.function == SET_F_ADD)
        summary_add_item(work, access.cell);
    for (size_t i = 0; access.kind == CELL_UNUSED && i < value_count(work->values, live->operation.output);
         i++)
        summary_add_item(work, value_item(work->values, live->operation.output, i));
}

static void survey_elements(ElementSurvey *survey, const LiveOperations *operations) {
    Summarizing *work = survey->work;
    Value initial = initial_or_nil(work->rules);
    index_clear(survey->elements);
    for (size_t i = 0; i < value_count(work->values, initial); i++)
        note_element(survey, value_item(work->values, initial, i), 0, false);
    for (size_t i = 0; i < operations->count && !work->no_memory; i++) {
        const LiveOperation *live = &operations->items[i];
        uint32_t function = function_index(work, live);
        bool removes = function == SET_F_REMOVE;
        if ((function == SET_F_ADD || removes) && !has_failed(live))
            note_element(survey, value_used(&live->operation),
                         has_succeeded(live) ? live->completion.event : EVENT_NEVER, removes);
        survey->has_open_removal |= removes && live->is_open;
        list_shown(work, live);
        for (size_t j = 0; j < work->items.count; j++)
            note_element(survey, work->items.items[j], EVENT_NEVER, false);
    }
}

static bool is_certainly_in(const ElementSurvey *survey, Value element, uint64_t event) {
    uint32_t number = index_find(survey->elements, element);
    return number < survey->in_since.count && survey->in_since.items[number] < event &&
           !survey->is_removed.items[number] && !survey->has_open_removal;
}

/* An addition is of use only for a result that shows an element which was not certainly there. A removal may
 * be for any element that is named. */
static void list_substitutes(Summarizing *work, const LiveOperations *operations, const LiveOperation *open,
                             LiveOperations *substitutes) {
    ElementSurvey survey = {.work = work, .elements = &work->indexes[1]};
    uint32_t function = function_index(work, open);
    survey_elements(&survey, operations);
    for (size_t i = survey.in_since.count; function == SET_F_REMOVE && i-- > 0;)
        add_substitute(work, substitutes, open, function, (Value)survey.elements->keys.items[i]);
    for (size_t i = operations->count; function == SET_F_ADD && i-- > 0;) {
        const LiveOperation *live = &operations->items[i];
        list_shown(work, live);
        for (size_t j = 0; !succeeded_before(live, open->call.event) && j < work->items.count; j++)
            if (!is_certainly_in(&survey, work->items.items[j], live->call.event))
                add_substitute(work, substitutes, open, function, work->items.items[j]);
    }
    add_substitute(work, substitutes, open, function, open->operation.input);
    ARRAY_FREE(survey.in_since);
    ARRAY_FREE(survey.is_removed);
}

const Summarizer set_summarizer = {.begin = begin,
                                   .advance = advance,
                                   .resume = resume,
                                   .abridge = abridge,
                                   .list_substitutes = list_substitutes};
