/* The substep models follow sections 2.3, 5, 6 and 7 of Hackett, Wrench, Beschastnikh and Wei, "Substep
 * Linearizability" (arXiv 2610.16099). */
#include "specification.h"

#include <stdlib.h>

enum { EVERY_PRODUCER = (1 << MOST_PRODUCERS) - 1, PROPOSED = 1, ACCEPTED = 2 };

static void hold(Thing *thing, Datum item, int producer) {
    if (thing->count == MOST_HELD)
        abort();
    thing->items[thing->count] = item;
    thing->marks[thing->count++] = producer;
}

static Datum give_up(Thing *thing, int position) {
    Datum item = thing->items[position];
    thing->count--;
    for (int i = position; i < thing->count; i++) {
        thing->items[i] = thing->items[i + 1];
        thing->marks[i] = thing->marks[i + 1];
    }
    thing->items[thing->count] = thing->marks[thing->count] = 0;
    return item;
}

Thing thing_at_start(Rules rules) {
    Thing thing = {0};
    switch (rules.model) {
    case OF_COUNTER:
        thing.value = rules.preset ? rules.initial : 0;
        break;
    case OF_KV:
        thing.value = rules.preset ? rules.initial : EMPTY_STRING;
        break;
    case OF_SET:
        thing.value = rules.preset ? 1 << rules.initial : 0;
        break;
    case OF_FIFO_QUEUE:
    case OF_UNORDERED_QUEUE:
    case OF_PRIORITY_QUEUE:
    case OF_STACK:
        if (rules.preset)
            hold(&thing, rules.initial, 0);
        break;
    case OF_MULTI_REGISTER:
    case OF_SNAPSHOT_ISOLATION:
        for (int cell = 0; cell < MOST_CELLS; cell++)
            thing.items[cell] = rules.preset && cell == 0 ? rules.initial : NIL;
        break;
    default:
        thing.value = rules.preset ? rules.initial : NIL;
    }
    return thing;
}

int choice_count(Of model, const Thing *thing) {
    if (model == OF_UNORDERED_QUEUE && thing->count > 0)
        return thing->count;
    if (model == OF_CONCURRENT_QUEUE)
        return 2 * MOST_PRODUCERS;
    return model == OF_EXCHANGER ? 2 : 1;
}

static void report(Stage *stage, Datum datum) { stage->out.items[stage->out.count++] = datum; }

static Stepped answer(Stage *stage, Datum datum) {
    report(stage, datum);
    return STEP_FINAL;
}

static Stepped become(Thing *thing, Datum value) {
    thing->value = value;
    return STEP_FINAL;
}

static Datum concatenate(Datum string, Datum suffix) {
    int letters = 31 - __builtin_clz((unsigned)suffix);
    return string << letters | (suffix ^ 1 << letters);
}

static Datum take_next(Of model, Thing *thing, int choice) {
    if (thing->count == 0)
        return NIL;
    int position = model == OF_STACK ? thing->count - 1 : choice;
    for (int i = 1; model == OF_PRIORITY_QUEUE && i < thing->count; i++)
        if (thing->items[i] < thing->items[position])
            position = i;
    return give_up(thing, position);
}

static void interpret(const Op *op, Thing *cells, Stage *stage) {
    for (int i = 0; i < op->in.count; i++) {
        if (op->in.items[i] != NIL)
            cells->items[op->cells[i]] = op->in.items[i];
        report(stage, cells->items[op->cells[i]]);
    }
}

static Stepped atomic_step(Of model, Thing *thing, const Op *op, Stage *stage, int choice) {
    Datum argument = op->in.items[0];
    switch (op->verb) {
    case DO_READ:
    case DO_GET:
        return answer(stage, thing->value);
    case DO_WRITE:
    case DO_PUT:
        return become(thing, argument);
    case DO_CAS:
        return thing->value == argument ? become(thing, op->in.items[1]) : STEP_BLOCKED;
    case DO_ACQUIRE:
        return thing->value == NIL ? become(thing, true) : STEP_BLOCKED;
    case DO_RELEASE:
        return thing->value != NIL ? become(thing, NIL) : STEP_BLOCKED;
    case DO_ADD:
        return become(thing, model == OF_SET ? thing->value | 1 << argument : thing->value + argument);
    case DO_APPEND:
        return become(thing, concatenate(thing->value, argument));
    case DO_REMOVE:
        return become(thing, thing->value & ~(1 << argument));
    case DO_CONTAINS:
        return answer(stage, thing->value >> argument & 1);
    case DO_ENQUEUE:
    case DO_PUSH:
        hold(thing, argument, 0);
        return STEP_FINAL;
    case DO_DEQUEUE:
    case DO_POP:
        return answer(stage, take_next(model, thing, choice));
    case DO_TXN:
        interpret(op, thing, stage);
        return STEP_FINAL;
    default:
        abort();
    }
}

