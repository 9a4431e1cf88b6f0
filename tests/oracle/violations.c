/* At a random point of a simulated run, one more client runs a short script, which gives a valid history.
 * Then a few of the script's results are falsified. Each script writes values that no other operation does,
 * and its own operations do not overlap. So the reason above each one holds whatever the other clients do,
 * crashed or not. */
#include "violations.h"

#include "lists.h"

#include <stdlib.h>

/* The clients write nothing below -1, and all that they add to a counter comes to far less than half of
 * these. */
enum { A = -100000002, B, C };
enum { ELEMENT = MOST_MEMBERS - 1 }; /* of a set; the clients use the lowest few */

typedef enum {
    KEEP,
    REPLACE_RESULT, /* its last result becomes `value` */
    SHIFT_RESULT,   /* `value` is added to its last result */
    ADD_ELEMENT,    /* `value` is appended to its last result */
    DROP_ELEMENT,   /* `value` is taken out of its last result, if it is there */
    REPORT_FAILED,
    REPORT_OK,
    REPORT_OK_IF_NEEDED /* a mutex's; see acquires_when_held */
} FalsehoodKind;

typedef struct {
    FalsehoodKind kind;
    Datum value;
} Falsehood;

typedef struct {
    ModelId model;
    Script script;
    Falsehood falsehoods[MOST_SCRIPT_OPS]; /* one for each operation of the script */
} Plan;

static void run_falsified(Plan *plan, Op op, FalsehoodKind kind, Datum value) {
    plan->falsehoods[plan->script.count] = (Falsehood){kind, value};
    plan->script.ops[plan->script.count++] = op;
}

static void run(Plan *plan, Op op) { run_falsified(plan, op, KEEP, 0); }
static void run_returning(Plan *plan, Op op, Datum result) {
    run_falsified(plan, op, REPLACE_RESULT, result);
}
static Op op_with(FunctionId f, Datum argument) { return (Op){.f = f, .in = {1, {argument}}}; }

/* ---- Models that hold one value, or hand one over ---- */

static Op write_op(const Plan *plan, Datum value) {
    static const FunctionId functions[MODEL_COUNT] = {[MODEL_REGISTER] = F_WRITE,
                                                      [MODEL_CAS_REGISTER] = F_WRITE,
                                                      [MODEL_KV] = F_PUT,
                                                      [MODEL_MULTI_REGISTER] = F_TXN,
                                                      [MODEL_SNAPSHOT_ISOLATION] = F_TXN,
                                                      [MODEL_WR] = F_WR,
                                                      [MODEL_WRR] = F_WRR,
                                                      [MODEL_EXCHANGER] = F_EXCHANGE};
    return op_with(functions[plan->model], value);
}

/* wr, wrr and exchanger have one operation, which both writes and reads. */
static Op read_op(const Plan *plan) {
    Op write = write_op(plan, C);
    if (write.f == F_WRITE || write.f == F_PUT)
        return (Op){.f = write.f == F_PUT ? F_GET : F_READ};
    return write.f == F_TXN ? op_with(F_TXN, NIL) : write;
}

/* The only write of A is overwritten before the read begins. */
static void stale_read(Plan *plan) {
    run(plan, write_op(plan, A));
    run(plan, write_op(plan, B));
    run_returning(plan, read_op(plan), A);
}

/* The only write of A begins after the read has returned. */
static void future_read(Plan *plan) {
    run_returning(plan, read_op(plan), A);
    run(plan, write_op(plan, A));
}

/* The only write of A failed. */
static void aborted_read(Plan *plan) {
    run_falsified(plan, write_op(plan, A), REPORT_FAILED, 0);
    run_returning(plan, read_op(plan), A);
}

/* A is written once, so only one cas can replace it. */
static void double_cas(Plan *plan) {
    run(plan, write_op(plan, A));
    run(plan, (Op){.f = F_CAS, .in = {2, {A, B}}});
    run_falsified(plan, (Op){.f = F_CAS, .in = {2, {A, C}}}, REPORT_OK, 0);
}

/* The reader sees the second transaction's write to one cell, and the first's to the other. */
static void fractured_read(Plan *plan) {
    run(plan, (Op){.f = F_TXN, .in = {2, {A, A}}, .cells = {0, 1}});
    run(plan, (Op){.f = F_TXN, .in = {2, {B, B}}, .cells = {0, 1}});
    run_returning(plan, (Op){.f = F_TXN, .in = {2, {NIL, NIL}}, .cells = {0, 1}}, A);
}

/* ---- Lists ---- */

static void lost_append(Plan *plan) {
    run(plan, op_with(F_TXN, A));
    run_falsified(plan, op_with(F_TXN, NIL), DROP_ELEMENT, A);
}

static void future_append(Plan *plan) {
    run_falsified(plan, op_with(F_TXN, NIL), ADD_ELEMENT, A);
    run(plan, op_with(F_TXN, A));
}

