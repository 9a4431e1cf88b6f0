#include "case_set.h"

#include "format.h"
#include "oracle.h"
#include "padding.h"

#include <stdlib.h>

Settings settings(void) {
    const char *device = getenv("LINSWEEP_TEST_DEVICE");
    const char *rounds = getenv("LINSWEEP_TEST_ROUNDS");
    const char *seed = getenv("LINSWEEP_TEST_SEED");
    return (Settings){device ? device : "host", rounds ? strtod(rounds, NULL) : 1,
                      seed ? strtoull(seed, NULL, 10) : 1};
}

int scaled(int count) {
    double wanted = count * settings().rounds;
    return wanted > 2 ? (int)wanted : 2;
}

Random random_for(Rules rules) {
    Random random = {settings().seed};
    ShortText options = format_options(rules);
    for (const char *letter = options.text; *letter; letter++)
        random.state = random.state * 131 + (unsigned char)*letter;
    return random;
}

int run_for_all_rules(CMUnitTestFunction test, const char *filter) {
    static Rules rules[MODEL_COUNT * UNDER_COUNT];
    static ShortText names[MODEL_COUNT * UNDER_COUNT];
    struct CMUnitTest tests[MODEL_COUNT * UNDER_COUNT];
    size_t count = 0;
    for (ModelId model = 0; model < MODEL_COUNT; model++)
        for (ConditionId condition = 0; condition < UNDER_COUNT; condition++) {
            if (!allows(model, condition))
                continue;
            char *name = names[count].text;
            snprintf(name, sizeof names->text, "%s/%s", model_names[model], condition_names[condition]);
            rules[count] = (Rules){.model = model, .condition = condition};
            tests[count] = (struct CMUnitTest){name, test, .initial_state = &rules[count]};
            count++;
        }
    if (filter)
        cmocka_set_test_filter(filter);
    return _cmocka_run_group_tests("all rules", tests, count, NULL, NULL) != 0;
}

static Expectation ask_oracle(const TestCase *test) {
    Expectation expected = {.valid = oracle_accepts(test)};
    for (int key = 0; key < MOST_KEYS && splits_by_key(test->rules.condition); key++)
        expected.first_failure[key] = oracle_first_failure(test, key);
    return expected;
}

void set_add_expecting(TestSet *set, TestCase test, Expectation expected) {
    size_t capacity = (size_t)set->count + 1;
    TestCase *cases = realloc(set->cases, capacity * sizeof *cases);
    Expectation *expectations = realloc(set->expected, capacity * sizeof *expectations);
    if (!cases || !expectations)
        abort();
    cases[set->count] = test;
    expectations[set->count] = expected;
    *set = (TestSet){set->rules, cases, expectations, set->count + 1, set->valid_count + expected.valid};
}

void set_add(TestSet *set, TestCase test) { set_add_expecting(set, test, ask_oracle(&test)); }

TestSet set_of_near_misses(Rules rules, int count) {
    TestSet set = {.rules = rules};
    Random random = random_for(rules);
    while (set.count < count)
        set_add(&set, make_near_miss(rules, 2 * set.valid_count > set.count, &random));
    if (count >= 40 && (4 * set.valid_count < count || 4 * set.valid_count > 3 * count))
        fail_msg("%s: %d of %d cases are valid", format_options(rules).text, set.valid_count, count);
    return set;
}

TestSet set_padded(const TestSet *set) {
    TestSet padded = {.rules = set->rules};
    Random random = random_for(set->rules);
    for (int i = 0; i < set->count; i++) {
        TestCase test = pad_to_limit(&set->cases[i], &random);
        Expectation expected = set->expected[i];
        for (int key = 0; key < MOST_KEYS && splits_by_key(set->rules.condition); key++)
            if (expected.first_failure[key] != NEVER)
                expected.first_failure[key] = padded_position(&test, expected.first_failure[key]);
        set_add_expecting(&padded, test, expected);
    }
    return padded;
}

TestSet set_under(const TestSet *set, ConditionId condition) {
    TestSet copy = {.rules = set->rules};
    copy.rules.condition = condition;
    for (const TestCase *test = set->cases; test < set->cases + set->count; test++)
        set_add(&copy, case_of(copy.rules, test->keyed, test->ops, test->count));
    return copy;
}

void set_free(TestSet *set) {
    for (int i = 0; i < set->count; i++)
        case_free(&set->cases[i]);
    free(set->cases);
    free(set->expected);
    *set = (TestSet){0};
}

/* The operation that a record completes, if that is on the key and has a result to blame; or NULL. */
static const Op *blamed_by(const TestCase *test, int key, int64_t event) {
    for (const Op *op = test->ops; op < test->ops + test->count; op++)
        if ((test->is_clocked ? op - test->ops : op->end) == event && op->key == key &&
            (op->ending == ENDS_OK ||
             (op->ending == ENDS_FAILED && test->rules.observe_failed_cas && op->f == F_CAS)))
            return op;
    return NULL;
}

