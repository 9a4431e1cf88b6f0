/* Equality, printing and limits of values, and histories built in memory. */
#include "support.h"

#include "history/builder.h"
#include "input/edn.h"

static Value parsed(Values *values, const char *text) {
    Value value;
    if (edn_read_value(values, text, &value, NULL) != LINSWEEP_OK)
        fail_msg("%s was refused", text);
    return value;
}

/* A row's texts equal one another and no others, and print as the first. */
static void equality_is_clojures(void **state) {
    (void)state;
    static const char *const rows[][7] = {
        {"nil"},
        {"false"},
        {"0", "-0", "0N"},
        {"1", "1N", "+1", "0x1", "2r1", "3/3"},
        {"8", "010"},
        {"-1"},
        {"1073741823"},
        {"1073741824"},
        {"-9223372036854775808", "-9223372036854775808N"},
        {"9223372036854775808N", "0x8000000000000000"},
        {"18446744073709551617N", "0x10000000000000001"},
        {"1.0", "1.", "10e-1", "1.000"},
        {"0.0", "-0.0"},
        {"##Inf", "1e999"},
        {"1M", "1.0M"},
        {"1/2", "2/4"},
        {"0.5"},
        {"\"1\"", "\"\\u0031\"", "\"\\61\""},
        {"\"\xf0\x9f\x98\x80\"", "\"\\ud83d\\ude00\""},
        {"\"a\\n\\\"\\u0000\""},
        {"\"a\""},
        {":a", "^:meta :a", "#_ :b :a"},
        {"a"},
        {"\\a", "\\u0061"},
        {"\\newline", "\\o12"},
        {"[]", "()"},
        {"[1 nil]", "(1N, nil)"},
        {"[nil 1]"},
        {"[32766 32767]", "(32766 32767)"},
        {"[32767 nil]"},
        {"[32767 254]"},
        {"[32767 255]"},
        {"[0 [nil 14]]", "(0 (nil 14))"},
        {"[0 [nil 15]]"},
        {"[2097150 [14 14]]"},
        {"[2097151 [14 14]]"},
        {"#{}"},
        {"#{2 10 :a}", "#{:a 10 2}"},
        {"{:a 1, :b [2]}", "{:b (2) :a 1}"},
        {"{:c 2, :n/a 1}", "#:n{:a 1 :_/c 2}"},
        {"{:n/a 1, c 2, n/b 3, o/d 4}", "#:n{:a 1 _/c 2 b 3 o/d 4}", "#:n {:a 1 _/c 2 b 3 o/d 4}"},
        {"{b 1}"},
        {"{n/b 1}", "#:n{b 1}"},
        {"{o/b 1}", "#:o{b 1}"},
        {"{##Inf 1, 1.5 2, \\b 3}", "#:n{##Inf 1 1.5 2 \\b 3}"},
        {"##NaN"},
        {"#uuid \"0000000a-000b-0000-0000-00000000cdef\"", "#uuid \"0000000A-000B-0000-0000-00000000CDEF\"",
         "#uuid\"a-B-0-0-cdEf\""},
        {"\"0000000a-000b-0000-0000-00000000cdef\""},
        {"#uuid \"A-B\""},
        {"#uuid \"a-b\""},
        {"#inst \"2020-01-01T00:00:00.000-00:00\"", "#inst \"2020\"", "#inst \"2020-01-01t01:30+01:30\"",
         "#inst \"2019-12-31T23:59:60z\"", "#inst \"2019-12-31 19:00:00.0009-05:00\"", "#inst \"2020-01Z\""},
        {"#inst \"2020-01-01T00:00:00.100-00:00\"", "#inst \"2020-01-01T00:00:00.1Z\""},
        {"#inst \"1969-12-31T23:59:59.999-00:00\"", "#inst \"1969-12-31T23:59:59.9999\""},
        {"#inst \"2021-03-01T00:00:00.000-00:00\""},
        {"#inst \"2021-02-29\""},
        {"#inst \"2020-01-01T00:00.5\""},
        {"#object [a.B \"x\"]", "#object[a.B 0x1f \"x\"]", "#object[a.B 0x7fffffff \"x\"]",
         "#object[a.B \"0x2\" \"x\"]"},
        {"#object [a.B \"y\"]"},
        {"#object [a.C \"x\"]"},
        {"#a.R {:a 1, :b [2]}", "#a.R{:b (2) :a 1}"},
    };
    Values *values = values_new();
    for (size_t row = 0; row < LENGTH(rows); row++) {
        Value value = parsed(values, rows[row][0]);
        Text text = {0};
        value_print(values, value, &text);
        assert_matches(text, rows[row][0]);
        for (size_t other = 0; other < LENGTH(rows); other++)
            for (const char *const *spelling = rows[other]; *spelling; spelling++)
                if ((parsed(values, *spelling) == value) != (other == row))
                    fail_msg("%s against %s", rows[row][0], *spelling);
    }
    values_free(values);
}

