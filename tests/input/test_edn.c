/* EDN histories, and streams of them. */
#include "support.h"

#define INVOKE "{:process 0, :type :invoke, :f :write, :value 1}"
#define OK "{:process 0, :type :ok, :f :write, :value 1}"
#define WRITTEN "0 :write 1 ok 1 @0-1"
#define IN(name, type) "{:history " name ", :process 0, :type :" type ", :f :write, :value 1}\n"
#define WHOLE(name) IN(name, "invoke") IN(name, "ok")

static void layouts(void **state) {
    (void)state;
    static const Example examples[] = {
        {INVOKE "\n" OK, "0 :write 1 ok 1 @0L1-1L2"},
        {INVOKE OK, "0 :write 1 ok 1 @0L1-1L1"},
        {"\xef\xbb\xbf" INVOKE "\r\n\r\n" OK "\r\n", "0 :write 1 ok 1 @0L1-1L3"},
        {"; a comment {\n[" INVOKE ",\n " OK "] ; another", "0 :write 1 ok 1 @0L2-1L3"},
        {"(" INVOKE " #_" INVOKE " " OK ")", "0 :write 1 ok 1 @0L1-1L1"},
        {"{:value\n1 :f :write\n:type :invoke :process 0}\n" OK, "0 :write 1 ok 1 @0L1-1L4"},
        {"#jepsen.history.Op" INVOKE "\n^{:a 1} #jepsen.history.Op " OK, "0 :write 1 ok 1 @0L1-1L2"},
        {"", ""},
        {"[]", ""},
        {0},
    };
    assert_examples("a.edn", FORMAT_EDN, SHOW_OPERATIONS | SHOW_LINES, examples);
}

static void other_fields_are_skipped(void **state) {
    (void)state;
    static const char *const forms[] = {"{:type :fail, :value 9}",
                                        "a.b$c_1",
                                        "#{1 1}",
                                        "\"} \\\" \\q\"",
                                        "#object[Class 0x1f \"text\"]",
                                        "#error {\n:via [{:type x}]}",
                                        "#:ns{:a 1}",
                                        "#\"\\d}\"",
                                        "#'a/b",
                                        "#_ 1 2",
                                        "^:a [b]",
                                        "[1/3 1N 1.5M ##Inf \\] \\}]",
                                        "1 \"key\" 2"};
    for (size_t i = 0; i < LENGTH(forms); i++) {
        Text text = {0};
        text_format(&text, "{:error %s, %s\n{:error %s, %s", forms[i], &INVOKE[1], forms[i], &OK[1]);
        assert_examples("a.edn", FORMAT_EDN, SHOW_OPERATIONS, (Example[]){{text.bytes, WRITTEN}, {0}});
        text_free(&text);
    }
}

/* What follows the colon is as (keyword "...") prints it. The field comes last, and then before those that
 * matter; and twice, so that two quotes or two stray words could pair up. */
static void odd_keywords_in_other_fields_are_skipped(void **state) {
    (void)state;
    static const char *const texts[] = {"timed out",
                                        "no route to host",
                                        "a, b",
                                        "status 500",
                                        "a (b",
                                        "a) b",
                                        "a[b",
                                        "a{b",
                                        "a\"b",
                                        "say \"hi",
                                        "a;b",
                                        "a^b",
                                        "a ^b",
                                        "a\\",
                                        "a :b",
                                        "a :b :c",
                                        "a #b",
                                        "",
                                        "two\nlines here",
                                        "a [{b"};
    for (size_t i = 0; i < 2 * LENGTH(texts); i++) {
        const char *odd = texts[i / 2];
        Text text = {0};
        for (int record = 0; record < 4; record++) {
            const char *type = record % 2 ? "ok" : "invoke";
            if (i % 2)
                text_format(&text, "{:process 0, :type :%s, :f :write, :value 1, :error :%s}\n", type, odd);
            else
                text_format(&text, "{:process 0, :type :%s, :f :write, :error :%s, :value 1, :why :%s}\n",
                            type, odd, odd);
        }
        assert_examples("a.edn", FORMAT_EDN, SHOW_OPERATIONS,
                        (Example[]){{text.bytes, WRITTEN "; 0 :write 1 ok 1 @2-3"}, {0}});
        if (i % 7 == 0)
            try_mutations(FORMAT_EDN, text.bytes, 100);
        text_free(&text);
    }
}