static Stepped write_then_read(Thing *thing, const Op *op, Stage *stage) {
    if (stage->steps == 0)
        thing->value = op->in.items[0];
    else
        report(stage, thing->value);
    return stage->out.count == (op->verb == DO_WR ? 1 : 2) ? STEP_FINAL : STEP_TAKEN;
}

/* Either one step that gives nil, or an atomic triple: one proposes, another accepts, the first finishes. */
static Stepped exchange(Thing *thing, const Op *op, Stage *stage, bool alone) {
    Datum offered = thing->value;
    if (alone)
        return thing->unfinished ? STEP_BLOCKED : answer(stage, NIL);
    if (thing->unfinished == ACCEPTED && stage->steps == 1) {
        *thing = (Thing){.value = NIL};
        return answer(stage, offered);
    }
    if (thing->unfinished == ACCEPTED || stage->steps > 0)
        return STEP_BLOCKED;
    thing->value = op->in.items[0];
    return ++thing->unfinished == PROPOSED ? STEP_TAKEN : answer(stage, offered);
}

static Stepped take_head(Thing *thing, const Op *op, Stage *stage, int producer) {
    int head = 0;
    while (head < thing->count && thing->marks[head] != producer)
        head++;
    if (head == thing->count || op->verb == DO_SIZE || (op->verb == DO_DEQUEUE && stage->steps > 0))
        return STEP_BLOCKED;
    report(stage, give_up(thing, head));
    /* Seeing a sub-queue empty counts only after the last value taken from it. */
    if (stage->seen >> producer & 1)
        return STEP_BLOCKED;
    return op->verb == DO_DEQUEUE || stage->out.count == op->in.items[0] ? STEP_FINAL : STEP_TAKEN;
}

static Stepped look_at(const Thing *thing, const Op *op, Stage *stage, int producer) {
    if (stage->seen >> producer & 1)
        return STEP_BLOCKED;
    stage->seen |= 1 << producer;
    for (int i = 0; i < thing->count; i++)
        stage->sum += thing->marks[i] == producer;
    if (op->verb != DO_SIZE && stage->sum > 0)
        return STEP_BLOCKED;
    if (stage->seen != EVERY_PRODUCER)
        return STEP_TAKEN;
    return op->verb == DO_DEQUEUE_BULK ? STEP_FINAL : answer(stage, op->verb == DO_SIZE ? stage->sum : NIL);
}

static Stepped concurrent_queue_step(Thing *thing, const Op *op, Stage *stage, int choice) {
    if (op->verb != DO_ENQUEUE && op->verb != DO_ENQUEUE_BULK)
        return choice < MOST_PRODUCERS ? take_head(thing, op, stage, choice)
                                       : look_at(thing, op, stage, choice - MOST_PRODUCERS);
    if (choice > 0)
        return STEP_BLOCKED;
    if (op->in.count > 0)
        hold(thing, op->in.items[stage->steps], op->process);
    return stage->steps + 1 < op->in.count ? STEP_TAKEN : STEP_FINAL;
}

/* Unlike the paper's, the snapshot also holds the versions of the cells that are only written. */
static Stepped snapshot_then_commit(Thing *thing, const Op *op, Stage *stage) {
    Thing before = *thing;
    if (stage->steps == 0) {
        for (int cell = 0; cell < MOST_CELLS; cell++)
            stage->versions[cell] = thing->marks[cell];
        interpret(op, &before, stage);
        return STEP_TAKEN;
    }
    for (int i = 0; i < op->in.count; i++) {
        int cell = op->cells[i];
        if (op->in.items[i] == NIL)
            continue;
        if (before.marks[cell] != stage->versions[cell])
            return STEP_BLOCKED;
        thing->items[cell] = op->in.items[i];
        thing->marks[cell] = before.marks[cell] + 1;
    }
    return STEP_FINAL;
}

Stepped take_substep(Of model, Thing *thing, const Op *op, Stage *stage, int choice) {
    Stepped stepped;
    if (model == OF_WR || model == OF_WRR)
        stepped = write_then_read(thing, op, stage);
    else if (model == OF_EXCHANGER)
        stepped = exchange(thing, op, stage, choice == 0);
    else if (model == OF_CONCURRENT_QUEUE)
        stepped = concurrent_queue_step(thing, op, stage, choice);
    else if (model == OF_SNAPSHOT_ISOLATION)
        stepped = snapshot_then_commit(thing, op, stage);
    else
        stepped = atomic_step(model, thing, op, stage, choice);
    stage->steps++;
    return stepped;
}
