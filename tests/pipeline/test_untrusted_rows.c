/* The column kernels take a pack's rows unchecked. Whatever is done to a block, with its checksum put right,
 * they must agree with the general path on whether it is sound, and on each verdict if it is. */
#include "support.h"

#include "input/bytes.h"
#include "input/pack/format.h"

#include <xxhash.h>

/* Two plain histories; and two with keys, a nemesis event, gaps between lines and an operation that never
 * ends. */
static const char *const samples[] = {
    "{:history 0 :process 0 :type :invoke :f :write :value 1}\n{:history 0 :process 1 :type :invoke :f "
    ":read}\n"
    "{:history 0 :process 1 :type :ok :f :read :value 1}\n{:history 0 :process 0 :type :ok :f :write :value "
    "1}\n"
    "{:history 1 :process 0 :type :invoke :f :cas :value [1 2]}\n{:history 1 :process 0 :type :ok :f :cas "
    ":value [1 2]}\n",

    "{:history 0 :process 0 :type :invoke :f :write :value [0 1]}\n\n{:history 0 :process :nemesis :type "
    ":info :f :kill}\n"
    "{:history 0 :process 1 :type :invoke :f :read :value [0 nil]}\n{:history 0 :process 2 :type :invoke :f "
    ":read :value [1 nil]}\n"
    "{:history 0 :process 1 :type :ok :f :read :value [0 1]}\n{:history 0 :process 2 :type :ok :f :read "
    ":value [1 1]}\n"
    "{:history 1 :process 0 :type :invoke :f :read :value [1 nil]}\n{:history 1 :process 0 :type :ok :f "
    ":read :value [1 nil]}\n",
};

static bool note_result(void *context, const linsweep_result *result) {
    text_format(context, "%s %d %zu %zu %zu %s\n", result->history, result->verdict, (size_t)result->objects,
                result->invalid_count, result->warning_count,
                result->error_message ? result->error_message : "");
    return true;
}

static bool skip_none(void *context, uint64_t ordinal, const char *history) {
    (void)context, (void)ordinal, (void)history;
    return false;
}

static linsweep_checker *checker_with(const char *tune) {
    linsweep_options *options = linsweep_options_new();
    linsweep_checker *checker;
    assert_int_equal(linsweep_options_set(options, "device", "host", NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_options_set(options, "jobs", "1", NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_options_set(options, "tune", tune, NULL), LINSWEEP_OK);
    assert_int_equal(linsweep_checker_new(options, &checker, NULL), LINSWEEP_OK);
    linsweep_options_free(options);
    return checker;
}

static Text results_of(linsweep_checker *checker, bool may_skip) {
    Text text = {0};
    linsweep_listener listener = {
        .context = &text, .result = note_result, .skip = may_skip ? skip_none : NULL};
    assert_int_equal(linsweep_check_paths(checker, (const char *[]){"changed.lsw"}, 1, &listener, NULL),
                     LINSWEEP_OK);
    return text;
}

/* Saves a pack of one block, with both of its checksums recomputed. */
static void save_with_checksums(Text *file) {
    char *trailer = file->bytes + file->length - TRAILER_SIZE, *entry = trailer - ENTRY_SIZE;
    store_64(entry + 3 * WORD, XXH3_64bits(file->bytes + HEADER_SIZE, load_64(entry)));
    store_64(trailer + WORD, XXH3_64bits(entry, ENTRY_SIZE));
    save_bytes("changed.lsw", file->bytes, file->length);
}

static void every_changed_byte_gives_what_the_general_path_does(void **state) {
    (void)state;
    static const int changes[] = {1, -1, 2, 0x80};
    linsweep_checker *general = checker_with("no-dense"), *columns = checker_with("");
    linsweep_options *options = linsweep_options_new();
    size_t malformed = 0, sound = 0;
    for (size_t sample = 0; sample < LENGTH(samples); sample++) {
        save("h.edn", samples[sample]);
        assert_int_equal(linsweep_pack(options, (const char *[]){"h.edn"}, 1, "h.lsw", NULL, NULL),
                         LINSWEEP_OK);
        Text file = load("h.lsw");
        for (size_t i = 0; i < (file.length - HEADER_SIZE - ENTRY_SIZE - TRAILER_SIZE) * LENGTH(changes);
             i++) {
            char *byte = &file.bytes[HEADER_SIZE + i / LENGTH(changes)], before = *byte;
            *byte = (char)(before + changes[i % LENGTH(changes)]);
            save_with_checksums(&file);
            *byte = before;
            Text expected = results_of(general, false);
            ++*(strstr(expected.bytes, "is malformed") ? &malformed : &sound);
            for (int may_skip = 0; may_skip < 2; may_skip++) {
                Text actual = results_of(columns, may_skip);
                assert_string_equal(actual.bytes, expected.bytes);
                text_free(&actual);
            }
            text_free(&expected);
        }
        text_free(&file);
    }
    assert_true(malformed > 100 && sound > 100);
    assert_true(linsweep_checker_stats(columns)->settled[LINSWEEP_BY_DENSE] > sound);
    linsweep_options_free(options);
    linsweep_checker_free(general);
    linsweep_checker_free(columns);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(every_changed_byte_gives_what_the_general_path_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
