/* Random near misses, for every model under every condition that it allows, must get the oracle's verdict
 * however the checker is tuned. An argument such as '*queue*' picks tests by name. */
#include "tunings.h"

enum { CASES = 120, REGISTER_CASES = 600 };

static void check_every_way(Rules rules, int cases) {
    TestSet set = set_of_near_misses(rules, scaled(cases));
    check_every_tuning(&set);
    check_every_kernel(&set);
    set_free(&set);
}

static void gets_the_oracles_verdict(void **state) {
    Rules plain = *(Rules *)*state;
    ModelId model = plain.model;
    bool is_register = model == MODEL_REGISTER || model == MODEL_CAS_REGISTER;
    int cases = is_register && plain.condition == UNDER_LINEARIZABLE ? REGISTER_CASES : CASES;
    if (is_alias_of_linearizable(plain)) {
        TestSet set = set_of_near_misses(plain, scaled(cases));
        check_tuned(&set, "");
        set_free(&set);
        return;
    }
    for (int variant = 0; variant < 8; variant++) {
        Rules rules = variant & 1 ? with_initial(plain) : plain;
        rules.exact_nil_reads = variant & 2;
        rules.observe_failed_cas = variant & 4;
        if ((rules.has_initial && !takes_initial(model)) ||
            (rules.exact_nil_reads && !is_register && model != MODEL_MULTI_REGISTER) ||
            (rules.observe_failed_cas && model != MODEL_CAS_REGISTER))
            continue;
        check_every_way(rules, variant ? cases / 2 : cases);
    }
}

int main(int argc, char **argv) {
    return run_for_all_rules(gets_the_oracles_verdict, argc > 1 ? argv[1] : NULL);
}