static void odd_text_hides_nothing_that_matters(void **state) {
    (void)state;
    static const Example examples[] = {
        {INVOKE "\n{:process 0, :type :info, :f :write, :value :timed out, :error [:crash :a (b]}",
         "0 :write 1 info @0-1"},
        {INVOKE "\n{:process 0, :type :ok, :f :write, :value 1, :error \"a\n" OK "\nb\"}", WRITTEN},
        {INVOKE "\n{:process 0, :type :ok, :f :write, :value 1, :error \"a}\n{:process 1 :type :ok}\"}",
         WRITTEN},
        {INVOKE "\n{:process 0, :type :ok, :f :write, :x :a, \"b\" :key, :value 1}", WRITTEN},
        {INVOKE "\n{:process 0, :type :ok, :f :write, :value :a b}",
         "error at line 2: the :value is not one EDN value*"},
        {INVOKE "\n{:process 0, :type :ok, :f :write, :value :a b c}",
         "error at line 2: the :value is not one EDN value*"},
        /* A record that was cut off, with the next straight after it or on the next line. */
        {"{:index 0, :error :ti{:index 1, :process 0, :type :invoke, :f :read}", "error at line 1: *"},
        {"{:process 1, :type :invoke, :f :read, :error :ti" INVOKE, "error at line 1: *"},
        {"{:process 1, :type :invoke, :f :read, :error :ti\n" INVOKE, "error at line 1: *"},
        {0},
    };
    assert_examples("a.edn", FORMAT_EDN, SHOW_OPERATIONS, examples);
}

static void an_error_may_hold_a_raw_nul(void **state) {
    (void)state;
    static const char text[] = "{:error \"a\0b\", :process 0, :type :invoke, :f :write, :value 1}\n"
                               "{:error :a\0b, :process 0, :type :ok, :f :write, :value 1}\n";
    save_bytes("a.edn", text, sizeof text - 1);
    assert_reads("a.edn", (ReadSettings){0}, WRITTEN);
}

static void pairing(void **state) {
    (void)state;
    static const Example examples[] = {
        {INVOKE, "0 :write 1 open @0"},
        {INVOKE "{:process 0 :type :fail :f :write :value 1x}", "0 :write 1 fail @0-1"},
        {INVOKE "{:process 0 :type :info :f :write :value :timed-out}" INVOKE OK,
         "0 :write 1 info @0-1; 0 :write 1 ok 1 @2-3 (1 reinvoked)"},
        {INVOKE "{:process :nemesis :type :invoke :f :kill}{:process \"nemesis\" :value [1]}" OK,
         "0 :write 1 ok 1 @0-3; !nemesis :kill nil @1; !nemesis nil [1] @2"},
        {"{:process :a :type :invoke :f :get :key \"k\" :producer 2}{:process :a :type :ok :f :get :value 3}",
         ":a :get nil ok 3 key \"k\" producer 2 @0-1"},
        {0},
    };
    assert_examples("a.edn", FORMAT_EDN, SHOW_OPERATIONS, examples);
}

static void errors_name_their_line_and_cause(void **state) {
    (void)state;
    static const Example examples[] = {
        {"\n" OK, "error at line 2: process 0 completes an operation it never invoked"},
        {INVOKE "\n" INVOKE, "error at line 2: *still open (line 1)"},
        {INVOKE "\n{:process 0 :type :ok :f :read}",
         "error at line 2: *with :f :read *with :f :write (line 1)"},
        {"{:process 0 :type :invoke :f :write :key 2}\n{:process 0 :type :ok :f :write :key 1}",
         "error at line 2: *:key 1 *:key 2 (line 1)*--keys none"},
        {INVOKE "\n{:process 0, :type :ok, :f :write, :value 1", "error at line 2: *cut off*"},
        {"[" INVOKE "\n" OK "\n", "error at line 2: *never closes"},
        {"[" INVOKE "]\n" OK, "error at line 2: *after the history's closing bracket"},
        {INVOKE "\n{:process 0 :type :okay :f :write}", "error at line 2: *:type is not*"},
        {"{:process 0 :f :write}", "error at line 1: *no :type. Its fields are :process, :f; write *"},
        {"{:process 0 :type :invoke}", "error at line 1: *no :f. *"},
        {"{:valid? true}", "error at line 1: *no :process. Its fields are :valid?; *"},
        {"{:process 0 :process 1 :type :invoke :f :read}", "error at line 1: *same field twice"},
        {"{:process 0 :type :invoke :f :write :value 1x}", "error at line 1: *number is malformed*"},
        {"hello", "error at line 1: *where an operation's map should start*"},
        {"; only a comment", "error at line 0: the file holds no operation, such as *"},
        {"\xff\xfe{", "error at line 0: the file is UTF-16*"},
        {0},
    };
    assert_examples("a.edn", FORMAT_EDN, SHOW_OPERATIONS, examples);
}

