/* The matching rung by itself, and the monitors' check of the distinct values among repeated ones. Short
 * histories go by the oracle, and longer ones by the exact sweep. */

#include "oracle.h"
#include "tunings.h"

#define MATCHING SEARCHES ",no-depth-first,no-ordering,no-bounds"

enum { SHORT_CASES = 200, STRETCHED_CASES = 3000, LONGER_CASES = 60, MOST_MUTATIONS = 8 };

/* Under tiny a relaxed pass meets every history, and the beams start with one state. */
static const char *const tunings[] = {MATCHING, MATCHING ",tiny", MATCHING ",tiny,no-lookahead,no-unobserved",
                                      MATCHING ",tiny,no-eager,no-twins,no-dominance"};

static void check_matching(const TestSet *set) {
    for (int i = 0; i < COUNT_OF(tunings); i++) {
        Setup setup = {.device = settings().device, .tune = tunings[i]};
        assert_true(set_check(set, setup, 0).settled[LINSWEEP_BY_LANE] >= (uint64_t)set->count / 2);
    }
}

static void short_histories_get_the_oracles_verdict(void **state) {
    Rules rules = *(Rules *)*state;
    for (int variant = 0; variant < 4; variant++) {
        rules.condition = variant & 1 ? UNDER_QUIESCENT : UNDER_LINEARIZABLE;
        TestSet set = set_of_near_misses(variant & 2 ? with_initial(rules) : rules, scaled(SHORT_CASES));
        check_matching(&set);
        set_free(&set);
    }
}

/* One client's run, in which each operation then gets a process of its own and may begin earlier and end
 * later by any amount. The rules that choose between equal operations can go wrong only where some last far
 * longer than others. */
static TestCase make_stretched(Rules rules, int most_ops, Random *random) {
    enum { TICKS = 64 };
    Workload workload = {.clients = 1, .keys = 1};
    workload.ops = 6 + random_below(random, 1 + random_below(random, most_ops - 6));
    workload.values = 2 + random_below(random, 2 + workload.ops / 4);
    workload.crashes = (workload.ops > 24 ? 60 : 200) * random_below(random, 3);
    workload.peeks = 150 * (random_below(random, 3) == 0);
    workload.drains = 150 * (random_below(random, 3) == 0);
    TestCase run = make_valid_case(rules, workload, random);
    for (int i = 0; i < run.count; i++) {
        Op *op = &run.ops[i];
        int before = random_below(random, 3) ? 0 : random_below(random, 8),
            after = random_below(random, 3) ? 0 : random_below(random, 8);
        op->process = i;
        op->call = TICKS * (i - before) + i;
        op->end = TICKS * (i + after) + TICKS / 2 + i;
    }
    TestCase test = case_of(rules, false, run.ops, run.count);
    case_free(&run);
    return test;
}

static void stretched_histories_get_the_oracles_verdict(void **state) {
    TestSet set = {.rules = *(Rules *)*state};
    Random random = random_for(set.rules);
    while (set.count < scaled(STRETCHED_CASES)) {
        TestCase test = make_stretched(set.rules, set.count % 8 == 1 ? 120 : 24, &random);
        if (set.count % 4 == 0 && test.count < ORACLE_MOST_OPS - 2)
            set_add(&set, make_mutant(&test, &random));
        set_add_expecting(&set, test, (Expectation){true, {NEVER, NEVER}});
    }
    check_matching(&set);
    check_tuned(&set, "");
    set_free(&set);
}

static Workload longer_workload(Random *random) {
    Workload workload = {.keys = 1, .failures = 20};
    workload.ops = 15 + random_below(random, 25);
    workload.clients = 2 + random_below(random, 3);
    workload.values = random_below(random, 4) ? 2 + random_below(random, 12) : ALL_DISTINCT;
    workload.crashes = 60 * random_below(random, 4);
    workload.peeks = 150 * random_below(random, 2);
    workload.drains = 60 * random_below(random, 2);
    return workload;
}

/* The exact sweep stops at the first completion that nothing explains. */
static Expectation ask(linsweep_checker *exact_sweep, const TestCase *test) {
    Answer answer;
    assert_true(product_check(exact_sweep, false, test, 1, &answer));
    assert_in_range(answer.verdict, LINSWEEP_VALID, LINSWEEP_INVALID);
    return (Expectation){!answer.failed[0], {answer.failed[0] ? (int)answer.event[0] : NEVER, NEVER}};
}

/* Each history is mutated until it fails. The set gets the last mutant that passes, and the first that does
 * not. */
