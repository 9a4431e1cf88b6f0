/* The packed counts of kernels/sweep/counts.cl against arrays of numbers, with the fields and masks that the
 * host really lays out. */
#include "problem/stream.h"
#include "support.h"

#include "prelude.cl"

#include "sweep/counts.cl"

enum { LAYOUTS = 300, PAIRS = 100, MOST_CLASSES = 24, MOST_MEMBERS = 33 };

/* One configuration's counts, both ways. No layout has more words than classes. */
typedef struct {
    Word spent[MOST_CLASSES]; /* by class, which can exceed its members */
    Word packed[MOST_CLASSES];
} BothCounts;

/* Classes of random sizes, and then one live operation, so that the stream has events. */
static EventStream random_stream(void) {
    static Entry entries[MOST_CLASSES * MOST_MEMBERS + 1];
    Word count = 0;
    for (Word f = 1 + random_below(MOST_CLASSES); f > 0; f--)
        for (Word left = 1 + random_below(1 + random_below(MOST_MEMBERS)); left > 0; left--, count++)
            entries[count] = (Entry){{.f = f}, count, TIME_NEVER, ENTRY_CRASHED, count};
    entries[count] = (Entry){{0}, count, count + 1, ENTRY_LIVE, count};
    EventStream stream = {0};
    assert_true(stream_build(&stream, &(Problem){.entries = {entries, count + 1, 0}}));
    return stream;
}

static void spend(BothCounts *counts, const EventStream *stream, Word class_index) {
    const CrashClass *class = &stream->classes.items[class_index];
    Word *word = &counts->packed[class->field.word];
    *word = packed_counts_after_spending(*word, class->field, class->count);
    counts->spent[class_index]++;
}

static void assert_same_counts(const BothCounts *counts, const EventStream *stream) {
    for (size_t i = 0; i < stream->classes.count; i++) {
        const CrashClass *class = &stream->classes.items[i];
        Word word = counts->packed[class->field.word];
        bool guard_is_set = word >> class->field.shift & (class->field.mask + 1);
        assert_int_equal(packed_count_of(word, class->field), MIN(counts->spent[i], class->count));
        assert_int_equal(guard_is_set, counts->spent[i] > class->count);
    }
}

/* Returns whether A has spent no more than B. */
static bool check_comparison(const BothCounts *a, const BothCounts *b, const EventStream *stream) {
    const Word *guards = stream->words.items + stream->offsets.guards;
    Word counted[MOST_CLASSES] = {0};
    bool plain = true, packed = true;
    for (size_t i = 0; i < stream->classes.count; i++) {
        const CrashClass *class = &stream->classes.items[i];
        bool is_counted = random_below(4) != 0;
        if (is_counted) {
            counted[class->field.word] |= class->field.mask << class->field.shift;
            plain &= MIN(a->spent[i], class->count) <= MIN(b->spent[i], class->count);
        }
        assert_int_equal(class_is_counted(counted[class->field.word], class->field), is_counted);
    }
    for (Word i = 0; i < stream->shape.count_words; i++)
        packed &= packed_counts_at_most(a->packed[i], b->packed[i], guards[i], counted[i]);
    assert_int_equal(packed, plain);
    return plain;
}

/* The two of a pair differ by a few operations, or else neither would ever have spent no more. */
static void packed_counts_equal_plain_ones(void **state) {
    (void)state;
    size_t answers[2] = {0};
    for (int layout = 0; layout < LAYOUTS; layout++) {
        EventStream stream = random_stream();
        Word classes = (Word)stream.classes.count;
        for (int pair = 0; pair < PAIRS; pair++) {
            BothCounts a = {0};
            for (Word left = random_below(classes * MOST_MEMBERS); left > 0; left--)
                spend(&a, &stream, random_below(classes));
            BothCounts b = a;
            for (Word left = random_below(6); left > 0; left--)
                spend(random_below(2) ? &a : &b, &stream, random_below(classes));
            assert_same_counts(&a, &stream);
            answers[check_comparison(&a, &b, &stream)]++;
        }
        stream_release(&stream);
    }
    assert_true(answers[false] > LAYOUTS * PAIRS / 10 && answers[true] > LAYOUTS * PAIRS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(packed_counts_equal_plain_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
