/* CSV and TSV, as programs and spreadsheets save them. */
#include "support.h"

#define HEADER "process,f,value,call,return\n"
#define WRITE "1 :write 17 ok 17 @0-1e0 (copied)"

static void assert_csv(Show show, const Example *examples) {
    assert_examples("a.csv", FORMAT_CSV, show, examples);
}

static void spellings_of_one_table(void **state) {
    (void)state;
    static const Example examples[] = {
        {HEADER "1,write,17,100,200\n", WRITE},
        {"process\tf\tvalue\tcall\treturn\r\n1\twrite\t17\t100\t200\r\n", WRITE},
        {"\xef\xbb\xbf"
         "sep=;\nClient ID;F;Value;Call Time;Return_Time\n1;WRITE;17;100;200\n;;;;\n",
         WRITE},
        {"Run 7, second try\n\n" HEADER "\n1, write, 17.0, 100, 200\n", WRITE},
        {"\"process\",\"f\",\"value\",\"call\",\"return\"\r\"1\",\"write\",\"17\",\"100\",\"200\"\r", WRITE},
        {",process,f,value,call,return,\n0,1,write,17,100,200,\n", WRITE},
        {"# process|f|value|call|return\n1|write|17|1e2|200.5\n", WRITE},
        {HEADER "1,write,17,2020-01-02 03:04:05,2020-01-02T04:04:05.5+01:00\n" HEADER, WRITE},
        {0},
    };
    assert_csv(SHOW_OPERATIONS, examples);
}

static void cells(void **state) {
    (void)state;
    static const Example examples[] = {
        {HEADER "a,read,,1,2\n", "\"a\" :read nil ok nil *"},
        {HEADER "1,write,007,1,\n", "1 :write \"007\" open *"},
        {HEADER "1,write,\"\"\"17\"\"\",1,\n", "1 :write \"17\" open *"},
        {HEADER "1,write,TRUE,1,NULL\n", "1 :write true open *"},
        {HEADER "1,write,-2.5,1,\n", "1 :write -2.5 open *"},
        {HEADER "1,write,18446744073709551615,1,\n", "1 :write 18446744073709551615N open *"},
        {HEADER "1,write,\"a,\"\"b\"\"\nc\",1,\n", "1 :write \"a,\\\"b\\\"\\nc\" open *"},
        {HEADER "1,write,[oops,1,\n", "1 :write \"[oops\" open *"},
        {HEADER "1,cas,\"[1,null]\",1,\n2,cas,[1 nil],2,\n",
         "1 :cas [1 nil] open @0; 2 :cas [1 nil] open @1 *"},
        {HEADER "1,txn,\"[[\"\"r\"\",1,2]]\",1,\n", "1 :txn [[:r 1 2]] open *"},
        {"f\tvalue\tcall\ntxn\t[[\"r\",1,2]]\t1\n  \n", "* :txn [[:r 1 2]] open *"},
        {"process,type,f,value\n1,invoke,read,\n1,ok,read,3\n", "1 :read nil ok 3 @0-1"},
        {0},
    };
    assert_csv(SHOW_OPERATIONS, examples);
}

static void lines(void **state) {
    (void)state;
    static const Example examples[] = {
        {HEADER "1,write,\"a\nb\",1,2\n\n2,read,1,3,4",
         "1 :write * @0L2-1e0L2; 2 :read 1 ok 1 @2e1L5-3e1L5 (2 unended) (copied)"},
        {"history," HEADER "a,1,read,1,1,2\nb,1,read,1,x,2\nc,1,read,1,1,2\n",
         "1 :read 1 ok 1 *\nerror at line 3: \"call\" must be a number*, not x\n1 :read 1 ok 1 *"},
        {0},
    };
    assert_csv(SHOW_OPERATIONS | SHOW_LINES, examples);
}

static void refusals(void **state) {
    (void)state;
    static const Example examples[] = {
        {HEADER "1,write,17,100\n", "error at line 2: the header has 5 cells, and this row 4"},
        {HEADER "1,write,17,10", "error at line 2: *the file is cut off"},
        {HEADER "1,cas,[1,2],100,200\n", "error at line 2: *this row 6; *must be in quotes"},
        {HEADER "1,write,\"17,100,200\n", "error at line 2: *quote in it never closes"},
        {HEADER "1,write,\"a,1,2\n1,write,\"b\",3,4\n", "error at line 2: a quote in the row never closes*"},
        {HEADER "1,write,17,1.7E+18,1.7E+18\n",
         "error at line 2: \"call\" is 1.7E+18: a spreadsheet has rounded it*"},
        {"f;value;call;return\nwrite;1;999;1.234\n",
         "error at line 2: \"return\" is 1.234: *separate thousands*"},
        {"f;value;call;return\nwrite;1;1,5;2\n", "error at line 2: \"call\" must be a number*, not 1,5"},
        {"f,value,call,end\nwrite,1,1,2\n",
         "error at line 0: no operation has a \"return\"*not read: \"end\"*"},
        {"who,op,start,end\n1,write,1,2\n",
         "error at line 2: *\"who\", \"op\", \"start\", \"end\"*--field f=op*"},
        {"acquire,1,2\nf,call,return\nacquire,3,4\n", "error at line 2: *\"acquire\", \"1\", \"2\"*"},
        {"a title\n", "error at line 0: the file has no header*"},
        {0},
    };
    assert_csv(SHOW_OPERATIONS, examples);
}

static void damaged_copies(void **state) {
    (void)state;
    Text sample = load(SAMPLES "/sheet.csv");
    try_mutations(FORMAT_CSV, text_string(&sample), 500);
    text_free(&sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(spellings_of_one_table),
        SCRATCH_TEST(cells),
        SCRATCH_TEST(lines),
        SCRATCH_TEST(refusals),
        SCRATCH_TEST(damaged_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