static void streams(void **state) {
    (void)state;
    static const Example examples[] = {
        {WHOLE("1") WHOLE("\"two\"") WHOLE(":three") WHOLE("[4]"), "s#1\ns#two\ns#three\ns#[4]"},
        {WHOLE("1") IN("2", "ok") WHOLE("3"), "s#1\ns#2: error at line 3: *\ns#3"},
        {WHOLE("1") WHOLE("2") WHOLE("1"), "s#1\ns#2\ns#1: error at line 5: *must be adjacent"},
        {WHOLE("1") IN("2", "invoke") "junk\n" IN("2", "ok") WHOLE("3"), "s#1\ns#2: error at line 4: *\ns#3"},
        /* There is no telling whose record this was. */
        {WHOLE("1") "junk\n" WHOLE("2") WHOLE("3"), "s#1: error at line 3: *\ns#2: error at line 3: *\ns#3"},
        {WHOLE("1") "{:history 2, :process 0, :ty", "s#1\ns#2: error at line 3: *cut off*"},
        {WHOLE("1") INVOKE, "s#1: error at line 3: the record names no history*"},
        {INVOKE "\n" IN("1", "ok"), "s: error at line 2: the record names a history*"},
        {0},
    };
    assert_examples("s", FORMAT_EDN, SHOW_NAMES, examples);
}

/* Once a record has left a template, each of these values takes the place of each of its fields. */
static void the_fast_path_agrees_on_every_value(void **state) {
    (void)state;
    static const char *const values[] = {"0",
                                         "7",
                                         "07",
                                         "08",
                                         "-7",
                                         "+7",
                                         "12345678",
                                         "123456789",
                                         "1073741823",
                                         "1073741824",
                                         "1N",
                                         "1.5",
                                         "1/2",
                                         "123456789012345678",
                                         "nil",
                                         "nile",
                                         "ni",
                                         "true",
                                         ":ok",
                                         ":okay",
                                         ":nemesis",
                                         "\"nemesis\"",
                                         "\"a, b}\"",
                                         "\"a :b\"",
                                         "\"a\nb\"",
                                         "\\,",
                                         "\\}",
                                         "[1 2]",
                                         "[1 2 ]",
                                         "[1  2]",
                                         "[1, 2]",
                                         "[1 2 3]",
                                         "[1]",
                                         "[]",
                                         "[01 2]",
                                         "[32766 nil]",
                                         "[32767 nil]",
                                         "[nil 32767]",
                                         "[1 nile]",
                                         "[1 [2 3]]",
                                         "[1 [2 3]",
                                         "[1 [2 3]]]",
                                         "[1 2)",
                                         "[40000 [2 3]]",
                                         "[1 :a]",
                                         "[1 \"a\"]",
                                         "[1\n2]",
                                         "[[1 2] 3]",
                                         "[1 #_2]",
                                         "[1 #_2 3]",
                                         "[1 ;\n2]",
                                         "(1 2)",
                                         "[[:r 1 nil] [:w 2 3]]",
                                         "#{1}",
                                         "{:a 1}",
                                         "#_1 2",
                                         "^:a 1",
                                         "#t 1",
                                         "1;c\n",
                                         "1\"a\"",
                                         "1 2",
                                         "1 :x 2",
                                         ""};
    static const char *const fields[] = {":time", ":type", ":process", ":f", ":history", ":key", ":value"};
    static const char *const usual[] = {"5", ":invoke", "1", ":read", "3", "2", "[1 2]"};
    for (size_t field = 0; field < LENGTH(fields); field++) {
        Text text = {0};
        for (size_t record = 0; record < 4 * LENGTH(values); record++) {
            for (size_t i = 0; i < LENGTH(fields); i++)
                text_format(&text, "%s%s %s", i ? ", " : "{", fields[i],
                            i == field && record % 4 >= 2 ? values[record / 4] : usual[i]);
            text_add(&text, "}\n");
        }
        require_same_by_either_path(FORMAT_EDN, text.bytes, text.length);
        text_free(&text);
    }
}