/* The read is left as it is, with A. */
static void aborted_append(Plan *plan) {
    run_falsified(plan, op_with(F_TXN, A), REPORT_FAILED, 0);
    run_falsified(plan, op_with(F_TXN, NIL), DROP_ELEMENT, B);
}

/* The reader sees the first of two appends that are made together, to one list or to two. */
static void half_seen_appends(Plan *plan, int second_cell) {
    run(plan, (Op){.f = F_TXN, .in = {2, {A, B}}, .cells = {0, second_cell}});
    run_falsified(plan, (Op){.f = F_TXN, .in = {2, {NIL, NIL}}, .cells = {0, second_cell}}, DROP_ELEMENT, B);
}

static void intermediate_list(Plan *plan) { half_seen_appends(plan, 0); }
static void fractured_lists(Plan *plan) { half_seen_appends(plan, 1); }

/* ---- Mutex ---- */

/* Between every two of these acquires there must be a release, and only one that is open or crashed could
 * take effect there. With n such releases, n + 2 acquires cannot all succeed, so that many are reported to.
 */
static void acquires_when_held(Plan *plan) {
    while (plan->script.count < MOST_SCRIPT_OPS)
        run_falsified(plan, (Op){.f = F_ACQUIRE}, REPORT_OK_IF_NEEDED, 0);
}

/* The same, with acquires and releases swapped. */
static void releases_when_free(Plan *plan) {
    while (plan->script.count < MOST_SCRIPT_OPS)
        run_falsified(plan, (Op){.f = F_RELEASE}, REPORT_OK_IF_NEEDED, 0);
}

/* Of the other clients' operations that undo `op`, how many could take effect during the script. */
static int possible_opposites(const TestCase *test, const Op *op) {
    int count = 0;
    for (const Op *other = test->ops; other < op; other++)
        count += other->f != op->f &&
                 (other->ending == ENDS_CRASHED || (other->ending == ENDS_OK && other->end > op->call));
    return count;
}

/* ---- Counter: a sum shows how often A is in it ---- */

static void lost_add(Plan *plan) {
    run(plan, op_with(F_ADD, A));
    run_falsified(plan, (Op){.f = F_READ}, SHIFT_RESULT, -A);
}

static void duplicated_add(Plan *plan) {
    run(plan, op_with(F_ADD, A));
    run_falsified(plan, (Op){.f = F_READ}, SHIFT_RESULT, A);
}

static void future_add(Plan *plan) {
    run_falsified(plan, (Op){.f = F_READ}, SHIFT_RESULT, A);
    run(plan, op_with(F_ADD, A));
}

/* ---- Set: only the script adds or removes ELEMENT ---- */

static void lost_element(Plan *plan) {
    run(plan, op_with(F_ADD, ELEMENT));
    run_falsified(plan, (Op){.f = F_READ}, SHIFT_RESULT, -(1 << ELEMENT));
}

static void revived_element(Plan *plan) {
    run(plan, op_with(F_ADD, ELEMENT));
    run(plan, op_with(F_REMOVE, ELEMENT));
    run_returning(plan, op_with(F_CONTAINS, ELEMENT), true);
}

static void future_element(Plan *plan) {
    run_returning(plan, op_with(F_CONTAINS, ELEMENT), true);
    run(plan, op_with(F_ADD, ELEMENT));
}

/* ---- Containers: the script begins and ends with the container empty ---- */

static Op add_op(const Plan *plan, Datum item) {
    return op_with(plan->model == MODEL_STACK ? F_PUSH : F_ENQUEUE, item);
}
static Op remove_op(const Plan *plan) { return (Op){.f = plan->model == MODEL_STACK ? F_POP : F_DEQUEUE}; }

/* A goes in once and comes out twice. */
static void duplicated_item(Plan *plan) {
    run(plan, add_op(plan, A));
    run(plan, remove_op(plan));
    run_returning(plan, remove_op(plan), A);
}

/* The container is said to be empty after A has gone in, and before it comes out. */
static void overlooked_item(Plan *plan) {
    run(plan, add_op(plan, A));
    run_returning(plan, remove_op(plan), NIL);
    run_returning(plan, remove_op(plan), A);
}

/* A comes out before it goes in. */
static void future_item(Plan *plan) {
    run_returning(plan, remove_op(plan), A);
    run(plan, add_op(plan, A));
    run_returning(plan, remove_op(plan), NIL);
}

/* Both are in before either comes out. A is the older and the lesser, so it must come first; from a stack,
 * last. */
static void reordered_items(Plan *plan) {
    bool is_stack = plan->model == MODEL_STACK;
    run(plan, add_op(plan, A));
    run(plan, add_op(plan, B));
    run_returning(plan, remove_op(plan), is_stack ? A : B);
    run_returning(plan, remove_op(plan), is_stack ? B : A);
}

