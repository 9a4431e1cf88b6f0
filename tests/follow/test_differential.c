/* Following a history must give the verdict of the whole, and give it at the first line that makes it
 * certain. Short cases are judged by the oracle, and longer ones by an ordinary check. An argument such as
 * '*queue*' picks tests by name. */
#include "case_set.h"
#include "cases.h"
#include "drive.h"
#include "format.h"
#include "oracle.h"

#include <stdlib.h>

enum { CASES = 120, MOST_COMPLETIONS = 256, SAMPLED_COMPLETIONS = 6, UNUSED_VALUE = 999 };

typedef struct {
    Rules rules;
    Random random;
    linsweep_checker *checkers[2]; /* without --verify, and with */
    int invalid, early;            /* cases, and those of them that were reported before their last line */
    int cut[KEEPING_COUNT], unknown[KEEPING_COUNT], refuted_after_cut[KEEPING_COUNT], packed;
} Trials;

static bool is_valid(const Trials *trials, const TestCase *test) {
    if (test->count <= ORACLE_MOST_OPS / 2)
        return oracle_accepts(test);
    Answer answer;
    assert_true(product_check(trials->checkers[0], false, test, 1, &answer));
    assert_true(answer.verdict == LINSWEEP_VALID || answer.verdict == LINSWEEP_INVALID);
    return answer.verdict == LINSWEEP_VALID;
}

/* ---- The ways in which a prefix may go on ---- */

static bool may_still_change(const Op *op) { return op->end == NEVER && is_changeable(op); }

/* For these the follower tries every value of an open operation, and so does this test. */
static bool tries_every_value(ModelId model) {
    return model <= MODEL_CAS_REGISTER || (model >= MODEL_SET && model <= MODEL_STACK);
}

static int add_value(Datum *values, int count, Datum value) {
    for (int i = 0; i < count; i++)
        if (values[i] == value)
            return count;
    values[count] = value;
    return count + 1;
}

/* Those that the prefix has, and one more. A container holds no nil, and a set only a few numbers. */
static int list_values(const TestCase *prefix, Datum *values) {
    for (int member = 0; prefix->rules.model == MODEL_SET && member < MOST_MEMBERS; member++)
        values[member] = member;
    if (prefix->rules.model == MODEL_SET)
        return MOST_MEMBERS;
    int count = add_value(values, 0, UNUSED_VALUE);
    for (const Op *op = prefix->ops; op < prefix->ops + prefix->count; op++)
        for (int i = 0; i < op->in.count + op->out.count; i++) {
            Datum value = i < op->in.count ? op->in.items[i] : op->out.items[i - op->in.count];
            if (value != NIL || prefix->rules.model <= MODEL_CAS_REGISTER)
                count = add_value(values, count, value);
        }
    return count;
}

typedef enum { CAN_PASS, CANNOT_PASS, TOO_MANY_WAYS } Prospect;

/* A cas that may complete with any two values is as a write of any value. */
static Prospect try_every_value(const Trials *trials, TestCase *prefix) {
    Datum *values = allocate_zeroed(2 * MOST_DATA * prefix->count + MOST_MEMBERS, sizeof *values);
    int count = list_values(prefix, values), ways = 1;
    for (int i = 0; i < prefix->count && ways <= MOST_COMPLETIONS; i++)
        ways *= may_still_change(&prefix->ops[i]) ? count : 1;
    Prospect prospect = ways > MOST_COMPLETIONS ? TOO_MANY_WAYS : CANNOT_PASS;
    for (int way = 0; way < ways && prospect == CANNOT_PASS; way++) {
        for (int i = 0, rest = way; i < prefix->count; i++) {
            Op *op = &prefix->ops[i];
            if (!may_still_change(op))
                continue;
            op->f = op->f == F_CAS ? F_WRITE : op->f;
            op->in = (Data){1, {values[rest % count]}};
            rest /= count;
        }
        prospect = is_valid(trials, prefix) ? CAN_PASS : CANNOT_PASS;
    }
    free(values);
    return prospect;
}

static void borrow_values(Trials *trials, const TestCase *test, TestCase *prefix) {
    for (Op *op = prefix->ops; op < prefix->ops + prefix->count; op++) {
        const Op *donor = &test->ops[random_below(&trials->random, test->count)];
        if (may_still_change(op) && donor->f == op->f) {
            op->in = donor->in;
            for (int i = 0; i < MOST_DATA; i++)
                op->cells[i] = donor->cells[i];
        }
    }
}

static Prospect prospect_after(Trials *trials, const TestCase *test, int lines) {
    TestCase prefix = case_prefix(test, lines);
    bool may_change = false;
    for (int i = 0; i < prefix.count; i++)
        may_change |= may_still_change(&prefix.ops[i]);
    Prospect prospect = is_valid(trials, &prefix) ? CAN_PASS : may_change ? TOO_MANY_WAYS : CANNOT_PASS;
    if (prospect == TOO_MANY_WAYS && tries_every_value(test->rules.model))
        prospect = try_every_value(trials, &prefix);
    else
        for (int i = 0; i < SAMPLED_COMPLETIONS && prospect == TOO_MANY_WAYS; i++) {
            borrow_values(trials, test, &prefix);
            prospect = is_valid(trials, &prefix) ? CAN_PASS : TOO_MANY_WAYS;
        }
    case_free(&prefix);
    return prospect;
}

