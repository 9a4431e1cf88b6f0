/* history.txt and jepsen.log. */
#include "support.h"

#define OLD "INFO  jepsen.util - "
#define NEW "2020-01-02 03:04:05,678{GMT}\tINFO\t[jepsen worker 3] jepsen.util: "
#define CONSOLE "INFO [2020-01-02 03:04:05,678] jepsen worker 3 - jepsen.util "
#define STAMP "2020-01-02T03:04:05.6789012Z "
#define INVOKE "0\t:invoke\t:cas\t[1 2]\n"
#define OK "0\t:ok\t:cas\t[1 2]\n"

static void layouts(void **state) {
    (void)state;
    static const Example examples[] = {
        {INVOKE OK, "0 :cas [1 2] ok [1 2] @0L1-1L2"},
        {"0 :invoke :cas [1 2]\r\n\r\n0   :ok  :cas [1 2]", "0 :cas [1 2] ok [1 2] @0L1-1L3 (2 unended)"},
        {"0\t:invoke\t:read\tnil\n:monitor\t:info\t:snapshot\t1\n",
         "0 :read nil open @0L1; !nemesis :snapshot 1 @1L2"},
        {OLD INVOKE OLD "0\t:info\t:cas\t:timed-out\n", "0 :cas [1 2] info @0L1-1L2"},
        {"Starting\n" NEW INVOKE "java.lang.Error: x\n\tat a.b(c:1)\n" NEW OK,
         "0 :cas [1 2] ok [1 2] @0L2-1L5"},
        {"INFO [w] jepsen.print: " INVOKE, "0 :cas [1 2] open @0L1"},
        {INVOKE "0\t:fail\t:cas\t[1 2]\tan error [that\nruns on\n", "0 :cas [1 2] fail @0L1-1L2"},
        {INVOKE ":nemesis\t:info\t:start\tCut off {n1 #{n2\n",
         "0 :cas [1 2] open @0L1; !nemesis :start \"Cut off {n1 #{n2\" @1L2"},
        /* A report at the end of a log repeats operations, with no prefix. */
        {NEW INVOKE NEW OK INVOKE OK, "0 :cas [1 2] ok [1 2] @0L1-1L2"},
        {"{:process 0 :type :invoke :f :read}", "0 :read nil open @0L1"},
        {0},
    };
    assert_examples("a.txt", FORMAT_LOG, SHOW_OPERATIONS | SHOW_LINES, examples);
}

static void the_console_log(void **state) {
    (void)state;
    static const Example examples[] = {
        {CONSOLE INVOKE CONSOLE ":nemesis\t:info\t:start\tnil\n" CONSOLE OK,
         "0 :cas [1 2] ok [1 2] @0-2; !nemesis :start nil @1"},
        {CONSOLE "0  :invoke :cas  [1 2]\n" CONSOLE
                 "Relative time begins now\n\tat jepsen.util$f.invoke(util.clj:1)\n",
         "0 :cas [1 2] open @0"},
        {"INFO\t[jepsen worker 0] jepsen.print: " INVOKE, "0 :cas [1 2] open @0"},
        {"\33[32mINFO\33[0m \33[36mjepsen.util\33[0;39m: \33[1m0\t:invoke\t:write\t1\33[0m\33[K\r\n",
         "0 :write 1 open @0"},
        {STAMP CONSOLE INVOKE STAMP CONSOLE OK STAMP INVOKE STAMP OK, "0 :cas [1 2] ok [1 2] @0-1"},
        {"jepsen.core Running test:\n" CONSOLE INVOKE, "0 :cas [1 2] open @0"},
        {CONSOLE INVOKE CONSOLE OK "INFO [main] jepsen.core: Running test:\n" CONSOLE INVOKE,
         "error at line 3: another test starts here*"},
        {STAMP INVOKE "[2020-01-02T03:04:05Z] " OK, "0 :cas [1 2] ok [1 2] @0-1"},
        {0},
    };
    assert_examples("console.log", FORMAT_LOG, SHOW_OPERATIONS, examples);
}

static void processes_and_functions_of_any_name(void **state) {
    (void)state;
    static const Example examples[] = {
        {":a :invoke :read nil\n\"b\" :invoke :read nil\n", ":a :read nil open @0; \"b\" :read nil open @1"},
        {OLD "c1 :invoke :read nil\n" CONSOLE "-1 :invoke :read nil\n",
         "c1 :read nil open @0; -1 :read nil open @1"},
        {"0 :invoke :read nil\n:type :ok :f :read\n", "0 :read nil open @0"},
        {INVOKE ":nemesis\t:info\t[:a :b]\tnil\n", "0 :cas [1 2] open @0; !nemesis :[:a :b] nil @1"},
        {INVOKE ":nemesis\t:info\t:a(b\t1\n", "0 :cas [1 2] open @0; !nemesis ::a(b 1 @1"},
        {"0\t:invoke\tnil\t[[:w 1 2]]\n0\t:info\tnil\tnil\n", "0 :txn [[:w 1 2]] info @0-1"},
        {0},
    };
    assert_examples("a.txt", FORMAT_LOG, SHOW_OPERATIONS, examples);
}

