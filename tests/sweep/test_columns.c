/* The column kernels' bit tricks against plain arrays: the bitmap frontier, the list's configurations in one
 * word, and the scan's marks. */
#include "support.h"

#include <string.h>

#define BITMAP_CELLS BITMAP_CPU_CELLS
#pragma GCC diagnostic ignored "-Wunused-function" /* the kernels themselves */
#include "prelude.cl"

#include "columns.cl"

/* ---- The bitmap ---- */

enum { RUNS = 300, RETURNS_PER_RUN = 30, STATES = FEW_ROWS - 1, PLAIN_SLOTS = CELL_SLOTS + 3 };

typedef struct {
    Word from, to; /* `from` is STATES for a write */
    bool negated;
} PlainOperation;

typedef struct {
    bool has[STATES][1 << PLAIN_SLOTS]; /* by state, and by the set of slots that have taken effect */
    PlainOperation operations[PLAIN_SLOTS];
    Word open;
} PlainFrontier;

/* The state after an operation, or NONE if it is not possible. */
static Word plain_step(PlainOperation operation, Word state) {
    if (operation.negated)
        return state != operation.from ? state : NONE;
    return operation.from == STATES || operation.from == state ? operation.to : NONE;
}

/* A step only adds to the set, so one pass over the sets in order finds everything. */
static void plain_saturate(PlainFrontier *plain) {
    for (Word taken = 0; taken < 1 << PLAIN_SLOTS; taken++)
        for (Word state = 0; state < STATES; state++)
            for (Word slot = 0; plain->has[state][taken] && slot < PLAIN_SLOTS; slot++) {
                Word after = plain_step(plain->operations[slot], state);
                if ((plain->open & ~taken) >> slot & 1 && after != NONE)
                    plain->has[after][taken | 1U << slot] = true;
            }
}

static bool plain_return(PlainFrontier *plain, Word slot) {
    bool is_alive = false;
    for (Word state = 0; state < STATES; state++)
        for (Word taken = 0; taken < 1 << PLAIN_SLOTS; taken++)
            if (!(taken >> slot & 1)) {
                plain->has[state][taken] = plain->has[state][taken | 1U << slot];
                plain->has[state][taken | 1U << slot] = false;
                is_alive |= plain->has[state][taken];
            }
    plain->open &= ~(1U << slot);
    return is_alive;
}

static bool bitmap_has(const Bitmap *b, Word row, Word taken) {
    Word slice = taken >> CELL_SLOTS;
    return slice < b->slices && CELL(b, slice, row) >> taken % 64 & 1;
}

static void assert_same_frontier(const Bitmap *b, const PlainFrontier *plain) {
    for (Word taken = 0; taken < 1 << PLAIN_SLOTS; taken++) {
        bool in_any_state = false;
        for (Word state = 0; state < STATES; state++) {
            if (bitmap_has(b, state, taken) != plain->has[state][taken])
                fail_msg("they differ on state %u with the slots %#x", state, taken);
            in_any_state |= plain->has[state][taken];
        }
        assert_int_equal(bitmap_has(b, STATES, taken), in_any_state);
    }
}

static void call_on_both(Bitmap *b, PlainFrontier *plain, Word states) {
    Word slot = lowest_bit(~plain->open), kind = random_below(8);
    PlainOperation operation = {kind < 3 ? STATES : random_below(states), random_below(states), kind == 3};
    plain->operations[slot] = operation;
    plain->open |= 1U << slot;
    OperationCursor cursor = {.code.flags_and_key = operation.negated ? CODE_NEGATED : 0};
    assert_true(add_slices_for(b, slot));
    call_slot(b, slot, operation.from, operation.to, &cursor);
}

static Word random_open_slot(const PlainFrontier *plain) {
    for (;;) {
        Word slot = random_below(PLAIN_SLOTS);
        if (plain->open >> slot & 1)
            return slot;
    }
}

