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

static void errors_name_their_line_and_cause(void **state) {
    (void)state;
    static const Example examples[] = {
        {INVOKE "\n{'process':0,'type':'ok',", "error at line 2: *cut off*"},
        {INVOKE "\n{'process':0,type:'ok'}\n", "error at line 2: the record is not JSON: *"},
        {"[" INVOKE ",\n1]", "error at line 2: *where an operation's object should start*"},
        {"{'process':0,'process':1}\n", "error at line 1: *duplicate*"},
        {"{'f':'read','call':2,'return':1}", "error at line 1: *returns before it is called"},
        {"{'f':'read','call':1.5,'return':2}", "error at line 1: *must be integers"},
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
        SCRATCH_TEST(errors_name_their_line_and_cause),
        SCRATCH_TEST(streams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