/* The last line before the report at which it is known whether a violation is certain must not have had one.
 */
static bool is_late(Trials *trials, const TestCase *test, Followed followed) {
    Prospect prospect = TOO_MANY_WAYS;
    for (int lines = followed.lines - 1; lines > followed.unsettled_lines && prospect == TOO_MANY_WAYS;
         lines--)
        prospect = prospect_after(trials, test, lines);
    return prospect == CANNOT_PASS;
}

/* ---- Cases ---- */

static const char *find_mistake(Trials *trials, const TestCase *test, bool valid, Followed followed,
                                Keeping keeping) {
    if (followed.verdict == LINSWEEP_UNKNOWN && keeping != KEEPS_ALL)
        return NULL;
    if (followed.verdict != (valid ? LINSWEEP_VALID : LINSWEEP_INVALID))
        return "another verdict";
    if (valid)
        return followed.operations == (uint64_t)test->count ? NULL : "another number of operations";
    if (followed.lines <= case_lines(test) && prospect_after(trials, test, followed.lines) == CAN_PASS)
        return "reported too early";
    return keeping == KEEPS_ALL && is_late(trials, test, followed) ? "reported too late" : NULL;
}

static void follow_every_way(Trials *trials, const TestCase *test, bool valid) {
    Random *random = &trials->random;
    char *text = case_text(test, !random_below(random, 3), random);
    trials->invalid += !valid;
    for (Keeping keeping = 0; keeping < KEEPING_COUNT; keeping++) {
        int seed = random_below(random, INT_MAX);
        Followed followed = follow_text(trials->checkers[seed % 4 == 0], text, keeping,
                                        keeping == KEEPS_ALL || seed % 3, seed);
        const char *mistake = find_mistake(trials, test, valid, followed, keeping);
        if (mistake) {
            fputs(text, stderr);
            fail_msg("%s: verdict %d after %d lines, with keeping %d, seed %d and %s", mistake,
                     followed.verdict, followed.lines, keeping, seed, format_options(test->rules).text);
        }
        trials->early += keeping == KEEPS_ALL && followed.lines < case_lines(test);
        trials->cut[keeping] += followed.has_cut;
        trials->packed += followed.has_packed;
        trials->unknown[keeping] += followed.verdict == LINSWEEP_UNKNOWN;
        trials->refuted_after_cut[keeping] += followed.has_cut && followed.verdict == LINSWEEP_INVALID;
    }
    free(text);
}

static void follow_cases(Trials *trials, Rules rules, int count) {
    trials->random = random_for(rules);
    for (int i = 0; i < COUNT_OF(trials->checkers); i++)
        assert_non_null(trials->checkers[i] =
                            product_new(rules, (Setup){"host", .jobs = "1", .unverified = !i}));
    for (int i = 0; i < count; i++) {
        bool is_short = i % 2;
        TestCase test = is_short ? make_near_miss(rules, i % 4 == 1, &trials->random)
                                 : make_longer_case(rules, &trials->random);
        follow_every_way(trials, &test, is_short ? oracle_accepts(&test) : is_valid(trials, &test));
        case_free(&test);
    }
    for (int i = 0; i < COUNT_OF(trials->checkers); i++)
        linsweep_checker_free(trials->checkers[i]);
}

/* To answer `unknown`, or never to summarize, would be no mistake. So both are counted. */
static void require_enough(const Trials *trials, int count) {
    if (getenv("LINSWEEP_TEST_COUNTS"))
        print_message("%d cases, %d invalid, %d early; cut %d %d; unknown %d %d; refuted after a cut %d %d\n",
                      count, trials->invalid, trials->early, trials->cut[KEEPS_LITTLE],
                      trials->cut[KEEPS_LEAST], trials->unknown[KEEPS_LITTLE], trials->unknown[KEEPS_LEAST],
                      trials->refuted_after_cut[KEEPS_LITTLE], trials->refuted_after_cut[KEEPS_LEAST]);
    if (count < CASES)
        return;
    assert_true(trials->invalid > count / 8 && trials->early > trials->invalid / 3);
    assert_true(trials->cut[KEEPS_LITTLE] > count / 3 && trials->packed > 0);
    assert_true(trials->refuted_after_cut[KEEPS_LITTLE] > 0 && trials->refuted_after_cut[KEEPS_LEAST] > 0);
    assert_true(trials->unknown[KEEPS_LITTLE] < count / 8);
}

static void follows_to_the_verdict_of_the_whole(void **state) {
    Rules plain = *(Rules *)*state;
    if (!keeps_real_time(plain.condition) || is_alias_of_linearizable(plain))
        return;
    Rules strict = takes_initial(plain.model) ? with_initial(plain) : plain;
    strict.exact_nil_reads = true;
    strict.observe_failed_cas = plain.model == MODEL_CAS_REGISTER || plain.model == MODEL_KV;
    Trials trials = {0};
    follow_cases(&trials, plain, scaled(CASES / 2));
    follow_cases(&trials, strict, scaled(CASES / 2));
    require_enough(&trials, 2 * scaled(CASES / 2));
}

int main(int argc, char **argv) {
    return run_for_all_rules(follows_to_the_verdict_of_the_whole, argc > 1 ? argv[1] : NULL);
}
