/* The times that the readers keep for a timeline. */
#include "fetched.h"

#include <inttypes.h>

enum { MANY = 40000 };

static void assert_times(const char *const *paths, size_t count, const char *expected) {
    Batch batch = {0};
    Text text = {0};
    const History *history = fetched(paths, count, 0, &batch);
    text_add(&text, !history->timestamps ? "none" : history->has_dates ? "dates" : "numbers");
    for (Time time = 0; history->timestamps && time < history->duration; time++) {
        Timestamp stamp = history->timestamps[time];
        if (is_timestamp(stamp))
            text_format(&text, " %" PRId64 "+%" PRIu64, stamp.whole,
                        stamp.fraction / (TIMESTAMP_UNIT / 1000));
        else
            text_add(&text, " ?");
    }
    assert_int_equal(history->warnings[WARNING_TIME_BACKWARDS], 0);
    assert_matches(text, expected);
    batch_free(&batch);
}

static void each_text_format_keeps_its_times(void **state) {
    (void)state;
    static const Example examples[] = {
        {"{:process 0, :type :invoke, :f :read, :time 900}\n{:process :nemesis, :f :kill}\n"
         "{:time 1.5, :process 0, :type :ok, :f :read, :error {:time 3}}\n",
         "numbers 900+0 ? 1+500"},
        {"{:process 0, :type :invoke, :f :read}\n", "none"},
        {"{:process 0, :type :invoke, :f :read, :time \"1970-01-01T00:01:00Z\"}\n", "dates 60+0"},
        {"{\"process\":0,\"type\":\"invoke\",\"f\":\"read\",\"time\":5}\n"
         "{\"process\":1,\"type\":\"invoke\",\"f\":\"read\",\"time\":6}\n",
         "numbers 5+0 6+0"},
        {"{\"f\":\"write\",\"value\":1,\"call\":4,\"return\":9}\n{\"f\":\"write\",\"value\":2,\"call\":2,"
         "\"return\":7}\n",
         "numbers 2+0 4+0 7+0 9+0"},
        {"process,f,value,call,return\n0,write,1,1970-01-01T00:00:01Z,1970-01-01T00:00:02.25Z\n",
         "dates 1+0 2+250"},
        {"1970-01-01 00:00:07,125{GMT}\tINFO\t[jepsen worker 0] jepsen.util: 0\t:invoke\t:read\tnil\n"
         "1970-01-01T00:09:00Z INFO [1970-01-01 00:00:08,000] jepsen worker 0 - jepsen.util "
         "0\t:ok\t:read\t1\n",
         "dates 7+125 8+0"},
        {"0\t:invoke\t:write\t\"1970-01-01 00:00:07\"\n", "none"},
    };
    for (size_t i = 0; i < LENGTH(examples); i++) {
        save("history", examples[i].text);
        assert_times((const char *[]){"history"}, 1, examples[i].expected);
    }
}

static void merged_files_keep_their_times(void **state) {
    (void)state;
    save("a.edn",
         "{:process 0, :type :invoke, :f :read, :time 1}\n{:process 0, :type :ok, :f :read, :time 8}\n");
    save("b.edn", "{:process :nemesis, :type :info, :f :kill, :time 3}\n");
    assert_times((const char *[]){"a.edn", "b.edn"}, 2, "numbers 1+0 3+0 8+0");
}

static void a_store_has_times_and_a_pack_has_none(void **state) {
    (void)state;
    assert_times((const char *[]){SAMPLES "/chunks.jepsen"}, 1, "numbers *");
    Batch batch = {0};
    const char *stream = SAMPLES "/version-1.lsw#stream.edn#keyed";
    assert_null(fetched(&stream, 1, 0, &batch)->timestamps);
    batch_free(&batch);
}

static void times_cross_chunks_and_give_way_to_the_memory_cap(void **state) {
    (void)state;
    Text text = {0};
    for (int i = 0; i < 2 * MANY; i++)
        text_format(&text, "{:history %d, :process 0, :type %s, :f :read, :time %d}\n", i >= 2,
                    i % 2 ? ":ok" : ":invoke", 10 * i);
    save("long.edn", text_string(&text));
    text_free(&text);
    Batch batch = {0};
    const History *history = fetched((const char *[]){"long.edn#1"}, 1, 0, &batch);
    for (Time time = 0; time < history->duration; time++)
        assert_int_equal(history->timestamps[time].whole, 10 * (time + 2));
    history = fetched((const char *[]){"long.edn#1"}, 1, sizeof(Operation) * MANY * 3, &batch);
    assert_int_equal(history->operation_count, MANY - 1);
    assert_null(history->timestamps);
    batch_free(&batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_text_format_keeps_its_times),
        SCRATCH_TEST(merged_files_keep_their_times),
        SCRATCH_TEST(a_store_has_times_and_a_pack_has_none),
        SCRATCH_TEST(times_cross_chunks_and_give_way_to_the_memory_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
