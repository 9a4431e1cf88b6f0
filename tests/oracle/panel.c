#include "panel.h"

#include "oracle.h"
#include "spelling.h"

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

Dice dice_for(Rules rules) {
    Dice dice = {settings().seed};
    Spelling options = spell_options(rules);
    for (const char *letter = options.text; *letter; letter++)
        dice.state = dice.state * 131 + (unsigned char)*letter;
    return dice;
}

static Expectation ask_oracle(const Trial *trial) {
    Expectation expected = {.valid = oracle_accepts(trial)};
    for (int key = 0; key < MOST_KEYS && composes(trial->rules.condition); key++)
        expected.first_failure[key] = oracle_first_failure(trial, key);
    return expected;
}

void panel_add(Panel *panel, Trial trial, const Answer *reference) {
    size_t room = (size_t)panel->count + 1;
    Trial *trials = realloc(panel->trials, room * sizeof *trials);
    Expectation *expected = realloc(panel->expected, room * sizeof *expected);
    if (!trials || !expected)
        abort();
    panel->trials = trials;
    panel->expected = expected;
    trials[panel->count] = trial;
    expected += panel->count++;
    *expected = reference ? (Expectation){.valid = reference->verdict == LINSWEEP_VALID} : ask_oracle(&trial);
    for (int key = 0; reference && key < MOST_KEYS; key++)
        expected->first_failure[key] = reference->failed[key] ? 0 : NEVER;
    panel->valid_count += expected->valid;
}

Panel panel_of_near_misses(Rules rules, int count) {
    Panel panel = {.rules = rules};
    Dice dice = dice_for(rules);
    while (panel.count < count)
        panel_add(&panel, make_near_miss(rules, 2 * panel.valid_count > panel.count, &dice), NULL);
    if (count >= 40 && (4 * panel.valid_count < count || 4 * panel.valid_count > 3 * count))
        fail_msg("%s: %d of %d trials are valid", spell_options(rules).text, panel.valid_count, count);
    return panel;
}

Panel panel_under(const Panel *panel, Under condition) {
    Panel copy = {.rules = panel->rules};
    copy.rules.condition = condition;
    for (const Trial *trial = panel->trials; trial < panel->trials + panel->count; trial++)
        panel_add(&copy, trial_of(copy.rules, trial->keyed, trial->ops, trial->count), NULL);
    return copy;
}

void panel_free(Panel *panel) {
    for (int i = 0; i < panel->count; i++)
        trial_free(&panel->trials[i]);
    free(panel->trials);
    free(panel->expected);
    *panel = (Panel){0};
}

static bool is_completion(const Trial *trial, int key, int64_t event) {
    for (const Op *op = trial->ops; op < trial->ops + trial->count; op++)
        if (op->end == event && op->key == key && op->ending != ENDS_CRASHED)
            return true;
    return false;
}

/* NULL if there is none. */
static const char *fault_in(const Answer *answer, const Trial *trial, Expectation expected) {
    if (answer->verdict != (expected.valid ? LINSWEEP_VALID : LINSWEEP_INVALID))
        return expected.valid ? "it should be valid" : "it should be invalid";
    if (*answer->remark)
        return "an object is undecided";
    if (answer->operations != trial->count)
        return "operations are miscounted";
    for (int key = 0; key < MOST_KEYS && composes(trial->rules.condition); key++) {
        if (answer->failed[key] != (expected.first_failure[key] != NEVER))
            return "the wrong keys fail";
        if (answer->failed[key] && !is_completion(trial, key, answer->event[key]))
            return "the failing event is not a completion on its key";
        if (answer->failed[key] && answer->event[key] < expected.first_failure[key])
            return "nothing has gone wrong by the failing event";
    }
    return NULL;
}

/* Drops operations for as long as the checker stays wrong. */
static void shrink(linsweep_checker *checker, bool packed, Trial *trial, Answer *answer,
                   Expectation *expected) {
    for (int dropped = trial->count; trial->count <= ORACLE_MOST_OPS && dropped-- > 0;) {
        Op ops[ORACLE_MOST_OPS];
        for (int i = 0; i < trial->count - 1; i++)
            ops[i] = trial->ops[i + (i >= dropped)];
        Trial smaller = trial_of(trial->rules, trial->keyed, ops, trial->count - 1);
        Expectation wanted = ask_oracle(&smaller);
        Answer given;
        if (subject_check(checker, packed, &smaller, 1, &given) && fault_in(&given, &smaller, wanted)) {
            trial_free(trial);
            *trial = smaller;
            *answer = given;
            *expected = wanted;
            dropped = trial->count;
        } else {
            trial_free(&smaller);
        }
    }
}

static void complain(linsweep_checker *checker, bool packed, const Trial *original, Answer answer,
                     Expectation expected) {
    static const char *const verdicts[] = {"valid", "invalid", "unknown", "error"};
    Trial trial = trial_of(original->rules, original->keyed, original->ops, original->count);
    shrink(checker, packed, &trial, &answer, &expected);
    fprintf(stderr, "; %s, but %s. %s\n", verdicts[answer.verdict], fault_in(&answer, &trial, expected),
            answer.remark);
    for (int key = 0; key < MOST_KEYS; key++)
        if (answer.failed[key] && expected.first_failure[key] != NEVER)
            fprintf(stderr, "; key %d is said to fail by event %d, and cannot before %d\n", key,
                    (int)answer.event[key], expected.first_failure[key]);
    trial_print(&trial, stderr);
    trial_free(&trial);
}

/* Checkers share a device while any of them has it open, so this one saves each of the others from starting
 * it and loading its programs. */
static void keep_device_open(void) {
    static linsweep_checker *keeper;
    if (!keeper)
        keeper = subject_new((Rules){0}, (Setup){.device = settings().device});
}

linsweep_stats panel_check(const Panel *panel, Setup setup, int batch_size) {
    keep_device_open();
    linsweep_checker *checker = subject_new(panel->rules, setup);
    Answer *answers = allocate_zeroed(panel->count, sizeof *answers);
    bool passed = checker != NULL;
    for (int done = 0, size = 0; passed && done < panel->count; done += size) {
        size = batch_size && batch_size < panel->count - done ? batch_size : panel->count - done;
        passed = subject_check(checker, setup.packed, panel->trials + done, size, answers + done);
    }
    for (int i = 0; passed && i < panel->count; i++) {
        passed = !fault_in(&answers[i], &panel->trials[i], panel->expected[i]);
        if (!passed)
            complain(checker, setup.packed, &panel->trials[i], answers[i], panel->expected[i]);
    }
    linsweep_stats stats = passed ? *linsweep_checker_stats(checker) : (linsweep_stats){0};
    free(answers);
    linsweep_checker_free(checker);
    if (!passed)
        fail_msg("%s --device %s --tune '%s'%s", spell_options(panel->rules).text, setup.device, setup.tune,
                 setup.packed       ? ", from a pack"
                 : setup.unverified ? ""
                                    : " --verify");
    return stats;
}
