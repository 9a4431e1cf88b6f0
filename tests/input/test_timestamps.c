#include "support.h"

#include "input/text/timestamps.h"

#include <time.h>

static Timestamp read_text(const char *text) { return timestamp_read(text, text + strlen(text)); }

/* Each row is later than the one before, and its texts are one time. */
static void times_are_ordered_exactly(void **state) {
    (void)state;
    static const char *const rows[][4] = {
        {"-9223372036854775808"},
        {"-2", "-2.0", "-0.2e1"},
        {"-1.5", "-15e-1"},
        {"-1.25"},
        {"0", "-0", "1e-30", "1970-01-01T00:00:00Z"},
        {"0.00001", "1e-05"},
        {"1500", "1.5E3", "\"1500\""},
        {"1577934245", "2020-01-02T03:04:05Z", "2020-01-02 03:04:05", "\"2020-01-02T04:34:05+01:30\""},
        {"1577934245.000000001", "2020-01-02T03:04:05.000000001Z"},
        {"1577934245.000000002"},
        {"9223372036854775806"},
        {"9223372036854775807"},
    };
    for (size_t row = 0; row < LENGTH(rows); row++)
        for (size_t i = 0; i < LENGTH(rows[row]) && rows[row][i]; i++) {
            Timestamp time = read_text(rows[row][i]), first = read_text(rows[row][0]);
            if (!is_timestamp(time) || timestamp_before(time, first) || timestamp_before(first, time) ||
                (row && !timestamp_before(read_text(rows[row - 1][0]), time)))
                fail_msg("%s", rows[row][i]);
        }
}

static void dates_are_those_of_the_c_library(void **state) {
    (void)state;
    for (time_t seconds = -3000000000; seconds < 15000000000; seconds += 1000003) {
        char text[32];
        struct tm date;
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &date));
        assert_int_equal(read_text(text).whole, seconds);
    }
}

static void other_texts_are_no_times(void **state) {
    (void)state;
    static const char *const texts[] = {"",
                                        "null",
                                        "-",
                                        "1.",
                                        ".5",
                                        "1e",
                                        "1,5",
                                        "0x10",
                                        "1e19",
                                        "9223372036854775808",
                                        "-9223372036854775808.5",
                                        "2020-01-02",
                                        "2021-02-29T03:04:05",
                                        "2020-12-32T03:04:05",
                                        "2020-01-02T03:04:05 PM"};
    for (size_t i = 0; i < LENGTH(texts); i++)
        if (is_timestamp(read_text(texts[i])))
            fail_msg("%s", texts[i]);
}

static void digits_read_the_same_eight_at_a_time(void **state) {
    (void)state;
    unsigned seed = 1;
    for (int trial = 0; trial < 10000; trial++) {
        char text[48];
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)('0' + rand_r(&seed) % 10);
        size_t whole = 1 + (size_t)rand_r(&seed) % MOST_TIMESTAMP_DIGITS,
               places = (size_t)rand_r(&seed) % (TIMESTAMP_PLACES + 1);
        size_t length = whole + (places ? 1 + places : 0);
        text[whole] = '.';
        Timestamp fast = timestamp_of_decimal(text, whole, length),
                  plain = timestamp_read(text, text + length);
        assert_memory_equal(&fast, &plain, sizeof fast);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_ordered_exactly), cmocka_unit_test(dates_are_those_of_the_c_library),
        cmocka_unit_test(other_texts_are_no_times), cmocka_unit_test(digits_read_the_same_eight_at_a_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
