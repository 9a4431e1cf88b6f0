/* A pad is an added operation, of a process of its own, that stays open and so holds a slot. There are three
 * kinds, and each has its own reason for leaving the verdict alone:
 *
 * Independent: the pad only reads the initial state, or works on a cell that the case does not use. The pads
 *   can all go first, so an order of the case extends to the padded case. No operation of the case can tell
 *   whether a pad has run, so deleting the pads from an order of the padded case leaves an order of the case.
 *
 * Forced: short helper operations follow the pad's call and return at once, with results that are possible
 * only if the pad has had its effect. All this is over before the case begins, and leaves a state that the
 * case cannot tell from the initial one. What may be left of a pad is read-only. This needs real time.
 *
 * Paired (a mutex without real time): the pads are as many acquires as releases. Where any order is allowed,
 *   the verdict and the final state depend only on the difference between those two numbers.
 *
 * The search must also stay small, which rules out pads that could take effect in many orders or subsets.
 * That leaves no padding for a mutex under sequential consistency, for wr and wrr except under substep, or
 * for a concurrent queue without real time.
 *
 * The sweep gives each call the lowest free slot. The two layouts below use that to place the case's
 * operations. */
#include "padding.h"

#include <stdlib.h>

enum { SLOTS = 256, MOST_HELPERS = 2 };
enum { HELPER_PROCESS = 1000, FIRST_PAD_PROCESS };
enum { PAD_VALUE = 100, HELPER_VALUE = 99, PAD_CELL = MOST_CELLS }; /* the generator uses none of these */

/* More of these than a near miss has operations that need a slot at once. */
static const int border_slots[] = {0, 62, 63, 64, 65, 126, 127, 128, 129, 190, 191, 192, 193, 255};

/* ---- What to pad with ---- */

typedef struct {
    bool exists, paired;
    Op pad;
    Op helpers[MOST_HELPERS]; /* they run one after the other, just after the pad is called */
    int helper_count;
} Recipe;

static Recipe independent(Op pad) { return (Recipe){.exists = true, .pad = pad}; }

static Recipe forced(Op pad, Op helper) {
    return (Recipe){.exists = true, .pad = pad, .helpers = {helper}, .helper_count = 1};
}

/* Forced: each release needs an acquire before it. */
static Recipe mutex_recipe(ConditionId condition, int index) {
    if (keeps_real_time(condition))
        return forced((Op){.f = F_ACQUIRE}, (Op){.f = F_RELEASE});
    return (Recipe){.exists = condition != UNDER_SEQUENTIAL,
                    .paired = true,
                    .pad = {.f = index % 2 ? F_RELEASE : F_ACQUIRE}};
}

/* The helper reads the pad's value after its own write. No wr or wrr can read the initial state. */
static Recipe write_read_recipe(ModelId model, int index) {
    Datum value = PAD_VALUE + index;
    Op pad = {.f = model == MODEL_WR ? F_WR : F_WRR, .in = {1, {value}}, .out = {1, {value}}};
    if (model == MODEL_WRR)
        pad.out = (Data){2, {value, value}};
    Op helper = pad;
    helper.in.items[0] = HELPER_VALUE;
    return forced(pad, helper);
}

/* The helper is the pad's partner. Atomic operations have no partners, so there the pad only reads. */
static Recipe exchanger_recipe(ConditionId condition, int index) {
    Datum value = PAD_VALUE + index;
    if (condition == UNDER_LINEARIZABLE || !keeps_real_time(condition))
        return independent((Op){.f = F_EXCHANGE, .in = {1, {value}}, .out = {1, {NIL}}});
    return forced((Op){.f = F_EXCHANGE, .in = {1, {value}}, .out = {1, {HELPER_VALUE}}},
                  (Op){.f = F_EXCHANGE, .in = {1, {HELPER_VALUE}}, .out = {1, {value}}});
}

/* The helpers enqueue the pad's item, and then find the queue empty. */
static Recipe concurrent_queue_recipe(int index) {
    Data item = {1, {PAD_VALUE + index}};
    Recipe recipe = forced((Op){.f = F_DEQUEUE, .out = item}, (Op){.f = F_ENQUEUE, .in = item});
    recipe.helpers[recipe.helper_count++] = (Op){.f = F_DEQUEUE, .out = {1, {NIL}}};
    return recipe;
}

/* Independent. Each pad reads what the one before it wrote, so that the pads have only one order. With real
 * time a helper also forces each pad, which makes the search much smaller. */