/* Its writer kept #uuid "A-B-C-D-E", #inst "2020" and #object[a.B 0x1f "x"] as they were written, and dropped
 * the namespace of #:a{b 1}. */
static void an_older_pack_gets_the_same_spellings(void **state) {
    (void)state;
    assert_reads(
        SAMPLES "/../spellings.lsw", (ReadSettings){0},
        "0 :write [#uuid \"0000000a-000b-000c-000d-00000000000e\" #inst \"2020-01-01T00:00:00.000-00:00\" "
        "#object [a.B \"x\"] {b 1}] open @0");
}

static void malformed_values_are_refused(void **state) {
    (void)state;
    static const char *const texts[] = {
        "",    "1 2", "[1",   "[1}",     "{:a}",    "{:a 1 :a 2}",  "\"a",      "1/0",
        "08",  "1x",  "1e",   "37r1",    "\"\\q\"", "\"\\u12\"",    "#",        "#tag",
        "^:a", "\\",  "#_ 1", "#{1 1N}", "#:a 1",   "#:a{_/nil 1}", "#:1{b 1}", "#:a{b 1 a/b 2}"};
    Values *values = values_new();
    Value value;
    for (size_t i = 0; i < LENGTH(texts); i++)
        if (edn_read_value(values, texts[i], &value, NULL) != LINSWEEP_BAD_USAGE)
            fail_msg("%s was taken", texts[i]);
    values_free(values);
}

static void nesting_has_a_limit(void **state) {
    (void)state;
    Values *values = values_new();
    for (size_t depth = DEEPEST_VALUE; depth <= DEEPEST_VALUE + 1; depth++) {
        char text[2 * DEEPEST_VALUE + 3] = "";
        Value value;
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        assert_int_equal(edn_read_value(values, text, &value, NULL),
                         depth > DEEPEST_VALUE ? LINSWEEP_BAD_USAGE : LINSWEEP_OK);
    }
    values_free(values);
}

static void assert_built(linsweep_batch *builder, const char *expected) {
    const Batch *batch = builder_finish(builder);
    Text text = {0};
    for (size_t i = 0; i < batch->histories.count; i++)
        transcribe(batch->values, &batch->histories.items[i], SHOW_ALL, &text);
    assert_matches(text, expected);
    linsweep_batch_clear(builder);
}

static void the_builder_pairs_events(void **state) {
    (void)state;
    linsweep_batch *batch = linsweep_batch_new();
    linsweep_value items[] = {linsweep_integer(batch, -5), linsweep_string(batch, "ab", 1),
                              linsweep_keyword(batch, ":k"), linsweep_boolean(batch, true)};
    linsweep_next_history(batch, "first");
    linsweep_invoke(batch, 7, "write", linsweep_vector(batch, items, LENGTH(items)));
    linsweep_invoke_on(batch, items[1], -1, ":read", LINSWEEP_NIL);
    linsweep_complete(batch, -1, LINSWEEP_COMPLETED_OK, linsweep_set(batch, items, 1));
    linsweep_next_history(batch, NULL);
    linsweep_invoke(batch, 7, "read", LINSWEEP_NIL);
    linsweep_complete(batch, 7, LINSWEEP_COMPLETED_FAIL, items[0]);
    assert_built(batch, "first: 7 :write [-5 \"a\" :k true] open @0L-1; "
                        "-1 :read nil ok #{-5} key \"a\" @1L-1-2L-1\n"
                        "1: 7 :read nil fail @0L-1-1L-1\n");
    linsweep_batch_free(batch);
}

static void a_refused_event_makes_its_history_an_error(void **state) {
    (void)state;
    linsweep_batch *batch = linsweep_batch_new();
    linsweep_value foreign = 1000;
    assert_int_equal(linsweep_invoke(batch, 0, "read", LINSWEEP_NIL), LINSWEEP_BAD_USAGE);
    linsweep_next_history(batch, "a");
    assert_int_equal(linsweep_invoke(batch, 0, "write", linsweep_vector(batch, &foreign, 1)),
                     LINSWEEP_BAD_USAGE);
    linsweep_next_history(batch, "b");
    linsweep_complete(batch, 0, LINSWEEP_COMPLETED_INFO, LINSWEEP_NIL);
    linsweep_next_history(batch, "c");
    assert_built(batch, "a: error at line 0: *another batch\nb: error at line 0: *never invoked\nc: \n");
    linsweep_batch_free(batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equality_is_clojures),
        cmocka_unit_test(an_older_pack_gets_the_same_spellings),
        cmocka_unit_test(malformed_values_are_refused),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(the_builder_pairs_events),
        cmocka_unit_test(a_refused_event_makes_its_history_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
