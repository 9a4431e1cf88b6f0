/* The substep models follow sections 2.3, 5, 6 and 7 of Hackett, Wrench, Beschastnikh and Wei, "Substep
 * Linearizability" (arXiv 2610.16099). */
#include "specification.h"

#include "lists.h"

#include <stdlib.h>

enum { EVERY_PRODUCER = (1 << MOST_PRODUCERS) - 1, PROPOSED = 1, ACCEPTED = 2 };

static void add_item(State *state, Datum item, int producer) {
    if (state->count == MOST_HELD)
        abort();
    state->items[state->count] = item;
    state->tags[state->count++] = producer;
}

static Datum remove_item(State *state, int position) {
    Datum item = state->items[position];
    state->count--;
    for (int i = position; i < state->count; i++) {
        state->items[i] = state->items[i + 1];
        state->tags[i] = state->tags[i + 1];
    }
    state->items[state->count] = state->tags[state->count] = 0;
    return item;
}

State initial_state(Rules rules) {
    State state = {0};
    switch (rules.model) {
    case MODEL_COUNTER:
        state.value = rules.has_initial ? rules.initial : 0;
        break;
    case MODEL_KV:
        state.value = rules.has_initial ? rules.initial : EMPTY_STRING;
        state.items[0] = state.value == EMPTY_STRING ? EMPTY_STRING : NIL; /* what a missing key holds */
        break;
    case MODEL_SET:
        state.value = rules.has_initial ? 1 << rules.initial : 0;
        break;
    case MODEL_FIFO_QUEUE:
    case MODEL_UNORDERED_QUEUE:
    case MODEL_PRIORITY_QUEUE:
    case MODEL_STACK:
        if (rules.has_initial)
            add_item(&state, rules.initial, 0);
        break;
    case MODEL_MULTI_REGISTER:
    case MODEL_SNAPSHOT_ISOLATION:
        for (int cell = 0; cell < MOST_CELLS; cell++)
            state.items[cell] = rules.has_initial && cell == 0 ? rules.initial : NIL;
        break;
    case MODEL_LIST_APPEND:
        for (int cell = 0; cell < MOST_HELD; cell++)
            state.items[cell] = rules.has_initial && cell == 0 ? list_with(NIL, rules.initial) : NIL;
        break;
    default:
        state.value = rules.has_initial ? rules.initial : NIL;
    }
    return state;
}

int choice_count(ModelId model, const State *state) {
    if (model == MODEL_UNORDERED_QUEUE && state->count > 0)
        return state->count;
    if (model == MODEL_CONCURRENT_QUEUE)
        return 2 * MOST_PRODUCERS;
    return model == MODEL_EXCHANGER ? 2 : 1;
}

static void add_result(Progress *progress, Datum datum) {
    progress->out.items[progress->out.count++] = datum;
}

static StepOutcome finish_with(Progress *progress, Datum datum) {
    add_result(progress, datum);
    return STEP_FINAL;
}

static StepOutcome set_value(State *state, Datum value) {
    state->value = value;
    return STEP_FINAL;
}

/* No history reads a longer string that begins with a negative one, so -1 can stand for them all. */
static Datum concatenate(Datum string, Datum suffix) {
    if (string == NIL)
        return suffix;
    if (string < 0)
        return suffix == EMPTY_STRING ? string : -1;
    int letters = 31 - __builtin_clz((unsigned)suffix);
    return string << letters | (suffix ^ 1 << letters);
}

Datum operand_of_cas(ModelId model, const State *state, Datum datum) {
    return model == MODEL_KV && datum == NIL ? state->items[0] : datum;
}

static Datum take_next(ModelId model, State *state, int choice) {
    if (state->count == 0)
        return NIL;
    int position = model == MODEL_STACK ? state->count - 1 : choice;
    for (int i = 1; model == MODEL_PRIORITY_QUEUE && i < state->count; i++)
        if (state->items[i] < state->items[position])
            position = i;
    return remove_item(state, position);
}