/* Each record has the digits of the one before it changed, across every boundary of a value's word. */
static void the_fast_path_agrees_on_every_number(void **state) {
    (void)state;
    static const char *const patterns[] = {"?",         "[? 1]",       "[1 ?]",     "[? nil]", "[? [1 2]]",
                                           "[1 [? 2]]", "[1 [nil ?]]", "[40000 ?]", "(?, ?)",  "-?",
                                           "?N",        "?.5",         ":k?",       "\"?\"",   "\"\\u00?\"",
                                           "[1 #_? 2]", "{:a ?}",      "{1 1, ? 2}"};
    static const char *const numbers[] = {
        "0",        "9",         "1",         "10",         "14",        "15",       "10",
        "00",       "07",        "08",        "99",         "100",       "254",      "255",
        "100",      "010",       "10000",     "32766",      "32767",     "99999",    "32766",
        "2000000",  "2097150",   "2097151",   "2097152",    "2000000",   "10000000", "99999999",
        "00000001", "100000000", "999999999", "1073741823", "1073741824"};
    for (size_t i = 0; i < LENGTH(patterns); i++) {
        Text text = {0}, value = {0};
        for (size_t n = 0; n < LENGTH(numbers); n++) {
            text_clear(&value);
            for (const char *at = patterns[i]; *at; at++)
                text_append(&value, *at == '?' ? numbers[n] : at, *at == '?' ? strlen(numbers[n]) : 1);
            text_format(&text, "{:process 1 :type :ok :f :a :value %s}\n", value.bytes);
            text_format(
                &text,
                "{:process %zu :key 1 :producer 2 :history %zu :type :fail :f :a :value %s :x \"%*s\"}\n", n,
                n / 3, value.bytes, (int)(i * 11), "");
        }
        require_same_by_either_path(FORMAT_EDN, text.bytes, text.length);
        text_free(&text);
        text_free(&value);
    }
}

static void require_fast_path_agrees(Text *text) {
    require_same_by_either_path(FORMAT_EDN, text->bytes, text->length);
    text_free(text);
}

/* The masked text is compared in strides of 128 bytes, and a record of over 256 has no template. */
static void the_fast_path_agrees_on_every_length(void **state) {
    (void)state;
    Text text = {0};
    for (int padding = 0; padding < 300; padding++)
        for (int i = 0; i < 4; i++)
            text_format(&text, "{:process %d :type :invoke :x \"%*s\" :f :%c :value %d}\n", i, padding, "",
                        i < 2 ? 'a' : 'b', i);
    require_fast_path_agrees(&text);
}

/* A template computes up to eight numbers, four at a time. Fields past that are parsed again. */
static void the_fast_path_agrees_on_many_numbers(void **state) {
    (void)state;
    Text text = {0};
    for (int i = 0; i < 20; i++)
        text_format(
            &text,
            "{:history %d :process [%d 1] :type :ok :f :a :key [2 %d] :producer [%d 4] :value [5 [%d 6]]}\n",
            i / 3, i, i, i, i);
    require_fast_path_agrees(&text);
}

/* More distinct records than there can be templates, and more short values than the value cache holds. */
static void the_fast_path_agrees_when_its_caches_overflow(void **state) {
    (void)state;
    Text text = {0};
    for (int i = 0; i < 3 * 10000; i++) {
        int name = i / 3 % 5000;
        text_format(&text, "{:process %d :type :ok :f :%c%c%c :value \"%d\"}\n", i % 7, 'a' + name % 26,
                    'a' + name / 26 % 26, 'a' + name / 26 / 26, i % 3000);
    }
    require_fast_path_agrees(&text);
}

static void damaged_texts_keep_the_properties(void **state) {
    (void)state;
    static const char *const models[] = {"cas-register", "kv", "multi-register"};
    for (size_t i = 0; i < LENGTH(models); i++) {
        save_stream("s.edn", models[i], 3, 4);
        Text text = load("s.edn");
        try_mutations(FORMAT_EDN, text.bytes, 300);
        text_free(&text);
    }
}

static void a_long_record_is_read_up_to_the_limit(void **state) {
    (void)state;
    enum { MEBIBYTE = 1 << 20 };
    Text text = {0};
    text_format(&text, INVOKE "\n{:error \"%*s\", %s", 2 * MEBIBYTE, "", &OK[1]);
    save("a.edn", text.bytes);
    assert_reads("a.edn", (ReadSettings){.operations = 100, .threads = 3}, WRITTEN);
    assert_reads("a.edn", (ReadSettings){.memory = 4 * MEBIBYTE}, "error at line 2: *longer than the limit*");
    text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(layouts),
        SCRATCH_TEST(other_fields_are_skipped),
        SCRATCH_TEST(odd_keywords_in_other_fields_are_skipped),
        SCRATCH_TEST(odd_text_hides_nothing_that_matters),
        SCRATCH_TEST(an_error_may_hold_a_raw_nul),
        SCRATCH_TEST(pairing),
        SCRATCH_TEST(errors_name_their_line_and_cause),
        SCRATCH_TEST(streams),
        SCRATCH_TEST(the_fast_path_agrees_on_every_value),
        SCRATCH_TEST(the_fast_path_agrees_on_every_number),
        SCRATCH_TEST(the_fast_path_agrees_on_every_length),
        SCRATCH_TEST(the_fast_path_agrees_on_many_numbers),
        SCRATCH_TEST(the_fast_path_agrees_when_its_caches_overflow),
        SCRATCH_TEST(damaged_texts_keep_the_properties),
        SCRATCH_TEST(a_long_record_is_read_up_to_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
