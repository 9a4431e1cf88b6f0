/* The replay must refuse a wrong witness, for the right reason. Each history also has one that it must
 * accept, or one that it must accept under a looser rule. */
#include "loaded.h"

#include <string.h>

#define TOO_LATE "began later than it ended"
#define PROGRAM_ORDER "its process called later"

#define IN_TURN OP(1, write, "1", 0, 1, "") OP(2, write, "2", 2, 3, "")
#define TOUCHING OP(1, write, "1", 0, 1, "") OP(1, write, "2", 1, 2, "")
#define AT_ONE_INSTANT OP(1, write, "1", 1, 1, "") OP(1, write, "2", 1, 1, "")
#define ON_TWO_KEYS OP(1, write, "1", 0, 1, ON(0)) OP(1, write, "2", 1, 2, ON(1))
#define THEN_CRASHED OP(1, write, "1", 0, 1, "") OP(1, write, "2", 1, null, "")
#define CRASHED_FIRST OP(1, write, "1", 0, null, "") OP(1, write, "2", 1, 2, "")
#define FAILED_CAS OP(1, cas, "[2,3]", 0, 1, FAILS) OP(2, write, "1", 2, 3, "")
#define KEPT_BUSY IN_TURN OP(3, write, "3", 1, 2, FAILS)
#define WRITE_AND_READ OP(1, write, "1", 0, 3, "") OP(2, read, "1", 1, 2, "")
#define TWO_WR OP(1, wr, "2", 0, 3, ",\"input\":1") OP(2, wr, "2", 1, 2, ",\"input\":2")

typedef struct {
    const char *name, *settings, *history;
    /* Each step is a digit, its operation's place in order of call on its object. A letter before it chooses
     * another object than a, and a + before it the model's second choice. */
    const char *witness;
    const char *refusal; /* part of the message, or NULL if the witness holds */
} Row;

static Row rows[] = {
    {"real time kept", "", IN_TURN, "01", NULL},
    {"real time broken", "", IN_TURN, "10", TOO_LATE},
    {"real time is nothing to sequential", "condition sequential", IN_TURN, "10", NULL},
    {"nor to serializable", "condition serializable", IN_TURN, "10", NULL},
    {"touching intervals overlap", "", TOUCHING, "10", NULL},
    {"program order kept", "condition sequential", TOUCHING, "01", NULL},
    {"program order broken where intervals touch", "condition sequential", TOUCHING, "10", PROGRAM_ORDER},
    {"program order broken at one instant", "condition sequential", AT_ONE_INSTANT, "10", PROGRAM_ORDER},
    {"program order kept across keys", "condition sequential", ON_TWO_KEYS, "0b0", NULL},
    {"program order broken across keys", "condition sequential", ON_TWO_KEYS, "b00", PROGRAM_ORDER},
    {"a crashed operation ahead of its process", "condition sequential", THEN_CRASHED, "10", PROGRAM_ORDER},
    {"a crashed operation left out", "condition sequential", THEN_CRASHED, "0", NULL},
    {"a crashed operation behind its process", "condition sequential", CRASHED_FIRST, "10", NULL},
    {"a crashed operation twice", "", CRASHED_FIRST, "010", "twice"},
    {"an observed failed cas in time", "failed-cas observe", FAILED_CAS, "01", NULL},
    {"an observed failed cas too late", "failed-cas observe", FAILED_CAS, "10", TOO_LATE},
    {"an observed failed cas past a quiet moment", "failed-cas observe condition quiescent", FAILED_CAS, "10",
     TOO_LATE},
    {"an observed failed cas left out", "failed-cas observe", FAILED_CAS, "1", "leaves out"},
    {"an ignored failed cas taken", "", FAILED_CAS, "01", "cannot take effect"},
    {"a quiet moment crossed", "condition quiescent", IN_TURN, "10", TOO_LATE},
    {"a failed operation keeps the object busy", "condition quiescent", KEPT_BUSY, "20", NULL},
    {"a read after its write", "", WRITE_AND_READ, "01", NULL},
    {"a read before its write", "", WRITE_AND_READ, "10", "model refuses"},
    {"a read left out", "", WRITE_AND_READ, "0", "leaves out"},
    {"a read twice", "", WRITE_AND_READ, "011", "twice"},
    {"no steps", "", WRITE_AND_READ, "", "leaves out"},
    {"a choice that the model lacks", "", WRITE_AND_READ, "+01", "model refuses"},
    {"an operation that is not there", "", WRITE_AND_READ, "012", "the history does not"},
    {"an object that is not there", "", WRITE_AND_READ, "01b0", "the history does not"},
    {"substeps interleaved", "model wr", TWO_WR, "0101", NULL},
    {"a last substep left out", "model wr", TWO_WR, "010", "leaves out"},
    {"an atomic operation interrupted", "model wr condition linearizable", TWO_WR, "0101", "interrupts"},
};

static void forge_witness(const char *text, Witness *witness) {
    for (WitnessStep step = {0}; *text; text++) {
        if (*text == '+') {
            step.choice = 1;
        } else if (*text >= 'a') {
            step.object = (uint32_t)(*text - 'a');
        } else {
            step.operation = (uint32_t)(*text - '0');
            assert_true(ARRAY_PUSH(*witness, step));
            step = (WitnessStep){0};
        }
    }
}

static void replay_row(void **state) {
    const Row *row = *state;
    Loaded loaded;
    load(&loaded, row->settings, row->history);
    forge_witness(row->witness, &loaded.task.witness);
    linsweep_status status = solver_describe(loaded.rechecker.solver, &loaded.rechecker.rules, &loaded.task,
                                             0, 0, NULL, &loaded.error);
    assert_int_equal(status, row->refusal ? LINSWEEP_INTERNAL_ERROR : LINSWEEP_OK);
    if (row->refusal && !strstr(loaded.error.message, row->refusal))
        fail_msg("%s", loaded.error.message);
    unload(&loaded);
}

int main(void) {
    struct CMUnitTest tests[LENGTH(rows)];
    for (size_t i = 0; i < LENGTH(rows); i++)
        tests[i] = (struct CMUnitTest){rows[i].name, replay_row, .initial_state = &rows[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