static Datum peek(ModelId model, State state, int choice) { return take_next(model, &state, choice); }

/* One dequeue of a drain. A crashed one has no results, and so no limit on their number. */
static StepOutcome drain(ModelId model, State *state, const Op *op, Progress *progress, int choice) {
    if (state->count == 0)
        return STEP_FINAL;
    Datum item = take_next(model, state, choice);
    if (op->ending == ENDS_CRASHED)
        return STEP_TAKEN;
    if (progress->out.count == MOST_DATA)
        return STEP_BLOCKED;
    add_result(progress, item);
    return STEP_TAKEN;
}

static void run_transaction(const Op *op, State *cells, Progress *progress) {
    for (int i = 0; i < op->in.count; i++) {
        if (op->in.items[i] != NIL)
            cells->items[op->cells[i]] = op->in.items[i];
        add_result(progress, cells->items[op->cells[i]]);
    }
}

static StepOutcome append_and_read(const Op *op, State *lists, Progress *progress) {
    for (int i = 0; i < op->in.count; i++) {
        Datum *list = &lists->items[op->cells[i]];
        if (op->in.items[i] != NIL)
            *list = list_with(*list, op->in.items[i]);
        add_result(progress, *list);
    }
    return STEP_FINAL;
}

static StepOutcome atomic_step(ModelId model, State *state, const Op *op, Progress *progress, int choice) {
    Datum argument = op->in.items[0];
    switch (op->f) {
    case F_READ:
    case F_GET:
        return finish_with(progress, state->value);
    case F_WRITE:
    case F_PUT:
        return set_value(state, argument);
    case F_CAS:
        if (state->value != operand_of_cas(model, state, argument))
            return STEP_BLOCKED;
        return set_value(state, operand_of_cas(model, state, op->in.items[1]));
    case F_DELETE:
        return set_value(state, state->items[0]);
    case F_ACQUIRE:
        return state->value == NIL ? set_value(state, true) : STEP_BLOCKED;
    case F_RELEASE:
        return state->value != NIL ? set_value(state, NIL) : STEP_BLOCKED;
    case F_ADD:
        return set_value(state, model == MODEL_SET ? state->value | 1 << argument : state->value + argument);
    case F_APPEND:
        return set_value(state, concatenate(state->value, argument));
    case F_REMOVE:
        return set_value(state, state->value & ~(1 << argument));
    case F_CONTAINS:
        return finish_with(progress, state->value >> argument & 1);
    case F_ENQUEUE:
    case F_PUSH:
        add_item(state, argument, 0);
        return STEP_FINAL;
    case F_DEQUEUE:
    case F_POP:
        return finish_with(progress, take_next(model, state, choice));
    case F_PEEK:
        return finish_with(progress, peek(model, *state, choice));
    case F_DRAIN:
        return drain(model, state, op, progress, choice);
    case F_TXN:
        run_transaction(op, state, progress);
        return STEP_FINAL;
    default:
        abort();
    }
}

static StepOutcome write_then_read(State *state, const Op *op, Progress *progress) {
    if (progress->steps == 0)
        state->value = op->in.items[0];
    else
        add_result(progress, state->value);
    return progress->out.count == (op->f == F_WR ? 1 : 2) ? STEP_FINAL : STEP_TAKEN;
}

/* Either one step that gives nil, or an atomic triple: one proposes, another accepts, the first finishes. */
static StepOutcome exchange(State *state, const Op *op, Progress *progress, bool alone) {
    Datum offered = state->value;
    if (alone)
        return state->unfinished ? STEP_BLOCKED : finish_with(progress, NIL);
    if (state->unfinished == ACCEPTED && progress->steps == 1) {
        *state = (State){.value = NIL};
        return finish_with(progress, offered);
    }
    if (state->unfinished == ACCEPTED || progress->steps > 0)
        return STEP_BLOCKED;
    state->value = op->in.items[0];
    return ++state->unfinished == PROPOSED ? STEP_TAKEN : finish_with(progress, offered);
}