static Recipe snapshot_isolation_recipe(ConditionId condition, int index) {
    Datum value = PAD_VALUE + index;
    Op pad = {.f = F_TXN,
              .in = {2, {NIL, value}},
              .out = {2, {index ? value - 1 : NIL}},
              .cells = {PAD_CELL, PAD_CELL}};
    Op helper = {.f = F_TXN, .in = {1, {NIL}}, .out = {1, {value}}, .cells = {PAD_CELL}};
    return keeps_real_time(condition) ? forced(pad, helper) : independent(pad);
}

static Recipe recipe_for(Rules rules, int index) {
    switch (rules.model) {
    case MODEL_REGISTER:
    case MODEL_CAS_REGISTER:
        return independent((Op){.f = F_READ, .out = {1, {NIL}}});
    case MODEL_COUNTER:
    case MODEL_SET:
        return independent((Op){.f = F_READ, .out = {1, {0}}});
    case MODEL_KV:
        return independent((Op){.f = F_GET, .out = {1, {EMPTY_STRING}}});
    case MODEL_FIFO_QUEUE:
    case MODEL_UNORDERED_QUEUE:
    case MODEL_PRIORITY_QUEUE:
        return independent((Op){.f = F_DEQUEUE, .out = {1, {NIL}}});
    case MODEL_STACK:
        return independent((Op){.f = F_POP, .out = {1, {NIL}}});
    case MODEL_MULTI_REGISTER:
    case MODEL_LIST_APPEND:
        return independent((Op){.f = F_TXN, .in = {1, {NIL}}, .out = {1, {NIL}}});
    case MODEL_MUTEX:
        return mutex_recipe(rules.condition, index);
    case MODEL_WR:
    case MODEL_WRR:
        return rules.condition == UNDER_SUBSTEP ? write_read_recipe(rules.model, index) : (Recipe){0};
    case MODEL_EXCHANGER:
        return exchanger_recipe(rules.condition, index);
    case MODEL_CONCURRENT_QUEUE:
        return keeps_real_time(rules.condition) ? concurrent_queue_recipe(index) : (Recipe){0};
    case MODEL_SNAPSHOT_ISOLATION:
        return snapshot_isolation_recipe(rules.condition, index);
    default:
        return (Recipe){0};
    }
}

bool can_pad(Rules rules) {
    return !rules.has_initial && rules.exact_nil_reads && recipe_for(rules, 0).exists;
}

/* ---- Writing the padded case, event by event ---- */

typedef struct {
    const TestCase *test;
    CaseEvent *events; /* the case's */
    int key;
    Op *ops; /* copies of the case's operations, and then the added ones */
    int count, now;
    Op *pads[SLOTS + 2];
    int pad_count;
} Writer;

static Writer start_writing(const TestCase *test) {
    Writer writer = {
        .test = test, .events = case_events(test), .key = test->ops[0].key, .count = test->count};
    writer.ops = allocate_zeroed(test->count + COUNT_OF(writer.pads) * (1 + MOST_HELPERS), sizeof(Op));
    for (int i = 0; i < test->count; i++)
        writer.ops[i] = test->ops[i];
    return writer;
}

static Op *call(Writer *writer, Op op, int process) {
    op.process = process;
    op.key = writer->key;
    op.call = writer->now++;
    op.end = NEVER;
    writer->ops[writer->count] = op;
    return &writer->ops[writer->count++];
}

static void call_pad(Writer *writer) {
    int index = writer->pad_count++;
    Recipe recipe = recipe_for(writer->test->rules, index);
    writer->pads[index] = call(writer, recipe.pad, FIRST_PAD_PROCESS + index);
    for (int i = 0; i < recipe.helper_count; i++) {
        Op *helper = call(writer, recipe.helpers[i], HELPER_PROCESS);
        helper->end = writer->now++;
    }
}

/* A pad that is left without its pair fails, and so has no effect. */
static void return_open_pads(Writer *writer) {
    if (recipe_for(writer->test->rules, 0).paired && writer->pad_count % 2)
        writer->pads[writer->pad_count - 1]->ending = ENDS_FAILED;
    for (int i = 0; i < writer->pad_count; i++)
        if (writer->pads[i]->end == NEVER)
            writer->pads[i]->end = writer->now++;
}

static void copy_event(Writer *writer, CaseEvent event) {
    Op *op = &writer->ops[event.op - writer->test->ops];
    *(event.ends ? &op->end : &op->call) = writer->now++;
}

static void copy_events_from(Writer *writer, int first) {
    for (const CaseEvent *event = writer->events + first; event->op; event++)
        copy_event(writer, *event);
}

static TestCase finish_writing(Writer *writer) {
    TestCase padded = case_of(writer->test->rules, writer->test->keyed, writer->ops, writer->count);
    free(writer->events);
    free(writer->ops);
    return padded;
}

/* ---- Layouts ---- */

