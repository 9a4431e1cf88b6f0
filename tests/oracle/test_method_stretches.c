/* Stages, windows and reuse all, for the models whose actions are not transitions. Under --tune tiny they
 * apply to short histories, but the exact sweep, which cannot be switched off, would often get there first.
 * So stages and windows are also given a history that the exact sweep cannot finish, and that no other rung
 * that is on can decide. */
#include "swept_set.h"

#define STAGES SWEEP ",no-loose,no-relaxed,no-windows,no-narrow"
#define WINDOWS SWEEP ",no-narrow,no-loose,no-pieces"
#define REUSE_ALL SWEEP ",no-narrow,no-windows,no-pieces"

enum { CASES = 60, MOST_OPS = 60 };

static TestCase make_case(Rules rules, Random *random) {
    Workload workload = {.keys = 1, .failures = 30, .atomic = rules.condition == UNDER_LINEARIZABLE};
    workload.ops = 8 + random_below(random, MOST_OPS);
    workload.clients = 2 + random_below(random, 3);
    workload.values = random_below(random, 3) ? 2 + random_below(random, 3) : ALL_DISTINCT;
    workload.crashes = 2000 / workload.ops * random_below(random, 2);
    return make_valid_case(rules, workload, random);
}

static void agrees_with_the_exact_sweep(void **state) {
    Rules rules = *(Rules *)*state;
    if (!keeps_real_time(rules.condition) || is_alias_of_linearizable(rules) || rules.model <= MODEL_MUTEX)
        return;
    static const char *const tunes[] = {STAGES ",tiny", WINDOWS ",tiny", REUSE_ALL ",tiny", SWEEP ",tiny"};
    for (int has_initial = 0; has_initial <= takes_initial(rules.model); has_initial++) {
        TestSet set =
            set_of_mutants(has_initial ? with_initial(rules) : rules, scaled(CASES), make_case, false);
        for (int i = 0; i < COUNT_OF(tunes); i++)
            check_unverified(&set, tunes[i]);
        check_tuned(&set, STAGES ",tiny");
        set_free(&set);
    }
}

/* ---- Histories that begin with a crowd of operations, all open at once, and then have one at a time ---- */

enum { CROWD = 40, SINGLES = 2200 };

static void check_crowded(Rules rules, Op *ops, bool is_valid, const char *tune) {
    for (int i = 0; i < CROWD + SINGLES; i++) {
        ops[i].process = i < CROWD ? i : 0;
        ops[i].call = i < CROWD ? i : 2 * i;
        ops[i].end = i < CROWD ? CROWD + i : 2 * i + 1;
    }
    TestSet set = {.rules = rules};
    set_add_expecting(&set, case_of(rules, false, ops, CROWD + SINGLES),
                      (Expectation){is_valid, {is_valid ? NEVER : ops[CROWD + SINGLES - 1].end, NEVER}});
    (is_valid ? check_tuned : check_unverified)(&set, tune);
    set_free(&set);
}

/* The crowd's additions are all different, and so every subset of them is a configuration. */
static void check_counter(bool is_valid, const char *tune) {
    static Op ops[CROWD + SINGLES];
    for (int i = 0, sum = 0; i < COUNT_OF(ops); i++) {
        bool reads = i >= CROWD && i % 2;
        sum += reads ? 0 : 1 + i % CROWD;
        ops[i] = reads ? (Op){.f = F_READ, .out = {1, {sum}}} : (Op){.f = F_ADD, .in = {1, {1 + i % CROWD}}};
    }
    ops[COUNT_OF(ops) - 1].out.items[0] += !is_valid;
    check_crowded((Rules){.model = MODEL_COUNTER}, ops, is_valid, tune);
}

static void stages_pass_a_crowd(void **state) {
    (void)state;
    check_counter(true, STAGES);
}

/* A beam gets through the crowd, but only by dropping configurations. */
static void windows_refute_past_a_crowd(void **state) {
    (void)state;
    check_counter(false, SWEEP ",no-pieces");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(stages_pass_a_crowd),
                                       cmocka_unit_test(windows_refute_past_a_crowd)};
    return cmocka_run_group_tests(tests, NULL, NULL) ||
           run_for_all_rules(agrees_with_the_exact_sweep, argc > 1 ? argv[1] : NULL);
}