static StepOutcome take_head(State *state, const Op *op, Progress *progress, int producer) {
    int head = 0;
    while (head < state->count && state->tags[head] != producer)
        head++;
    if (head == state->count || op->f == F_SIZE || (op->f == F_DEQUEUE && progress->steps > 0))
        return STEP_BLOCKED;
    add_result(progress, remove_item(state, head));
    /* Seeing a sub-queue empty counts only after the last value taken from it. */
    if (progress->seen >> producer & 1)
        return STEP_BLOCKED;
    return op->f == F_DEQUEUE || progress->out.count == op->in.items[0] ? STEP_FINAL : STEP_TAKEN;
}

/* One step of a scan, which looks at each sub-queue once: a size, or a dequeue that finds too few items. */
static StepOutcome look_at(const State *state, const Op *op, Progress *progress, int producer) {
    if (progress->seen >> producer & 1)
        return STEP_BLOCKED;
    progress->seen |= 1 << producer;
    for (int i = 0; i < state->count; i++)
        progress->sum += state->tags[i] == producer;
    if (op->f != F_SIZE && progress->sum > 0)
        return STEP_BLOCKED;
    if (progress->seen != EVERY_PRODUCER)
        return STEP_TAKEN;
    return op->f == F_DEQUEUE_BULK ? STEP_FINAL
                                   : finish_with(progress, op->f == F_SIZE ? progress->sum : NIL);
}

static StepOutcome concurrent_queue_step(State *state, const Op *op, Progress *progress, int choice) {
    if (op->f != F_ENQUEUE && op->f != F_ENQUEUE_BULK)
        return choice < MOST_PRODUCERS ? take_head(state, op, progress, choice)
                                       : look_at(state, op, progress, choice - MOST_PRODUCERS);
    if (choice > 0)
        return STEP_BLOCKED;
    if (op->in.count > 0)
        add_item(state, op->in.items[progress->steps], op->process);
    return progress->steps + 1 < op->in.count ? STEP_TAKEN : STEP_FINAL;
}

/* Unlike the paper's, the snapshot also holds the versions of the cells that are only written. */
static StepOutcome snapshot_then_commit(State *state, const Op *op, Progress *progress) {
    State before = *state;
    if (progress->steps == 0) {
        for (int cell = 0; cell < MOST_CELLS; cell++)
            progress->versions[cell] = state->tags[cell];
        run_transaction(op, &before, progress);
        return STEP_TAKEN;
    }
    for (int i = 0; i < op->in.count; i++) {
        int cell = op->cells[i];
        if (op->in.items[i] == NIL)
            continue;
        if (before.tags[cell] != progress->versions[cell])
            return STEP_BLOCKED;
        state->items[cell] = op->in.items[i];
        state->tags[cell] = before.tags[cell] + 1;
    }
    return STEP_FINAL;
}

StepOutcome take_substep(ModelId model, State *state, const Op *op, Progress *progress, int choice) {
    StepOutcome outcome;
    if (model == MODEL_WR || model == MODEL_WRR)
        outcome = write_then_read(state, op, progress);
    else if (model == MODEL_EXCHANGER)
        outcome = exchange(state, op, progress, choice == 0);
    else if (model == MODEL_CONCURRENT_QUEUE)
        outcome = concurrent_queue_step(state, op, progress, choice);
    else if (model == MODEL_LIST_APPEND)
        outcome = append_and_read(op, state, progress);
    else if (model == MODEL_SNAPSHOT_ISOLATION)
        outcome = snapshot_then_commit(state, op, progress);
    else
        outcome = atomic_step(model, state, op, progress, choice);
    progress->steps++;
    return outcome;
}
