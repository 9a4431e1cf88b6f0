/* test.jepsen, assembled here byte by byte. The bytes of a value are written in hex, with text in quotes. */
#include "support.h"

#include "input/source.h"

#include <zlib.h>

enum { INDEX = 1, VALUE, PARTIAL_MAP, STREAM, VECTOR, FILE_HEADER_SIZE = 18, BLOCK_HEADER_SIZE = 28 };

#define TEST_MAP "00000000 c0 e6 ca f7 e1'history' ef e3 09'block-ref' 01 02"
#define NEW_OP "ef e3 11'jepsen.history.Op' 07 "
/* Index, time, type, process, f, value, extras. The second op finds its type and its :f in the caches. */
#define INVOKE(value) NEW_OP "00 00 ca f7 e0'invoke' 03 cd ca f7 df'write' " value " f7 "
#define OK(value) "a0 01 50 64 ca f7 dc'ok' 03 80 " value " f7 "

typedef struct {
    unsigned type; /* 0 ends a list */
    const char *bytes;
} TestBlock;

static void put_number(Text *file, uint64_t number, size_t size) {
    while (size--)
        text_append(file, &(char){(char)(number >> 8 * size)}, 1);
}

static void put_spelled(Text *file, const char *at) {
    for (; *at; at++) {
        if (*at == '\'') {
            const char *end = strchr(at + 1, '\'');
            text_append(file, at + 1, (size_t)(end - at - 1));
            at = end;
        } else if (*at != ' ') {
            put_number(file, strtoul((char[]){at[0], at[1], '\0'}, NULL, 16), 1);
            at++;
        }
    }
}

static void put_block(Text *file, unsigned type, Text data) {
    Text header = {0};
    put_number(&header, BLOCK_HEADER_SIZE + data.length, 8);
    put_spelled(&header, "00000000");
    put_number(&header, type, 2);
    put_spelled(&header, "0000 00000000 00000000 00000000");
    uLong checksum = crc32_z(0, (const Bytef *)data.bytes, data.length);
    text_append(file, header.bytes, 8);
    put_number(file, crc32_z(checksum, (const Bytef *)header.bytes, header.length), 4);
    text_append(file, header.bytes + 12, header.length - 12);
    text_append(file, data.bytes, data.length);
    text_free(&header);
    text_free(&data);
}

/* Blocks have ids from 1, and the first is the root. */
static Text assemble(const TestBlock *blocks) {
    Text body = {0}, index = {0}, file = {0};
    put_number(&index, 1, 4);
    for (size_t i = 0; blocks[i].type; i++) {
        Text data = {0};
        put_number(&index, i + 1, 4);
        put_number(&index, FILE_HEADER_SIZE + body.length, 8);
        put_spelled(&data, blocks[i].bytes);
        put_block(&body, blocks[i].type, data);
    }
    put_spelled(&file, "'JEPSEN' 00000001");
    put_number(&file, FILE_HEADER_SIZE + body.length, 8);
    text_append(&file, body.bytes, body.length);
    put_block(&file, INDEX, index);
    text_free(&body);
    return file;
}

static void assert_bytes(const Text *file, size_t size, const char *expected) {
    assert_matches(transcribe_bytes(file->bytes, size, (ReadSettings){.format = FORMAT_JEPSEN}), expected);
}

static void assert_blocks(const TestBlock *blocks, const char *expected) {
    Text file = assemble(blocks);
    assert_bytes(&file, file.length, expected);
    text_free(&file);
}

static const TestBlock chunked[] = {
    {PARTIAL_MAP, TEST_MAP},
    {VECTOR, "0000000000000003 0000000000000000 00000004 0000000000000002 00000003"},
    {STREAM, INVOKE("ef e3 09'map-entry' 02 07 02")},
    {STREAM, INVOKE("ef e3 09'map-entry' 02 07 01") OK("a1 07 01")},
    {0},
};
#define CHUNKED "3 :write [7 1] ok [7 1] @0-1; 3 :write [7 2] open @2"

static void chunks_are_followed_from_the_index(void **state) {
    (void)state;
    Text file = assemble(chunked), seed = load(SAMPLES "/chunks.jepsen");
    assert_bytes(&file, file.length, CHUNKED " (keyed)");
    assert_bytes(&seed, seed.length, CHUNKED " (keyed)");
    put_spelled(&file, "0000");
    assert_bytes(&file, file.length, CHUNKED " (1 unsealed) (keyed)");
    text_free(&file);
    text_free(&seed);
}