static void an_error_may_hold_any_text(void **state) {
    (void)state;
    static const char *const errors[] = {"failed:\n3 retries :gave-up",
                                         "a\n404 :not-found :try again",
                                         "a\n12\n\nb",
                                         "a\n:status :fail :cause :timeout",
                                         "a\nattempt 3 :fail again",
                                         "a\n\t:cause b",
                                         ":no route (to \"host",
                                         "a\rb"};
    for (size_t i = 0; i < LENGTH(errors); i++) {
        Text text = {0};
        text_format(&text, INVOKE "0\t:fail\t:cas\t[1 2]\t%s\n" INVOKE OK, errors[i]);
        assert_examples("a.txt", FORMAT_LOG, SHOW_OPERATIONS,
                        (Example[]){{text.bytes, "0 :cas [1 2] fail @0-1; 0 :cas [1 2] ok [1 2] @2-3"}, {0}});
        text_free(&text);
    }
}

static void a_nul_is_text_but_a_block_of_them_is_damage(void **state) {
    (void)state;
    static const char bytes[1024] = INVOKE "0\t:info\t:cas\t[1 2]\tbad \0 byte\n";
    save_bytes("a.txt", bytes, strlen(bytes) + sizeof " byte\n");
    assert_reads("a.txt", (ReadSettings){0}, "0 :cas [1 2] info @0-1");
    save_bytes("a.txt", bytes, sizeof bytes);
    assert_reads("a.txt", (ReadSettings){0}, "error at line 3: *block of NUL bytes*");
}

/* To pass over what is left of an operation could change the verdict. */
static void damaged_operations_are_errors(void **state) {
    (void)state;
    static const Example examples[] = {
        {INVOKE "0\t:ok\t:cas\t[1 ",
         "error at line 2: the file ends in the middle of an operation (found: 0 :ok :cas [1)"},
        {"0\t:invoke\t:read\tni", "error at line 1: the file ends in the middle of an operation*"},
        {INVOKE "0\t:ok\t:cas\n", "error at line 2: *ends before its value*"},
        {INVOKE "0\t:ok\n", "error at line 2: *ends before its :f*"},
        {INVOKE "0\t:o\t:cas\t[1 2]\n", "error at line 2: the line is not a whole operation*"},
        {INVOKE "0\t:ok\t:cas\t[1 2\n", "error at line 2: *not one EDN value*"},
        {"0\t:invoke\t:read\tnil\r0\t:ok\t:read\t1\r", "error at line 1: *LF or CRLF*"},
        {OLD INVOKE "INFO other.logger - " OK, "error at line 2: *prefix*"},
        {INVOKE "0\tok\t:cas\t[1 2]\n", "error at line 2: the line is not a whole operation*"},
        {INVOKE "0 :o\n", "error at line 2: the line is not a whole operation*"},
        {INVOKE "k\t:cas\t[1 2]\n", "error at line 2: *not a whole operation*(found: k :cas [1 2])"},
        {INVOKE ":ok\t:cas\n", "error at line 2: the line is not a whole operation*"},
        {"0 :invoke :cas [1 2]\n0 :cas [1 2]\n", "error at line 2: the line is not a whole operation*"},
        {"0 :invoke :cas [1 2]\n0 xok :cas [1 2]\n", "error at line 2: the line is not a whole operation*"},
        {CONSOLE INVOKE CONSOLE "0\t:o\n", "error at line 2: the line is not a whole operation*"},
        {OLD INVOKE OLD "0\xc2\xa0:ok :cas [1 2]\n", "error at line 2: the line is not a whole operation*"},
        {OLD INVOKE "INFO\xc2\xa0jepsen.util\xc2\xa0" OK, "error at line 2: *prefix*"},
        {INVOKE OLD OK, "error at line 2: *prefix*"},
        {"Nothing happened.\n", "error at line 0: the file holds no operation*"},
        {0},
    };
    assert_examples("a.log", FORMAT_LOG, SHOW_OPERATIONS, examples);
}

static void damaged_texts_keep_the_properties(void **state) {
    (void)state;
    try_mutations(FORMAT_LOG, NEW INVOKE NEW OK "other\n" NEW INVOKE NEW OK OLD INVOKE STAMP CONSOLE OK, 400);
    try_mutations(FORMAT_LOG,
                  INVOKE OK INVOKE OK ":nemesis\t:info\t:stop\tnil\n" INVOKE OK INVOKE OK INVOKE OK, 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(layouts),
        SCRATCH_TEST(the_console_log),
        SCRATCH_TEST(processes_and_functions_of_any_name),
        SCRATCH_TEST(an_error_may_hold_any_text),
        SCRATCH_TEST(a_nul_is_text_but_a_block_of_them_is_damage),
        SCRATCH_TEST(damaged_operations_are_errors),
        SCRATCH_TEST(damaged_texts_keep_the_properties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