static bool is_live(Rules rules, const Op *op) {
    return op->ending == ENDS_OK || (op->ending == ENDS_FAILED && op->f == F_CAS && rules.observe_failed_cas);
}

/* Whether the sweep of the padded object may give the operation a slot. Under sequential consistency it
 * sweeps all objects together, and a process has one slot for all its live operations. */
static bool may_take_slot(const Writer *writer, const Op *op) {
    Rules rules = writer->test->rules;
    bool sequential = rules.condition == UNDER_SEQUENTIAL;
    if (!sequential && op->key != writer->key)
        return false;
    if (op->ending == ENDS_CRASHED)
        return has_substeps(rules.model) || op->f == F_DRAIN;
    for (const Op *earlier = writer->test->ops; sequential && earlier < op; earlier++)
        if (earlier->process == op->process && is_live(rules, earlier))
            return false;
    return is_live(rules, op);
}

/* Fills `slots` with `count` of the border slots, in rising order. */
static void choose_slots(int *slots, int count, Random *random) {
    if (count > COUNT_OF(border_slots))
        abort();
    for (int i = 0, chosen = 0; chosen < count; i++)
        if (random_below(random, COUNT_OF(border_slots) - i) < count - chosen)
            slots[chosen++] = border_slots[i];
}

static int most_slots_in_use(const Writer *writer) {
    int in_use = 0, most = 0;
    for (const CaseEvent *event = writer->events; event->op; event++)
        if (may_take_slot(writer, event->op)) {
            in_use += !event->ends ? 1 : event->op->ending == ENDS_CRASHED ? 0 : -1;
            most = in_use > most ? in_use : most;
        }
    return most;
}

/* With real time: pads take every slot but the last, which their helpers need. Those in the chosen slots
 * return before the case begins, and the rest after it ends. */
static void lay_out_around(Writer *writer, Random *random) {
    int slots[COUNT_OF(border_slots)], count = most_slots_in_use(writer);
    choose_slots(slots, count, random);
    while (writer->pad_count < SLOTS - 1)
        call_pad(writer);
    for (int i = 0; i < count && slots[i] < writer->pad_count; i++)
        writer->pads[slots[i]]->end = writer->now++;
    copy_events_from(writer, 0);
    return_open_pads(writer);
}

/* The position of the last call in the padded object's first busy period. Sequential consistency and
 * serializability treat the whole history as one such period. */
static int last_call_of_first_period(const Writer *writer) {
    const TestCase *test = writer->test;
    if (test->rules.condition != UNDER_QUIESCENT)
        return test->ops[test->count - 1].call;
    int last_call = 0, busy_until = 0;
    for (const Op *op = test->ops; op < test->ops + test->count && op->call <= busy_until; op++)
        if (op->key == writer->key) {
            int end = op->ending == ENDS_CRASHED ? NEVER : op->end;
            busy_until = end > busy_until ? end : busy_until;
            last_call = op->call;
        }
    return last_call;
}

/* Without real time, a whole busy period is open at once and takes its slots in order of call. So pads are
 * called between the case's calls. They return just after the period's last call, so they do not lengthen it,
 * and they may still go first. */
static void lay_out_between(Writer *writer, Random *random) {
    int last_call = last_call_of_first_period(writer);
    int slots[COUNT_OF(border_slots)] = {0}, count = 0, placed = 0;
    for (int i = 0; i <= last_call; i++)
        count += !writer->events[i].ends && may_take_slot(writer, writer->events[i].op);
    choose_slots(slots, count, random);
    for (int i = 0; i <= last_call; i++) {
        CaseEvent event = writer->events[i];
        if (!event.ends && may_take_slot(writer, event.op)) {
            while (writer->pad_count + placed < slots[placed])
                call_pad(writer);
            placed++;
        }
        copy_event(writer, event);
    }
    while (writer->pad_count + placed < SLOTS)
        call_pad(writer);
    return_open_pads(writer);
    copy_events_from(writer, last_call + 1);
}

TestCase pad_to_limit(const TestCase *test, Random *random) {
    Writer writer = start_writing(test);
    (keeps_real_time(test->rules.condition) ? lay_out_around : lay_out_between)(&writer, random);
    return finish_writing(&writer);
}

TestCase pad_past_limit(const TestCase *test) {
    Writer writer = start_writing(test);
    while (writer.pad_count < COUNT_OF(writer.pads))
        call_pad(&writer);
    copy_events_from(&writer, 0);
    return_open_pads(&writer);
    return finish_writing(&writer);
}

int padded_position(const TestCase *padded, int event) {
    CaseEvent *events = case_events(padded);
    int position = 0;
    while (events[position].op->process >= HELPER_PROCESS || event-- > 0)
        position++;
    free(events);
    return position;
}