/* ---- Planting ---- */

#define ONLY(model) (1U << MODEL_##model)
#define TRANSACTIONS (ONLY(MULTI_REGISTER) | ONLY(SNAPSHOT_ISOLATION))
#define SINGLE_VALUES                                                                                        \
    (ONLY(REGISTER) | ONLY(CAS_REGISTER) | ONLY(KV) | TRANSACTIONS | ONLY(WR) | ONLY(WRR) | ONLY(EXCHANGER))
#define ORDERED_CONTAINERS (ONLY(FIFO_QUEUE) | ONLY(PRIORITY_QUEUE) | ONLY(STACK) | ONLY(CONCURRENT_QUEUE))
#define CONTAINERS (ORDERED_CONTAINERS | ONLY(UNORDERED_QUEUE))

static const struct {
    void (*write_plan)(Plan *plan);
    unsigned models;
} violations[] = {
    {stale_read, SINGLE_VALUES},
    {future_read, SINGLE_VALUES},
    {aborted_read, SINGLE_VALUES},
    {double_cas, ONLY(CAS_REGISTER)},
    {fractured_read, TRANSACTIONS},
    {lost_append, ONLY(LIST_APPEND)},
    {future_append, ONLY(LIST_APPEND)},
    {aborted_append, ONLY(LIST_APPEND)},
    {intermediate_list, ONLY(LIST_APPEND)},
    {fractured_lists, ONLY(LIST_APPEND)},
    {acquires_when_held, ONLY(MUTEX)},
    {releases_when_free, ONLY(MUTEX)},
    {lost_add, ONLY(COUNTER)},
    {duplicated_add, ONLY(COUNTER)},
    {future_add, ONLY(COUNTER)},
    {lost_element, ONLY(SET)},
    {revived_element, ONLY(SET)},
    {future_element, ONLY(SET)},
    {duplicated_item, CONTAINERS},
    {overlooked_item, CONTAINERS},
    {future_item, CONTAINERS},
    {reordered_items, ORDERED_CONTAINERS},
};

int violation_count(ModelId model) {
    int count = 0;
    for (int i = 0; i < COUNT_OF(violations); i++)
        count += (int)(violations[i].models >> model & 1);
    return count;
}

static Plan plan_for(ModelId model, int kind) {
    Plan plan = {.model = model, .script.drains = CONTAINERS >> model & 1};
    for (int i = 0; i < COUNT_OF(violations); i++)
        if (violations[i].models >> model & 1 && kind-- == 0)
            violations[i].write_plan(&plan);
    if (model == MODEL_KV) /* So that the clients never append to the script's strings. */
        run(&plan, op_with(F_PUT, EMPTY_STRING));
    return plan;
}

/* `index` is the operation's place in the script. Returns whether it is part of the violation. */
static bool falsify(const TestCase *test, Op *op, int index, Falsehood falsehood) {
    switch (falsehood.kind) {
    case KEEP:
        return false;
    case REPLACE_RESULT:
        op->out.items[op->out.count - 1] = falsehood.value;
        return true;
    case SHIFT_RESULT:
        op->out.items[op->out.count - 1] += falsehood.value;
        return true;
    case ADD_ELEMENT:
    case DROP_ELEMENT: {
        Datum *list = &op->out.items[op->out.count - 1];
        *list = (falsehood.kind == ADD_ELEMENT ? list_with : list_without)(*list, falsehood.value);
        return true;
    }
    case REPORT_OK_IF_NEEDED:
        if (index >= possible_opposites(test, op) + 2)
            return false;
        if (index == MOST_SCRIPT_OPS - 1) /* The workload has too many crashes. */
            abort();
        op->ending = ENDS_OK;
        return true;
    default:
        op->ending = falsehood.kind == REPORT_OK ? ENDS_OK : ENDS_FAILED;
        return true;
    }
}

Planted plant_violation(Rules rules, Workload workload, int kind, Random *random) {
    Plan plan = plan_for(rules.model, kind);
    plan.script.start = 1 + random_below(random, workload.ops);
    Planted planted = {.valid = make_scripted_case(rules, workload, &plan.script, random), .earliest = NEVER};
    planted.invalid = case_of(rules, planted.valid.keyed, planted.valid.ops, planted.valid.count);

    /* No call comes between those of the script, so its operations are adjacent. */
    Op *last = planted.invalid.ops + planted.invalid.count - 1;
    while (last->process != SCRIPT_PROCESS)
        last--;
    Op *first = last + 1 - plan.script.count;
    for (int i = 0; i < plan.script.count; i++)
        if (falsify(&planted.invalid, &first[i], i, plan.falsehoods[i])) {
            planted.earliest = planted.earliest == NEVER ? first[i].end : planted.earliest;
            planted.latest = first[i].end;
        }
    return planted;
}