static TestSet longer_set(Rules rules) {
    TestSet set = {.rules = rules};
    Random random = random_for(rules);
    linsweep_checker *exact_sweep = product_new(
        rules, (Setup){.device = "host", .tune = EXACT_SWEEP ",no-lookahead", .unverified = true});
    assert_non_null(exact_sweep);
    while (set.count < scaled(LONGER_CASES)) {
        TestCase test = make_valid_case(rules, longer_workload(&random), &random);
        for (int left = MOST_MUTATIONS; left > 0; left--) {
            TestCase mutant = make_mutant(&test, &random);
            Expectation expected = ask(exact_sweep, &mutant);
            if (!expected.valid) {
                set_add_expecting(&set, mutant, expected);
                break;
            }
            case_free(&test);
            test = mutant;
        }
        set_add_expecting(&set, test, (Expectation){true, {NEVER, NEVER}});
    }
    linsweep_checker_free(exact_sweep);
    return set;
}

static void longer_histories_get_the_exact_sweeps_verdict(void **state) {
    Rules rules = *(Rules *)*state;
    for (int variant = 0; variant < 2; variant++) {
        TestSet set = longer_set(variant ? with_initial(rules) : rules);
        check_matching(&set);
        set_free(&set);
    }
}

static bool adds_a_removed_value_twice(const TestCase *test) {
    const Op *end = test->ops + test->count;
    for (const Op *removal = test->ops; removal < end; removal++) {
        int adds = 0;
        for (const Op *add = test->ops; removal->ending == ENDS_OK && removal->out.count && add < end; add++)
            adds += add->ending == ENDS_OK && add->in.count && add->in.items[0] == removal->out.items[0];
        if (adds > 1)
            return true;
    }
    return false;
}

static void monitors_refute_among_repeated_values(void **state) {
    TestSet all = longer_set(*(Rules *)*state), set = {.rules = all.rules};
    for (int i = 0; i < all.count; i++)
        if (adds_a_removed_value_twice(&all.cases[i]))
            set_add_expecting(&set, case_like(&all.cases[i], all.cases[i].ops, all.cases[i].count),
                              all.expected[i]);
    Setup setup = {.device = settings().device, .tune = "", .unverified = true};
    uint64_t refuted = set_check(&set, setup, 0).settled[LINSWEEP_BY_MONITOR];
    assert_in_range(refuted, set.count >= LONGER_CASES / 2, set.count - set.valid_count);
    set_free(&set);
    set_free(&all);
}

#define ENQUEUE(item, from, to) .call = (from), .end = (to), .f = F_ENQUEUE, .in = {1, {item}}
#define DEQUEUE(item, from, to) .call = (from), .end = (to), .f = F_DEQUEUE, .out = {1, {item}}

static void check_valid(ModelId model, Op *ops, int count) {
    TestSet set = {.rules = {.model = model}};
    for (int i = 0; i < count; i++)
        ops[i].process = i;
    set_add(&set, case_of(set.rules, false, ops, count));
    assert_int_equal(set.valid_count, 1);
    check_matching(&set);
    set_free(&set);
}

/* Random histories seldom have the next two. */
static void a_dequeue_may_wait_for_a_more_urgent_enqueue(void **state) {
    (void)state;
    Op ops[] = {
        {ENQUEUE(1, 0, 30)}, {DEQUEUE(1, 1, 12)}, {ENQUEUE(2, 2, 3)}, {ENQUEUE(1, 5, 6)}, {DEQUEUE(2, 7, 8)}};
    check_valid(MODEL_PRIORITY_QUEUE, ops, COUNT_OF(ops));
}

static void a_dequeue_may_wait_for_a_crashed_enqueue(void **state) {
    (void)state;
    Op ops[] = {{ENQUEUE(1, 0, 10)}, {ENQUEUE(2, 1, 11)},  {DEQUEUE(2, 2, 12)},
                {DEQUEUE(1, 3, 40)}, {DEQUEUE(1, 13, 14)}, {ENQUEUE(1, 20, 21), .ending = ENDS_CRASHED}};
    check_valid(MODEL_FIFO_QUEUE, ops, COUNT_OF(ops));
}

int main(void) {
    const struct CMUnitTest traps[] = {cmocka_unit_test(a_dequeue_may_wait_for_a_more_urgent_enqueue),
                                       cmocka_unit_test(a_dequeue_may_wait_for_a_crashed_enqueue)};
    int failures = cmocka_run_group_tests(traps, NULL, NULL);
    for (ModelId model = MODEL_FIFO_QUEUE; model <= MODEL_STACK; model++) {
        Rules rules = {.model = model};
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(short_histories_get_the_oracles_verdict, &rules),
            cmocka_unit_test_prestate(stretched_histories_get_the_oracles_verdict, &rules),
            cmocka_unit_test_prestate(longer_histories_get_the_exact_sweeps_verdict, &rules),
            cmocka_unit_test_prestate(monitors_refute_among_repeated_values, &rules)};
        failures += cmocka_run_group_tests_name(model_names[model], tests, NULL, NULL);
    }
    return failures != 0;
}
