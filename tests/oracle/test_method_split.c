/* The two rungs that split a set by element, each with the other methods off. */
#include "swept_set.h"

#include <stdlib.h>

#define GROWING_SET SEARCHES ",no-depth-first,no-ordering,no-matching"
/* The exact sweep stays on, but the elements have their turn first, and a short set needs only one. */
#define ELEMENTS "no-monitors,no-shortcuts,only-sweeps,no-narrow,no-loose,no-relaxed,no-windows,no-pieces"

enum { SHORT_CASES = 500, LONG_CASES = 100, SHORT_OPS = 10, LONG_OPS = 80 };

typedef enum { ONLY_GROWS, READS_ALONE, ANY_SET } SetKind;
static SetKind kind;

/* Gives each operation a random instant of its interval, and the result that follows. */
static void run_again(TestCase *test, Random *random) {
    int members = test->rules.has_initial ? 1 << test->rules.initial : 0;
    int *instants = allocate_zeroed(test->count, sizeof *instants);
    for (int i = 0; i < test->count; i++) {
        const Op *op = &test->ops[i];
        instants[i] =
            op->call + random_below(random, op->ending == ENDS_OK ? op->end - op->call : test->count);
    }
    for (int now = 0; now < 3 * test->count; now++)
        for (Op *op = test->ops; op < test->ops + test->count; op++) {
            if (instants[op - test->ops] != now || op->ending == ENDS_FAILED)
                continue;
            int bit = op->f == F_READ ? 0 : 1 << op->in.items[0];
            members = op->f == F_ADD ? members | bit : op->f == F_REMOVE ? members & ~bit : members;
            if (op->f == F_READ || op->f == F_CONTAINS)
                op->out = (Data){1, {op->f == F_READ ? members : (members & bit) != 0}};
        }
    free(instants);
}

static TestCase make_set(Rules rules, int ops, int elements, Random *random) {
    Workload workload = {.ops = ops, .keys = 1, .values = 2 + random_below(random, elements), .failures = 30};
    workload.clients = 1 + random_below(random, 5);
    workload.crashes = 1500 / ops * random_below(random, 3);
    TestCase test = make_valid_case(rules, workload, random);
    for (Op *op = test.ops; op < test.ops + test.count; op++) {
        if (kind == ONLY_GROWS && op->f == F_REMOVE)
            *op = (Op){op->process, op->call, op->end, F_READ, .ending = op->ending};
        if (kind == READS_ALONE && op->f == F_READ && op->end != op->call + 1)
            *op = (Op){op->process, op->call, op->end, F_REMOVE, {1, {0}}, .ending = op->ending};
    }
    run_again(&test, random);
    return test;
}

static TestCase make_short(Rules rules, Random *random) { return make_set(rules, SHORT_OPS, 3, random); }
static TestCase make_long(Rules rules, Random *random) {
    return make_set(rules, LONG_OPS, MOST_MEMBERS - 2, random);
}

static void check_set(TestSet set) {
    if (kind == ONLY_GROWS) {
        Decided decided = check_where_decided(&set, GROWING_SET);
        assert_int_equal(decided.valid + decided.invalid, set.count);
    }
    check_tuned(&set, ELEMENTS);
    check_tuned(&set, ELEMENTS ",tiny");
    check_tuned(&set, ELEMENTS ",group");
    set_free(&set);
}

static void agrees_with_the_oracle(void **state) {
    (void)state;
    static const ConditionId conditions[] = {UNDER_LINEARIZABLE, UNDER_QUIESCENT, UNDER_SERIALIZABLE};
    for (kind = ONLY_GROWS; kind <= ANY_SET; kind++)
        for (int i = 0; i < COUNT_OF(conditions); i++) {
            Rules rules = {.model = MODEL_SET, .condition = conditions[i]};
            int count = scaled(i ? SHORT_CASES / 10 : SHORT_CASES);
            check_set(set_of_mutants(rules, count, make_short, true));
            check_set(set_of_mutants(with_initial(rules), count, make_short, true));
        }
}

static void agrees_with_the_exact_sweep(void **state) {
    (void)state;
    for (kind = ONLY_GROWS; kind <= ANY_SET; kind++)
        check_set(set_of_mutants((Rules){.model = MODEL_SET}, scaled(LONG_CASES), make_long, false));
}

/* Every element is added and removed at once, and then looked at. A sweep of the whole would have to try
 * every subset of them, so only the split can decide this. The last look is wrong if `is_wrong`. */
static TestCase make_wide(bool is_wrong) {
    enum { ELEMENT_COUNT = 100, PHASE = 1000 };
    Op ops[4 * ELEMENT_COUNT];
    for (int i = 0; i < ELEMENT_COUNT; i++) {
        bool flips = is_wrong && i == ELEMENT_COUNT - 1;
        Op *own = &ops[4 * i];
        own[0] = (Op){2 * i, 2 * i, PHASE + 2 * i, F_ADD, {1, {i}}, .ending = ENDS_OK};
        own[1] = (Op){2 * i + 1, 2 * i + 1, PHASE + 2 * i + 1, F_REMOVE, {1, {i}}, .ending = ENDS_OK};
        own[2] =
            (Op){0, 2 * PHASE + 4 * i, 2 * PHASE + 4 * i + 1, F_CONTAINS, {1, {i}}, {1, {i % 2}}, .key = 0};
        own[3] = own[2];
        own[3].call += 2;
        own[3].end += 2;
        own[3].out.items[0] ^= flips;
    }
    return case_of((Rules){.model = MODEL_SET}, false, ops, COUNT_OF(ops));
}

static void decides_what_no_whole_sweep_can(void **state) {
    (void)state;
    TestSet set = {.rules = {.model = MODEL_SET}};
    set_add_expecting(&set, make_wide(false), (Expectation){true, {NEVER, NEVER}});
    TestCase wrong = make_wide(true);
    set_add_expecting(&set, wrong, (Expectation){false, {wrong.ops[wrong.count - 1].end, NEVER}});
    check_tuned(&set, ELEMENTS);
    set_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_oracle),
                                       cmocka_unit_test(agrees_with_the_exact_sweep),
                                       cmocka_unit_test(decides_what_no_whole_sweep_can)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
