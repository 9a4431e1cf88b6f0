/* Random near misses, for every model under every condition that it allows, must get the oracle's verdict
 * however the checker is tuned. An argument such as '*queue*' picks tests by name. */
#include "tunings.h"

enum { TRIALS = 120, REGISTER_TRIALS = 600 };

static void check_every_way(Rules rules, int trials) {
    Panel panel = panel_of_near_misses(rules, scaled(trials));
    check_every_tuning(&panel);
    check_every_kernel(&panel);
    panel_free(&panel);
}

static void gets_the_oracles_verdict(void **state) {
    Rules plain = *(Rules *)*state;
    Of model = plain.model;
    bool is_register = model == OF_REGISTER || model == OF_CAS_REGISTER;
    int trials = is_register && plain.condition == UNDER_LINEARIZABLE ? REGISTER_TRIALS : TRIALS;
    if (!has_substeps(model) && plain.condition != UNDER_LINEARIZABLE && plain.condition < UNDER_QUIESCENT) {
        /* These are other names for linearizable. */
        Panel panel = panel_of_near_misses(plain, scaled(trials));
        check_tuned(&panel, "");
        panel_free(&panel);
        return;
    }
    for (int variant = 0; variant < 8; variant++) {
        Rules rules = plain;
        rules.preset = variant & 1;
        rules.exact_nil_reads = variant & 2;
        rules.observe_failed_cas = variant & 4;
        rules.initial = model == OF_KV ? EMPTY_STRING + 1 : 1;
        if ((rules.preset && (model == OF_MUTEX || model == OF_EXCHANGER || model == OF_CONCURRENT_QUEUE)) ||
            (rules.exact_nil_reads && !is_register && model != OF_MULTI_REGISTER) ||
            (rules.observe_failed_cas && model != OF_CAS_REGISTER))
            continue;
        check_every_way(rules, variant ? trials / 2 : trials);
    }
}

int main(int argc, char **argv) {
    static Rules rules[OF_COUNT * UNDER_COUNT];
    static char names[OF_COUNT * UNDER_COUNT][48];
    struct CMUnitTest tests[OF_COUNT * UNDER_COUNT];
    size_t count = 0;
    for (Of model = 0; model < OF_COUNT; model++)
        for (Under condition = 0; condition < UNDER_COUNT; condition++) {
            if (!allows(model, condition))
                continue;
            rules[count] = (Rules){.model = model, .condition = condition};
            snprintf(names[count], sizeof *names, "%s/%s", model_names[model], condition_names[condition]);
            tests[count] =
                (struct CMUnitTest){names[count], gets_the_oracles_verdict, .initial_state = &rules[count]};
            count++;
        }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests("random", tests, count, NULL, NULL) != 0;
}
