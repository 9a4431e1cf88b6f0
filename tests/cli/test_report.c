/* Escaping, and results as JSON. */
#include "base/array.h"
#include "base/escape.h"
#include "report/json.h"

#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void escapes_for_each_destination(void **state) {
    (void)state;
    static const struct {
        Escaping escaping;
        const char *input, *output;
    } cases[] = {
        {ESCAPE_TERMINAL, "a\033[2J\r\n\x7f", "a\\u001b[2J\\r\\n\\u007f"},
        {ESCAPE_TERMINAL, "\"é<世>\\😀\"", "\"é<世>\\😀\""},
        {ESCAPE_TERMINAL, "\xc2\x9b\xe2\x80\xa8", "\\u009b\\u2028"},
        {ESCAPE_TERMINAL, "\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80",
         "\\xc0\\xaf \\xed\\xa0\\x80 \\xf4\\x90\\x80\\x80"},
        {ESCAPE_TERMINAL, "cut \xe4\xb8", "cut \\xe4\\xb8"},
        {ESCAPE_MARKUP, "<a b='c'>&\"\n", "&lt;a b=&#39;c&#39;&gt;&amp;&quot;&#10;"},
        {ESCAPE_MARKUP, "\x01\xef\xbf\xbf\xff", "\\u0001\\uffff\\xff"},
        {ESCAPE_JSON, "\"\\\n\r<\xff", "\\\"\\\\\\n\\u000d<\\\\xff"},
        {ESCAPE_SCRIPT, "</script>\n\"", "\\u003c/script>\\u000a\\\""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Text text = {0};
        escape_add(&text, cases[i].escaping, cases[i].input);
        assert_string_equal(text_string(&text), cases[i].output);
        text_free(&text);
    }
}

/* Jansson decides what is valid UTF-8. Such names must come back unchanged, and all others must still give
 * valid JSON. */
static void any_name_gives_valid_json(void **state) {
    (void)state;
    static const unsigned char edges[] = {1,    '\n', '"',  '\\', 'a',  0x7f, 0x80, 0x8f, 0x90, 0x9f,
                                          0xa0, 0xbf, 0xc1, 0xc2, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xff};
    const size_t kinds = LENGTH(edges);
    for (size_t code = 0; code < kinds * kinds * kinds * kinds; code++) {
        char name[5] = "", line[128];
        for (size_t i = 0, rest = code; i < 4; i++, rest /= kinds)
            name[i] = (char)edges[rest % kinds];
        linsweep_result_json(&(linsweep_result){.history = name}, line, sizeof line);
        json_t *parsed = json_loads(line, 0, NULL), *expected = json_string(name);
        assert_non_null(parsed);
        assert_int_equal(json_equal(json_object_get(parsed, "history"), expected), expected != NULL);
        json_decref(parsed);
        json_decref(expected);
    }
}

static const linsweep_finding stale = {
    .key = "\"x\"", .event = 57, .line = -1, .sentence = "not in the line"};
static const linsweep_finding hard = {.event = 9, .line = 10, .reason = "timeout", .open = 3, .crashed = 40};
static const linsweep_result full = {.history = "a.edn",
                                     .verdict = LINSWEEP_INVALID,
                                     .operations = UINT64_MAX,
                                     .invalid = (const linsweep_finding *const[]){&stale, &stale},
                                     .invalid_count = 2,
                                     .unknown = (const linsweep_finding *const[]){&hard},
                                     .unknown_count = 1,
                                     .warnings = (const char *const[]){"one", "two"},
                                     .warning_count = 2,
                                     .seconds = 1.5};
static const char full_line[] =
    "{\"history\":\"a.edn\",\"verdict\":\"invalid\",\"operations\":18446744073709551615,\"objects\":0,"
    "\"invalid\":[{\"key\":\"\\\"x\\\"\",\"event\":57,\"line\":null},"
    "{\"key\":\"\\\"x\\\"\",\"event\":57,\"line\":null}],"
    "\"unknown\":[{\"key\":null,\"reason\":\"timeout\",\"event\":9,\"line\":10,\"open\":3,\"crashed\":40}],"
    "\"warnings\":[\"one\",\"two\"]}\n";

static void truncates_like_snprintf(void **state) {
    (void)state;
    assert_int_equal(linsweep_result_json(&full, NULL, 0), strlen(full_line));
    for (size_t size = 1; size <= sizeof full_line; size++) {
        char *buffer = test_malloc(size);
        assert_int_equal(linsweep_result_json(&full, buffer, size), strlen(full_line));
        assert_int_equal(strlen(buffer), size - 1);
        assert_memory_equal(buffer, full_line, size - 1);
        test_free(buffer);
    }
}

static void an_open_line_is_the_same_line(void **state) {
    (void)state;
    Text text = {0};
    result_json_begin(&text, &full);
    text_add(&text, "}\n");
    assert_string_equal(text_string(&text), full_line);
    text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_for_each_destination),
        cmocka_unit_test(any_name_gives_valid_json),
        cmocka_unit_test(truncates_like_snprintf),
        cmocka_unit_test(an_open_line_is_the_same_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
