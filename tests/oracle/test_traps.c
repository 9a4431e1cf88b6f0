/* Histories that each break a plausible misreading of a rule. The oracle and the checker must both give the
 * verdict that is written here. */
#include "tunings.h"

enum { MOST_TRAP_OPS = 5 };

#define AT(process_, call_, end_) .process = (process_), .call = (call_), .end = (end_)
#define CRASHED .ending = ENDS_CRASHED
#define FAILED .ending = ENDS_FAILED
#define GIVEN(f_, value) .f = (f_), .in = {1, {value}}
#define GETS(value) .out = {1, {value}}
#define READ(value) .f = F_READ, GETS(value)
#define WRITE(value) GIVEN(F_WRITE, value)
#define CAS(old, new) .f = F_CAS, .in = {2, {old, new}}
#define WR(value, result) GIVEN(F_WR, value), GETS(result)
#define ON_CELL(cell, written, read) GIVEN(F_TXN, written), GETS(read), .cells = {cell}

typedef struct {
    const char *name;
    Rules rules;
    bool valid;
    Op ops[MOST_TRAP_OPS]; /* the list ends at the first operation whose `end` is 0 */
} Trap;

static Trap traps[] = {
    {"a write that has been read can still come last",
     {.model = MODEL_CAS_REGISTER},
     true,
     {{AT(0, 0, 4), READ(2)}, {AT(1, 1, 5), WRITE(2)}, {AT(2, 2, 3), WRITE(1)}, {AT(0, 6, 7), CAS(1, 2)}}},
    {"a hidden write is not spent",
     {.model = MODEL_CAS_REGISTER},
     true,
     {{AT(0, 0, 2), WRITE(3)}, {AT(1, 1, 4), WRITE(3)}, {AT(0, 3, 5), CAS(3, 1)}, {AT(0, 6, 7), CAS(3, 2)}}},
    {"a returning write may follow an open cas",
     {.model = MODEL_CAS_REGISTER},
     true,
     {{AT(0, 0, 1), WRITE(2)}, {AT(0, 2, 4), WRITE(1)}, {AT(1, 3, 5), CAS(2, 1)}}},
    {"a crashed cas can want a crashed write",
     {.model = MODEL_CAS_REGISTER},
     true,
     {{AT(0, 0, 1), WRITE(3), CRASHED}, {AT(1, 2, 3), CAS(3, 1), CRASHED}, {AT(2, 4, 5), CAS(1, 3)}}},
    {"a crashed twin is of no use before it is called",
     {.model = MODEL_CAS_REGISTER},
     false,
     {{AT(0, 0, 1), WRITE(1), CRASHED},
      {AT(1, 2, 3), READ(1)},
      {AT(1, 4, 5), WRITE(2)},
      {AT(1, 6, 7), READ(1)},
      {AT(1, 8, 9), WRITE(1), CRASHED}}},
    {"a failed cas can want a crashed write",
     {.model = MODEL_CAS_REGISTER, .observe_failed_cas = true},
     true,
     {{AT(0, 0, 1), WRITE(1), CRASHED}, {AT(1, 2, 3), WRITE(3)}, {AT(1, 4, 5), CAS(3, 4), FAILED}}},
    {"a crashed add is tried though nothing reads its sum",
     {.model = MODEL_COUNTER},
     true,
     {{AT(0, 0, 1), GIVEN(F_ADD, 3), CRASHED},
      {AT(1, 2, 3), GIVEN(F_ADD, 3), CRASHED},
      {AT(2, 4, 5), READ(6)}}},
    {"a crashed enqueue may land before it is wanted",
     {.model = MODEL_FIFO_QUEUE},
     true,
     {{AT(0, 0, 1), GIVEN(F_ENQUEUE, 1), CRASHED},
      {AT(1, 2, 3), GIVEN(F_ENQUEUE, 3)},
      {AT(1, 4, 5), .f = F_DEQUEUE, GETS(1)}}},
    {"a write hides none to another cell",
     {.model = MODEL_MULTI_REGISTER, .exact_nil_reads = true},
     false,
     {{AT(0, 0, 2), ON_CELL(0, 2, 2)}, {AT(1, 1, 3), ON_CELL(1, 2, 2)}, {AT(0, 4, 5), ON_CELL(0, NIL, NIL)}}},
    {"a substep that changes no state is still progress",
     {.model = MODEL_WRR, .condition = UNDER_SUBSTEP},
     true,
     {{AT(0, 0, 1), GIVEN(F_WRR, 1), .out = {2, {1, 1}}}}},
    {"an interval has an invocation",
     {.model = MODEL_WR, .condition = UNDER_INTERVAL},
     false,
     {{AT(0, 0, 1), WR(2, 3)}}},
    {"a response may answer an earlier interval",
     {.model = MODEL_WR, .condition = UNDER_INTERVAL},
     true,
     {{AT(0, 0, 5), WR(1, 2)}, {AT(1, 1, 2), WR(3, 1)}, {AT(1, 3, 4), WR(2, 2)}}},
    {"a crashed operation may join an interval",
     {.model = MODEL_WR, .condition = UNDER_INTERVAL},
     true,
     {{AT(0, 0, 1), WR(2, NIL), CRASHED}, {AT(1, 2, 3), WR(3, 2)}}},
    {"a failed operation keeps the object busy",
     {.model = MODEL_REGISTER, .condition = UNDER_QUIESCENT, .exact_nil_reads = true},
     true,
     {{AT(0, 0, 5), WRITE(1), FAILED}, {AT(1, 1, 2), WRITE(2)}, {AT(1, 3, 4), READ(NIL)}}},
    {"a crashed operation precedes nothing of its process",
     {.model = MODEL_REGISTER, .condition = UNDER_SEQUENTIAL, .exact_nil_reads = true},
     true,
     {{AT(0, 0, 1), WRITE(3), CRASHED}, {AT(0, 2, 3), READ(NIL)}, {AT(0, 4, 5), READ(3)}}},
    {"a sequential set does not split by element",
     {.model = MODEL_SET, .condition = UNDER_SEQUENTIAL},
     false,
     {{AT(0, 0, 1), GIVEN(F_ADD, 1)},
      {AT(0, 2, 3), GIVEN(F_CONTAINS, 2), GETS(false)},
      {AT(1, 4, 5), GIVEN(F_ADD, 2)},
      {AT(1, 6, 7), GIVEN(F_CONTAINS, 1), GETS(false)}}},
};

static void gets_the_written_verdict(void **state) {
    const Trap *trap = *state;
    int count = 0;
    while (count < MOST_TRAP_OPS && trap->ops[count].end)
        count++;
    TestSet set = {.rules = trap->rules};
    set_add(&set, case_of(trap->rules, false, trap->ops, count));
    assert_int_equal(set.valid_count, trap->valid);
    check_every_tuning(&set);
    set_free(&set);
}

int main(void) {
    struct CMUnitTest tests[COUNT_OF(traps)];
    for (int i = 0; i < COUNT_OF(traps); i++)
        tests[i] = (struct CMUnitTest){traps[i].name, gets_the_written_verdict, .initial_state = &traps[i]};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