/* Says what is wrong with an answer, or returns NULL. */
static const char *mismatch_in(const Answer *answer, const TestCase *test, Expectation expected) {
    if (answer->verdict != (expected.valid ? LINSWEEP_VALID : LINSWEEP_INVALID))
        return expected.valid ? "it should be valid" : "it should be invalid";
    if (*answer->remark)
        return "an object is undecided";
    if (answer->operations != test->count)
        return "operations are miscounted";
    for (int key = 0; key < MOST_KEYS && splits_by_key(test->rules.condition); key++) {
        if (answer->failed[key] != (expected.first_failure[key] != NEVER))
            return "the wrong keys fail";
        const Op *blamed = blamed_by(test, key, answer->event[key]);
        if (answer->failed[key] && !blamed)
            return "the failing event is not a completion on its key that could be wrong";
        if (answer->failed[key] && blamed->end < expected.first_failure[key])
            return "nothing has gone wrong by the failing event";
    }
    return NULL;
}

/* Drops operations for as long as the checker stays wrong. */
static void shrink(linsweep_checker *checker, bool packed, TestCase *test, Answer *answer,
                   Expectation *expected) {
    for (int dropped = test->count; test->count > 1 && test->count <= ORACLE_MOST_OPS && dropped-- > 0;) {
        Op ops[ORACLE_MOST_OPS];
        for (int i = 0; i < test->count - 1; i++)
            ops[i] = test->ops[i + (i >= dropped)];
        TestCase smaller = case_like(test, ops, test->count - 1);
        Expectation wanted = ask_oracle(&smaller);
        Answer given;
        if (product_check(checker, packed, &smaller, 1, &given) && mismatch_in(&given, &smaller, wanted)) {
            case_free(test);
            *test = smaller;
            *answer = given;
            *expected = wanted;
            dropped = test->count;
        } else {
            case_free(&smaller);
        }
    }
}

static void report_mismatch(linsweep_checker *checker, bool packed, const TestCase *original, Answer answer,
                            Expectation expected) {
    static const char *const verdicts[] = {"valid", "invalid", "unknown", "error"};
    TestCase test = case_like(original, original->ops, original->count);
    shrink(checker, packed, &test, &answer, &expected);
    fprintf(stderr, "; %s, but %s. %s\n", verdicts[answer.verdict], mismatch_in(&answer, &test, expected),
            answer.remark);
    for (int key = 0; key < MOST_KEYS; key++)
        if (answer.failed[key] && expected.first_failure[key] != NEVER)
            fprintf(stderr, "; key %d is said to fail by event %d, and cannot before %d\n", key,
                    (int)answer.event[key], expected.first_failure[key]);
    case_print(&test, stderr);
    case_free(&test);
}

/* Checkers share a device while any of them has it open, so a checker that is never freed saves the
 * others from starting the device and loading its programs again. */
static void keep_device_open(void) {
    static linsweep_checker *holder;
    if (!holder)
        holder = product_new((Rules){0}, (Setup){.device = settings().device});
}

/* Under --verify each failure is confirmed, or if it is too long for the oracle it may be counted instead. */
static void check_confirmations(const TestSet *set, const Answer *answers, bool verified,
                                linsweep_stats stats) {
    uint64_t failures = 0, long_failures = 0;
    for (int i = 0; verified && i < set->count; i++)
        for (int key = 0; key < MOST_KEYS; key++) {
            failures += answers[i].failed[key];
            long_failures += answers[i].failed[key] && set->cases[i].count > ORACLE_MOST_OPS;
        }
    assert_int_equal(stats.confirmed + stats.unconfirmed, failures);
    assert_true(stats.unconfirmed <= long_failures);
}

linsweep_stats set_check(const TestSet *set, Setup setup, int batch_size) {
    keep_device_open();
    linsweep_checker *checker = product_new(set->rules, setup);
    Answer *answers = allocate_zeroed(set->count, sizeof *answers);
    bool passed = checker != NULL;
    for (int done = 0, size = 0; passed && done < set->count; done += size) {
        size = batch_size && batch_size < set->count - done ? batch_size : set->count - done;
        passed = product_check(checker, setup.packed, set->cases + done, size, answers + done);
    }
    for (int i = 0; passed && i < set->count; i++) {
        passed = !mismatch_in(&answers[i], &set->cases[i], set->expected[i]);
        if (!passed)
            report_mismatch(checker, setup.packed, &set->cases[i], answers[i], set->expected[i]);
    }
    linsweep_stats stats = passed ? *linsweep_checker_stats(checker) : (linsweep_stats){0};
    if (passed)
        check_confirmations(set, answers, !setup.unverified, stats);
    free(answers);
    linsweep_checker_free(checker);
    if (!passed)
        fail_msg("%s --device %s --tune '%s'%s", format_options(set->rules).text, setup.device, setup.tune,
                 setup.packed       ? ", from a pack"
                 : setup.unverified ? ""
                                    : " --verify");
    return stats;
}
