/* JSON events and intervals. The texts here have ' for ". */
#include "support.h"

#define INVOKE "{'process':0,'type':'invoke','f':'write','value':1}"
#define OK "{'process':0,'type':'ok','f':'write','value':1}"

static char *quoted(const char *text) {
    char *copy = strdup(text);
    REQUIRE(copy);
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

static void assert_json(Show show, const Example *examples) {
    for (; examples->text; examples++) {
        char *text = quoted(examples->text);
        assert_examples("a.json", FORMAT_JSON, show, (Example[]){{text, examples->expected}, {0}});
        free(text);
    }
}

static void events(void **state) {
    (void)state;
    static const Example examples[] = {
        {INVOKE "\n" OK, "0 :write 1 ok 1 @0L1-1L2"},
        {"[\n" INVOKE ",\n\n" OK "\n]\n", "0 :write 1 ok 1 @0L2-1L4"},
        {"{'process':'p','type':'INVOKE','f':':Read','error':{'type':'ok'}}", "\"p\" :read nil open @0L1"},
        {"{'process':0,'type':'invoke','f':'write','key':'k','value':[1.0,'1',null,true,{'a':-1}]}",
         "0 :write [1.0 \"1\" nil true {\"a\" -1}] open key \"k\" @0L1"},
        {"{'process':0,'type':'invoke','f':'txn','value':[['r','x',null],['w','y','r']]}",
         "0 :txn [[:r \"x\" nil] [:w \"y\" \"r\"]] open @0L1"},
        {"{'process':0,'type':'invoke','f':'txn','value':['k',[['r',1,null]]]}",
         "0 :txn [\"k\" [[:r 1 nil]]] open @0L1"},
        {INVOKE "\n{'process':'nemesis','type':'info','f':'kill'}",
         "0 :write 1 open @0L1; !nemesis :kill nil @1L2"},
        {0},
    };
    assert_json(SHOW_OPERATIONS | SHOW_LINES, examples);
}

static void intervals(void **state) {
    (void)state;
    static const Example examples[] = {
        /* As doubles, these four times would be one. */
        {"{'process':1,'f':'read','value':2,'call':4611686018427387907,'return':4611686018427387908}\n"
         "{'process':0,'f':'write','value':2,'call':4611686018427387905,'return':4611686018427387906}",
         "0 :write 2 ok 2 @0e1-1; 1 :read 2 ok 2 @2e0-3e0 (copied)"},
        {"{'process':0,'f':'wr','input':1,'value':2,'call':1,'return':2}"
         "{'process':1,'f':'wr','input':2,'value':2,'call':2,'return':3}",
         "0 :wr 1 ok 2 @0-2e0; 1 :wr 2 ok 2 @1-3e1"},
        {"{'process':0,'f':'write','value':1,'call':-1,'return':null}", "0 :write 1 open @0 (copied)"},
        {"{'process':0,'f':'write','value':1,'call':1,'type':'fail'}", "0 :write 1 fail @0-1e0 (copied)"},
        {0},
    };
    assert_json(SHOW_OPERATIONS, examples);
}

static void names(void **state) {
    (void)state;
    static const Example examples[] = {
        {"{'CLIENT_ID':4,'F':'write','Value':1,'callTime':1,'return_time':2}",
         "4 :write 1 ok 1 @0-1e0 (copied)"},
        {"{'client_id':4,'process':5,'Value':1,'value':2,'\\u0066':'write','call':1}", "5 :write 2 open *"},
        {"{'process':0,'f':'write','input':1,'call':1,'return':2}", "0 :write 1 ok nil @0-1e0 (separate)"},
        {"{'process':0,'type':'invoke','value':[['R',1,null]]}", "0 :txn [[:r 1 nil]] open @0"},
        {"{'process':0,'f':null,'value':['k',[['w',1,2]]],'call':1}", "0 :txn [\"k\" [[:w 1 2]]] open *"},
        {INVOKE "\n{'process':0,'type':'ok','key':7}", "0 :write 1 ok nil key 7 @0-1"},
        {INVOKE "\n{'process':'monitor','type':'info'}", "0 :write 1 open @0; !nemesis nil nil @1"},
        {INVOKE "\n{'process':1,'type':'info','f':'write'}", "error at line 2: *never invoked"},
        {0},
    };
    assert_json(SHOW_OPERATIONS, examples);
}

static void any_number_may_be_unused_and_any_integer_used(void **state) {
    (void)state;
    static const Example examples[] = {
        {"{'process':0,'type':'invoke','f':'write','value':1,'a':[NaN,-Infinity,1e999,{'b':"
         "18446744073709551615}],"
         "'a':'\\ud800\xff','time':None}",
         "0 :write 1 open @0"},
        {"{'process':0,'type':'invoke','f':'cas','value':[18446744073709551615,-9223372036854775808]}",
         "0 :cas [18446744073709551615N -9223372036854775808] open @0"},
        {0},
    };
    assert_json(SHOW_OPERATIONS, examples);
}

/* Later records differ from the first only in their digits, but must not be read by its template. */
static void digits_that_change_a_records_meaning(void **state) {
    (void)state;
    static const Example examples[] = {
        {"{'f':'read','call':1,'return':2}\n{'f':'read','call':1,'return':2}\n{'f':'read','call':3,'return':"
         "2}\n",
         "error at line 3: *before it is called*"},
        {"{'process':0,'f':'read','value':1,'output':2,'call':1,'return':1}\n"
         "{'process':0,'f':'read','value':0,'output':2,'call':2,'return':2}\n",
         "0 :read 1 ok 1 @0-1e0; 0 :read 0 ok 2 *"},
        {"{'process':0,'\\u0066':'read','call':1}\n{'process':0,'\\u0067':'read','call':1}\n",
         "error at line 2: *no \"f\"*"},
        {"{'process':0,'f':'read','call':1,'return':1,'n1':0}\n{'process':0,'f':'read','call':1,'return':1,'"
         "n2':0}\n",
         "*(no values: *)*"},
        {"{'f':'read','value':10,'call':1}\n{'f':'read','value':01,'call':1}\n",
         "error at line 2: *not JSON*"},
        {0},
    };
    assert_json(SHOW_OPERATIONS, examples);
}

/* In a file that is far from the order of its times, the sort changes its method. */
static void intervals_in_any_order(void **state) {
    (void)state;
    enum { COUNT = 300, STEP = 7 };
    Text text = {0}, expected = {0};
    for (int i = 0; i < COUNT; i++) {
        int n = i * STEP * STEP % COUNT;
        text_format(&text, "{\"process\":0,\"f\":\"w\",\"value\":%d,\"call\":%d,\"return\":%d}\n", n, 2 * n,
                    2 * n + 1);
        text_format(&expected, "0 :w %d ok %d @%d*-%d*", i, i, 2 * i, 2 * i + 1);
    }
    assert_examples("a.json", FORMAT_JSON, SHOW_OPERATIONS,
                    (Example[]){{text_string(&text), text_string(&expected)}, {0}});
    text_free(&text);
    text_free(&expected);
}

static void errors_name_their_line_and_cause(void **state) {
    (void)state;
    static const Example examples[] = {
        {INVOKE "\n{'process':0,'type':'ok',", "error at line 2: *cut off*"},
        {INVOKE "\n{'process':0,type:'ok'}\n", "error at line 2: the record is not JSON: *"},
        {"[" INVOKE ",\n1]", "error at line 2: *where an operation's object should start*"},
        {"{'process':0,'process':1}\n", "error at line 1: *duplicate*"},
        {"{'f':'read','call':2,'return':1}", "error at line 1: *returns before it is called*"},
        {"{'f':'read','call':'soon','return':2}",
         "error at line 1: \"call\" must be a number*, not \"soon\""},
        {"{'f':'read','call':1,'return':18446744073709551615}",
         "error at line 1: \"return\" must be a number below*"},
        {"{'Value':1,'VALUE':2}", "error at line 1: *duplicate field \"value\""},
        {"{'f':'write','value':NaN,'call':1}", "error at line 1: the record is not JSON: *NaN*"},
        {"{'f':'write','call':1,'e':{'a':\n" INVOKE "\n" OK "}",
         "error at line 1: the record is not JSON: *"},
        {"{'f':'write','call':1,'e':'a\n'}", "error at line 1: *a line ends inside a string"},
        {"{'a':{'op':'x'},'n':1}",
         "error at line 1: *no \"f\". Its fields are \"n\", \"a.op\"*--field f=a.op*"},
        {"{'type':'write','call':1}", "error at line 1: *--field f=type*"},
        {"{'f':'write','start':1}",
         "error at line 1: *no \"type\" (for an event) or \"call\" (for an interval)*"},
        {"{'f':'write','type':'begin','process':0}",
         "error at line 1: *invoke, ok, fail or info, not \"begin\""},
        {"{'f':'write','type':'invoke','thread':0}", "error at line 1: *--field process=thread*"},
        {"[" INVOKE "," INVOKE "]", "error at line 1: event 1: *still open (event 0)"},
        {"[" INVOKE "," OK ",{}]", "error at line 1: event 2: *"},
        {INVOKE "\n{'f':'read','call':1,'return':2}", "error at line 2: *mixes events with intervals*"},
        {0},
    };
    assert_json(SHOW_OPERATIONS, examples);
}

static void streams(void **state) {
    (void)state;
    static const char stream[] = "{'history':'a','process':0,'type':'invoke','f':'read','value':null}\n"
                                 "{'history':'a','process':0,'type':'ok','f':'read','value':[1,2]}\n"
                                 "{'history':'a','process':0,'type':'invoke','f':'write','value':'x'}\n"
                                 "{'history':'a','process':0,'type':'ok','f':'write','value':'x'}\n"
                                 "{'history':2,'process':0,'f':'read','call':1,'return':2}\n"
                                 "{'history':2,'process':1,'f':'read','call':0,'return':2}\n";
    assert_json(SHOW_NAMES, (Example[]){{stream, "a.json#a\na.json#2 (copied)"}, {0}});
    char *text = quoted(stream);
    try_mutations(FORMAT_JSON, text, 500);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(events),
        SCRATCH_TEST(intervals),
        SCRATCH_TEST(names),
        SCRATCH_TEST(any_number_may_be_unused_and_any_integer_used),
        SCRATCH_TEST(digits_that_change_a_records_meaning),
        SCRATCH_TEST(intervals_in_any_order),
        SCRATCH_TEST(errors_name_their_line_and_cause),
        SCRATCH_TEST(streams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