static void older_files_hold_a_list_of_maps(void **state) {
    (void)state;
    assert_blocks((TestBlock[]){{PARTIAL_MAP, TEST_MAP},
                                {VALUE, "e5 c0 ea ca f7 e1'process' 00 ca f7 de'type' ca f7 e0'invoke' "
                                        "ca f7 db'f' ca f7 de'read'"},
                                {0}},
                  "0 :read nil open @0");
}

/* An op is a structure or, in older files, a map; and a value may come from the cache. */
static void the_tuple_type_decides_whether_values_have_keys(void **state) {
    (void)state;
#define TUPLE "ef e3 09'map-entry' 02 07 01"
#define MAP_OP(fields)                                                                                       \
    "c0 ed ca f7 e1'process' 00 ca f7 de'type' ca f7 e0'invoke' ca f7 db'f' f5 " fields " fd "
    static const struct {
        TestBlock history;
        bool is_keyed, is_plain;
    } examples[] = {
        {{STREAM, INVOKE(TUPLE)}, true, false},
        {{STREAM, INVOKE("cd " TUPLE)}, true, false},
        {{STREAM, INVOKE("e6 07 01")}, false, true},
        {{STREAM, INVOKE("e5 " TUPLE)}, false, true},
        {{STREAM, INVOKE("e6 07 01") OK(TUPLE)}, false, false},
        {{STREAM, MAP_OP("ca f7 df'value' " TUPLE)}, true, false},
        {{VALUE, "e5 " MAP_OP("ca f7 df'value' " TUPLE)}, true, false},
        {{VALUE, "e5 " MAP_OP("ca f7 df'value' e6 07 01 ca f7 df'error' " TUPLE)}, false, true},
        {{VALUE, "e5 " MAP_OP("ca f7 df'error' c0 e6 ca f7 df'value' " TUPLE)}, false, true},
    };
    for (size_t i = 0; i < LENGTH(examples); i++) {
        Text file = assemble((TestBlock[]){{PARTIAL_MAP, TEST_MAP}, examples[i].history, {0}});
        const char *path = "test.jepsen";
        save_bytes(path, file.bytes, file.length);
        Options options = {.memory = UINT32_MAX, .jobs = 1, .shard_count = 1};
        Source *source;
        Batch batch = {0};
        assert_int_equal(source_open(&options, &path, 1, NULL, &source, NULL), LINSWEEP_OK);
        assert_true(source_next(source, UINT16_MAX, &batch));
        assert_int_equal(batch.histories.items[0].values_are_keyed, examples[i].is_keyed);
        assert_int_equal(batch.histories.items[0].values_are_plain, examples[i].is_plain);
        source_close(source, NULL);
        batch_free(&batch);
        text_free(&file);
    }
}

static void a_transaction_needs_no_f(void **state) {
    (void)state;
    assert_blocks((TestBlock[]){{PARTIAL_MAP, TEST_MAP},
                                {STREAM, NEW_OP "00 00 ca f7 e0'invoke' 03 f7 e5 e7 ca f7 db'w' 05 01 f7"},
                                {0}},
                  "3 :txn [[:w 5 1]] open @0");
}