static void bitmap_equals_a_plain_frontier(void **state) {
    (void)state;
    static BitmapMemory memory;
    Word high_returns = 0;
    for (int run = 0; run < RUNS; run++) {
        memset(&memory, 0xa5, sizeof memory); /* local memory starts with anything in it */
        Bitmap b = first_bitmap(&memory, FEW_ROWS);
        PlainFrontier plain = {.has[0][0] = true};
        Word states = 2 + random_below(STATES - 1), most_open = 1 + random_below(PLAIN_SLOTS);
        bool is_alive = true;
        for (int i = 0; i < RETURNS_PER_RUN && is_alive; i++) {
            Word was_open = plain.open;
            while (!plain.open || (popcount(plain.open) < most_open && random_below(4)))
                call_on_both(&b, &plain, states);
            saturate_bitmap(&b, plain.open ^ was_open);
            plain_saturate(&plain);
            assert_same_frontier(&b, &plain);
            Word slot = random_open_slot(&plain);
            is_alive = plain_return(&plain, slot);
            assert_int_equal(return_slot(&b, slot), is_alive);
            assert_same_frontier(&b, &plain);
            high_returns += is_alive && slot >= CELL_SLOTS;
        }
    }
    assert_true(high_returns > RUNS / 10);
}

/* ---- The list ---- */

typedef struct {
    Word owed, spent, crashed, row;
} PlainConfiguration;

/* Each set has at most its lowest and its highest member, which are where fields could run together. */
static Word random_ends(Word bits) { return random_below(2) | random_below(2) << (bits - 1); }

static PackedConfiguration random_configuration(PlainConfiguration *plain) {
    *plain = (PlainConfiguration){random_ends(LIST_SLOTS), random_ends(LIST_SLOTS), random_ends(LIST_CRASHED),
                                  random_ends(ROW_BITS)};
    return plain->owed | (Bits)plain->spent << SPENT_SHIFT | (Bits)plain->crashed << CRASHED_SHIFT |
           (Bits)plain->row << ROW_SHIFT;
}

static void packed_configurations_equal_plain_ones(void **state) {
    (void)state;
    for (int i = 0; i < 100000; i++) {
        PlainConfiguration a, b;
        PackedConfiguration packed_a = random_configuration(&a), packed_b = random_configuration(&b);
        assert_true(owed_in(packed_a) == a.owed && spent_in(packed_a) == a.spent &&
                    crashed_in(packed_a) == a.crashed && row_of(packed_a) == a.row);
        assert_int_equal(packed_dominates(packed_a, packed_b), a.row == b.row && !(a.owed & ~b.owed) &&
                                                                   !(a.spent & ~b.spent) &&
                                                                   !(a.crashed & ~b.crashed));
    }
}

/* ---- The scan ---- */

enum { MOST_DURATION = 400 };

/* Each time that is free in turn becomes a call, whose completion is a later one. A spoilt history then has
 * one completion at another time, which may be taken. */
static bool check_marks(Word duration, bool spoils) {
    Bits far[MOST_DURATION / 64 + 1];
    bool is_taken[MOST_DURATION] = {false}, is_marked[MOST_DURATION] = {false};
    Word word_count = duration / 64 + 1, nemesis_event = random_below(duration),
         spoilt = random_below(duration);
    TimeMarks marks = open_marks(far, word_count, duration, &nemesis_event, 1);
    is_taken[nemesis_event] = is_marked[nemesis_event] = true;
    for (Word call = 0; call < duration; call++) {
        if (is_taken[call])
            continue;
        Word completion = call + random_below(duration - call);
        if (is_taken[completion])
            completion = call; /* it never completes */
        is_taken[completion] = true;
        if (spoils && completion == spoilt)
            completion = call + random_below(duration - call);
        is_marked[call] = is_marked[completion] = true;
        mark_operation(&marks, call, completion);
    }
    bool all_are_marked = !memchr(is_marked, false, duration);
    assert_int_equal(every_time_is_marked(&marks, word_count), all_are_marked);
    return all_are_marked;
}

static void marks_equal_a_plain_array(void **state) {
    (void)state;
    enum { HISTORIES = 20000 };
    int refused = 0;
    for (int i = 0; i < HISTORIES; i++)
        refused += !check_marks(1 + random_below(MOST_DURATION), i % 2);
    assert_in_range(refused, HISTORIES / 10, HISTORIES / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bitmap_equals_a_plain_frontier),
                                       cmocka_unit_test(packed_configurations_equal_plain_ones),
                                       cmocka_unit_test(marks_equal_a_plain_array)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
