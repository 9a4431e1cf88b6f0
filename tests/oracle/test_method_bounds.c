/* The bounds rung, with every other method off, must agree with the oracle and the exact sweep on counters.
 * It must decide nearly all those whose amounts have one sign, and refute most other invalid ones. */
#include "swept_set.h"

#include <stdlib.h>

#define BOUNDS SEARCHES ",no-depth-first,no-ordering,no-matching"

enum { SHORT_CASES = 600, LONG_CASES = 150, SHORT_OPS = 10, LONG_OPS = 120, LARGE = 1 << 13 };

typedef enum { RISES, FALLS, RISES_FAR, MIXED } Amounts;
static Amounts amounts;

/* Runs the test's operations again, each at a random point of its interval, with new amounts. Half of the
 * crashed ones take effect, at some later time. */
static void run_again(TestCase *test, int most_amount, Random *random) {
    int *points = allocate_zeroed(test->count, sizeof *points);
    int unit = amounts == FALLS ? -1 : amounts == RISES_FAR ? LARGE : 1;
    for (int i = 0; i < test->count; i++) {
        Op *op = &test->ops[i];
        int length = op->ending == ENDS_CRASHED ? 1 + test->count / 2 : op->end - op->call;
        bool happens = op->ending == ENDS_OK || (op->ending == ENDS_CRASHED && random_below(random, 2));
        points[i] = happens ? (op->call + random_below(random, length)) * test->count + i : NEVER;
        int shift = amounts == RISES_FAR ? random_below(random, 2)
                    : amounts == MIXED   ? -1 - most_amount / 3
                                         : 0;
        if (op->f == F_ADD)
            op->in.items[0] = unit * random_below(random, most_amount + 1) + shift;
    }
    for (int i = 0; i < test->count; i++) {
        Op *read = &test->ops[i];
        if (read->f != F_READ || read->ending != ENDS_OK)
            continue;
        read->out.items[0] = test->rules.has_initial ? test->rules.initial : 0;
        for (int j = 0; j < test->count; j++)
            if (test->ops[j].f == F_ADD && points[j] < points[i])
                read->out.items[0] += test->ops[j].in.items[0];
    }
    free(points);
}

static TestCase make_counter(Rules rules, int ops, int crashes, Random *random) {
    Workload workload = {.ops = ops, .keys = 1, .values = 3, .failures = 30};
    workload.clients = 2 + random_below(random, 7);
    workload.crashes = crashes * random_below(random, 3);
    TestCase test = make_valid_case(rules, workload, random);
    run_again(&test, 2 + random_below(random, 8), random);
    return test;
}

static TestCase make_short(Rules rules, Random *random) {
    return make_counter(rules, SHORT_OPS, 200, random);
}
static TestCase make_long(Rules rules, Random *random) { return make_counter(rules, LONG_OPS, 60, random); }

static void check_set(TestSet set) {
    static const char *const tunes[] = {BOUNDS, BOUNDS ",tiny"};
    for (int i = 0; i < COUNT_OF(tunes); i++) {
        Decided decided = check_where_decided(&set, tunes[i]);
        if (amounts == MIXED)
            assert_true(4 * decided.invalid >= set.count - set.valid_count - 4);
        else
            assert_true(10 * (decided.valid + decided.invalid + 1) >= 9 * set.count);
    }
    set_free(&set);
}

static void agrees_with_the_oracle(void **state) {
    (void)state;
    static const ConditionId conditions[] = {UNDER_LINEARIZABLE, UNDER_QUIESCENT, UNDER_SERIALIZABLE};
    for (amounts = RISES; amounts <= MIXED; amounts++)
        for (int i = 0; i < COUNT_OF(conditions) && (i == 0 || amounts != MIXED); i++) {
            Rules rules = {.model = MODEL_COUNTER, .condition = conditions[i]};
            int count = scaled(i ? SHORT_CASES / 10 : SHORT_CASES);
            check_set(set_of_mutants(rules, count, make_short, true));
            check_set(set_of_mutants(with_initial(rules), count, make_short, true));
        }
}

static void agrees_with_the_exact_sweep(void **state) {
    (void)state;
    for (amounts = RISES; amounts <= MIXED; amounts++)
        check_set(set_of_mutants((Rules){.model = MODEL_COUNTER}, scaled(LONG_CASES), make_long, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_oracle),
                                       cmocka_unit_test(agrees_with_the_exact_sweep)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
