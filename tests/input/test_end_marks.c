/* Texts with end marks must read the same by every path, in pieces and from a pack, however they are damaged.
 * tests/follow/test_end_mark.py has what the marks mean. */
#include "support.h"

enum { MUTATIONS = 300 };

#define CALL(name) "{" name ":process 0, :type :invoke, :f :write, :value 1}\n"
#define PAIR(name) CALL(name) "{" name ":process 0, :type :ok, :f :write, :value 1}\n"
#define MARK "{:type :end}\n"
#define JSON_CALL "{\"process\":0,\"type\":\"invoke\",\"f\":\"write\",\"value\":1}\n"
#define JSON_MARK "{\"type\":\"end\"}\n"

static const struct {
    const char *path;
    FormatId format;
    Example example;
} texts[] = {
    {"h.edn", FORMAT_EDN, {PAIR("") MARK MARK CALL("") MARK PAIR(""), "h.edn#0\nh.edn#1\nh.edn#2\nh.edn#3"}},
    {"h.edn",
     FORMAT_EDN,
     {PAIR(":history 5 ") MARK CALL(":history 6 ") "{:history 7 :type :end}\n" PAIR(":history 8 ") MARK,
      "h.edn#5\nh.edn#6\nh.edn#7\nh.edn#8"}},
    {"h.json",
     FORMAT_JSON,
     {"[" JSON_CALL "," JSON_MARK "," JSON_CALL "," JSON_MARK "]", "h.json#0\nh.json#1"}},
    {"h.csv",
     FORMAT_CSV,
     {"process,type,f,value\n0,invoke,write,1\n,end,,\n0,invoke,write,2\n,end,,", "h.csv#0\nh.csv#1"}},
};

static void marks_divide_a_text_however_it_is_read(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(texts); i++) {
        assert_examples(texts[i].path, texts[i].format, SHOW_NAMES, (Example[]){texts[i].example, {0}});
        try_mutations(texts[i].format, texts[i].example.text, MUTATIONS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(marks_divide_a_text_however_it_is_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