static void values_equal_their_edn(void **state) {
    (void)state;
    static const Example examples[] = {
        {"ff", "-1"},
        {"4f 00", "-256"},
        {"69 0000", "65536"},
        {"f8 8000000000000000", "-9223372036854775808"},
        {"c6 d1 ff", "-1"},
        {"c6 d9 09 010000000000000000", "18446744073709551616N"},
        {"c7 d1 0f 01", "1.5M"},
        {"ef df'ratio' 02 01 03", "1/3"},
        {"fa 3ff8000000000000", "1.5"},
        {"f9 3fc00000", "1.5"},
        {"fc", "1.0"},
        {"e2 01'a' db'b'", "\"ab\""},
        {"e0 eda0bd edb880", "\"\xf0\x9f\x98\x80\""},
        {"ca db'n' db'k'", ":n/k"},
        {"c9 f7 db's'", "s"},
        {"ed f5 f6 fd", "[true false]"},
        {"c1 e6 02 01", "#{1 2}"},
        {"c6 d2 ff00", "-256"},
        {"ef de'char' 01 20", "\\space"},
        {"d2'ab'", "#bytes \"6162\""},
        {"b0 02 01 02", "#array [1 2]"},
        {"c3 d9 10 0123456789abcdef0123456789abcdef", "#uuid \"01234567-89ab-cdef-0123-456789abcdef\""},
        {"c8 ff", "#inst \"1969-12-31T23:59:59.999-00:00\""},
        {"ef e1'instant' 01 e3 14'1970-01-01T00:00:05Z'",
         "#object [java.time.Instant \"1970-01-01T00:00:05Z\"]"},
        {"c5 dc'/a'", "#object [java.net.URI \"/a\"]"},
        {"c4 dd'\\d\"'", "#\"\\d\\\"\""},
        {"ef dd'new' 02 01 02", "#new [1 2]"},
    };
    for (size_t i = 0; i < LENGTH(examples); i++) {
        Text op = {0}, expected = {0};
        text_format(&op, INVOKE("%s"), examples[i].text);
        text_format(&expected, "3 :write %s open @0", examples[i].expected);
        assert_blocks((TestBlock[]){{PARTIAL_MAP, TEST_MAP}, {STREAM, op.bytes}, {0}}, expected.bytes);
        text_free(&op);
        text_free(&expected);
    }
}

static void unsound_files_are_errors(void **state) {
    (void)state;
    static const struct {
        TestBlock history;
        const char *expected;
    } examples[] = {
        {{VALUE, "f7"}, "error *history is nil*"},
        {{0}, "error *lacks a block*"},
        {{STREAM, "a0"}, "error *not in the cache"},
        {{STREAM, NEW_OP "00"}, "error *past the end of its block"},
        {{VECTOR, "0000000000000001"}, "error *do not add up*"},
        {{VECTOR, "0000000000000001 0000000000000000 00000002"}, "error *overlap or repeat"},
    };
    for (size_t i = 0; i < LENGTH(examples); i++)
        assert_blocks((TestBlock[]){{PARTIAL_MAP, TEST_MAP}, examples[i].history, {0}}, examples[i].expected);
}

static void any_damage_is_noticed(void **state) {
    (void)state;
    Text file = assemble(chunked);
    for (size_t i = 0; i < file.length; i++) {
        assert_bytes(&file, i, "error *");
        file.bytes[i] ^= 2;
        assert_bytes(&file, file.length, "error *");
        file.bytes[i] ^= 2;
    }
    text_free(&file);
}

static void a_killed_run_falls_back_on_a_longer_log(void **state) {
    (void)state;
    Text unsaved = assemble((TestBlock[]){{PARTIAL_MAP, TEST_MAP}, {VALUE, "f7"}, {0}}),
         saved = assemble(chunked);
    save_bytes("store/1/test.jepsen", unsaved.bytes, unsaved.length);
    save_bytes("store/2/test.jepsen", saved.bytes, saved.length);
    save("store/1/jepsen.log", "INFO  jepsen.util - 0\t:invoke\t:read\tnil\n");
    save("store/2/jepsen.log", "INFO  jepsen.util - 0\t:invoke\t:read\tnil\n");
#define LOGGED(type, value) "INFO  jepsen.util - 3\t:" type "\t:write\t[7 " value "]\n"
#define AS_SAVED LOGGED("invoke", "1") LOGGED("ok", "1") LOGGED("invoke", "2")
    save_bytes("store/3/test.jepsen", saved.bytes, saved.length);
    save_bytes("store/4/test.jepsen", saved.bytes, saved.length);
    save("store/3/jepsen.log", AS_SAVED);
    save("store/4/jepsen.log", AS_SAVED LOGGED("ok", "2"));
    assert_reads(
        "store", (ReadSettings){.show = SHOW_NAMES},
        "store/1/jepsen.log\nstore/2/test.jepsen (keyed)\nstore/3/test.jepsen (keyed)\nstore/4/jepsen.log");
    text_free(&unsaved);
    text_free(&saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_are_followed_from_the_index),
        cmocka_unit_test(older_files_hold_a_list_of_maps),
        SCRATCH_TEST(the_tuple_type_decides_whether_values_have_keys),
        cmocka_unit_test(a_transaction_needs_no_f),
        cmocka_unit_test(values_equal_their_edn),
        cmocka_unit_test(unsound_files_are_errors),
        cmocka_unit_test(any_damage_is_noticed),
        SCRATCH_TEST(a_killed_run_falls_back_on_a_longer_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
