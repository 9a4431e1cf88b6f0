/* history.txt and jepsen.log. */
#include "support.h"

#define OLD "INFO  jepsen.util - "
#define NEW "2020-01-02 03:04:05,678{GMT}\tINFO\t[jepsen worker 3] jepsen.util: "
#define INVOKE "0\t:invoke\t:cas\t[1 2]\n"
#define OK "0\t:ok\t:cas\t[1 2]\n"

static void layouts(void **state) {
    (void)state;
    static const Example examples[] = {
        {INVOKE OK, "0 :cas [1 2] ok [1 2] @0L1-1L2"},
        {"0 :invoke :cas [1 2]\r\n\r\n0   :ok  :cas [1 2]", "0 :cas [1 2] ok [1 2] @0L1-1L3"},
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

/* To pass over what is left of an operation could change the verdict. */
static void damaged_operations_are_errors(void **state) {
    (void)state;
    static const Example examples[] = {
        {INVOKE "0\t:ok\t:cas\t[1 ", "error at line 2: the file ends in the middle of an operation"},
        {"0\t:invoke\t:read\tni", "error at line 1: the file ends in the middle of an operation"},
        {INVOKE "0\t:ok\t:cas\n", "error at line 2: *ends before its value"},
        {INVOKE "0\t:ok\n", "error at line 2: *ends before its :f"},
        {INVOKE "0\t:o\t:cas\t[1 2]\n", "error at line 2: the line is not a whole operation*"},
        {INVOKE "0\t:ok\t:cas\t[1 2\n", "error at line 2: *not one EDN value"},
        {"0\t:invoke\t:read\tnil\r0\t:ok\t:read\t1\r", "error at line 1: *LF or CRLF"},
        {OLD INVOKE "INFO other.logger - " OK, "error at line 2: *prefix*"},
        {"Nothing happened.\n", "error at line 0: the file holds no operation"},
        {0},
    };
    assert_examples("a.log", FORMAT_LOG, SHOW_OPERATIONS, examples);
}

static void damaged_texts_keep_the_properties(void **state) {
    (void)state;
    try_mutations(FORMAT_LOG, NEW INVOKE NEW OK "other\n" NEW INVOKE NEW OK OLD INVOKE OLD OK, 400);
    try_mutations(FORMAT_LOG,
                  INVOKE OK INVOKE OK ":nemesis\t:info\t:stop\tnil\n" INVOKE OK INVOKE OK INVOKE OK, 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(layouts),
        SCRATCH_TEST(damaged_operations_are_errors),
        SCRATCH_TEST(damaged_texts_keep_the_properties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
