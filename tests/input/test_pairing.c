/* history/pairing.c takes events in bulk, with no branch on their type. This holds it to the obvious loop. */
#include "support.h"

#include "history/pairing.h"

/* Enough events to cross the groups in which they are paired, and processes to make their table grow. */
enum { MOST_EVENTS = 1200, MOST_PROCESSES = 300, TRIALS = 2000 };

typedef struct {
    Operation operations[MOST_EVENTS];
    uint32_t operation_count, nemesis_event_count, reinvoked;
    uint64_t error_line; /* or 0 */
} Paired;

static bool contradicts(Value stated, Value invoked) { return stated != VALUE_ABSENT && stated != invoked; }

/* The first event is on line 1. */
static void pair_plainly(const RecordedEvent *events, uint32_t count, Paired *paired) {
    Operation *latest_of[MOST_PROCESSES] = {0};
    for (Time time = 0; time < count; time++) {
        const RecordedEvent *event = &events[time];
        if (event->type == EVENT_NEMESIS) {
            paired->nemesis_event_count++;
            continue;
        }
        Operation **latest = &latest_of[event->process & PAYLOAD_MASK], *last = *latest;
        bool is_open = last && last->completion == TIME_NEVER;
        if (event->type == EVENT_INVOKE && !is_open) {
            if (last && last->outcome == OUTCOME_INFO)
                paired->reinvoked++;
            *latest = &paired->operations[paired->operation_count++];
            **latest = (Operation){time,         TIME_NEVER, OUTCOME_INFO, event->process, event->f,
                                   event->value, VALUE_NIL,  event->key,   event->producer};
        } else if (event->type != EVENT_INVOKE && is_open && !contradicts(event->f, last->f) &&
                   !contradicts(event->key, last->key)) {
            last->completion = time;
            last->outcome = event->type;
            last->output = event->type == EVENT_OK ? event->value : VALUE_NIL;
        } else {
            paired->error_line = time + 1;
            return;
        }
    }
}

static uint32_t below(unsigned *seed, uint32_t limit) { return (uint32_t)rand_r(seed) % limit; }

/* The events pair up, except that about one in `count` has a wrong type, :f or :key. */
static void make_events(unsigned *seed, RecordedEvent *events, uint32_t count) {
    bool is_open[MOST_PROCESSES] = {0};
    uint32_t processes = 1 + below(seed, below(seed, 2) ? 5 : MOST_PROCESSES);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t process = below(seed, processes);
        RecordedEvent event = {
            .type = is_open[process] ? below(seed, EVENT_INVOKE) : EVENT_INVOKE,
            .process = value_natural(process),
            .f = is_open[process] && below(seed, 2) ? VALUE_ABSENT : value_natural(process % 3),
            .value = value_natural(i),
            .key = is_open[process] && below(seed, 2) ? VALUE_ABSENT : value_natural(process % 2),
            .producer = value_natural(below(seed, 4)),
            .line = i};
        if (below(seed, 20) == 0)
            event.type = EVENT_NEMESIS;
        else
            is_open[process] = !is_open[process];
        uint32_t mistake = below(seed, 3 * count);
        event.type = mistake == 0 ? below(seed, EVENT_NEMESIS) : event.type;
        event.f = mistake == 1 ? VALUE_TRUE : event.f;
        event.key = mistake == 2 ? VALUE_TRUE : event.key;
        events[i] = event;
    }
}

static void assert_same(const History *history, const Paired *expected) {
    assert_int_equal(history->error_line, expected->error_line);
    assert_int_equal(history->error != NULL, expected->error_line != 0);
    if (history->error)
        return;
    assert_int_equal(history->operation_count, expected->operation_count);
    assert_int_equal(history->nemesis_event_count, expected->nemesis_event_count);
    assert_int_equal(history->warnings[WARNING_REINVOKED], expected->reinvoked);
    if (history->operation_count)
        assert_memory_equal(history->operations, expected->operations,
                            history->operation_count * sizeof(Operation));
}

static void pairing_in_bulk_equals_the_obvious_loop(void **state) {
    (void)state;
    static RecordedEvent events[MOST_EVENTS];
    static Paired expected;
    Batch batch = {0};
    Pairing pairing = {0};
    unsigned seed = 1, errors = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        uint32_t count = 1 + below(&seed, MOST_EVENTS);
        make_events(&seed, events, count);
        memset(&expected, 0, sizeof expected);
        pair_plainly(events, count, &expected);
        errors += expected.error_line != 0;

        assert_true(batch_clear(&batch));
        pairing_begin(&pairing, &batch, "random");
        for (uint32_t done = 0, part; done < count; done += part) {
            part = 1 + below(&seed, count - done);
            pairing_add(&pairing, events + done, part, 1);
        }
        assert_true(pairing_end(&pairing));
        batch_seal(&batch);
        assert_same(&batch.histories.items[0], &expected);
    }
    assert_in_range(errors, TRIALS / 5, 4 * TRIALS / 5);
    pairing_free(&pairing);
    batch_free(&batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pairing_in_bulk_equals_the_obvious_loop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
