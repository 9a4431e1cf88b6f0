/* kv's encoding, under each way to start and each reading of a failed cas. Its trie and its pruning must keep
 * the strings that a cas expects, the nil that a delete leaves, and the changes that only a failed cas can
 * see. */
#include "tunings.h"

enum { CASES = 150 };

static int count_cases_with(const TestSet *set, FunctionId f, Ending ending) {
    int count = 0;
    for (const TestCase *test = set->cases; test < set->cases + set->count; test++) {
        bool found = false;
        for (const Op *op = test->ops; op < test->ops + test->count; op++)
            found |= op->f == f && op->ending == ending;
        count += found;
    }
    return count;
}

static void check_rules(Rules rules) {
    TestSet set = set_of_near_misses(rules, CASES + scaled(CASES));
    for (Ending ending = ENDS_OK; ending <= ENDS_CRASHED; ending++)
        assert_true(count_cases_with(&set, F_CAS, ending) > 0);
    assert_true(count_cases_with(&set, F_DELETE, ENDS_OK) > 0);
    check_tuned(&set, "");
    check_tuned(&set, EXACT_SWEEP);
    check_unverified(&set, EXACT_SWEEP ",no-unobserved"); /* appends as bytes */
    check_unverified(&set, SWEEP ",tiny");
    set_free(&set);
}

static void gets_the_oracles_verdict(void **state) {
    Rules rules = *(Rules *)*state;
    if (is_alias_of_linearizable(rules))
        return;
    const Datum starts[] = {EMPTY_STRING, NIL, with_initial(rules).initial};
    for (int start = -1; start < COUNT_OF(starts); start++)
        for (int observes = 0; observes < 2; observes++) {
            rules.has_initial = start >= 0;
            rules.initial = rules.has_initial ? starts[start] : 0;
            rules.observe_failed_cas = observes;
            check_rules(rules);
        }
}

int main(void) { return run_for_all_rules(gets_the_oracles_verdict, "kv/*"); }
