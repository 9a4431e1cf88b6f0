/* Packs. */
#include "support.h"

#include "input/pack/format.h"

#include <glob.h>

static const ReadSettings in_full = {.show = SHOW_ALL};

static linsweep_status pack(const char *path, const char *output, const linsweep_listener *listener) {
    linsweep_options *options = linsweep_options_new();
    linsweep_status status = linsweep_pack(options, &path, 1, output, listener, NULL);
    linsweep_options_free(options);
    return status;
}

/* The sample uses every column. It must never be written again: every release has to read it as it is. */
static void version_1_opens_for_ever(void **state) {
    (void)state;
    Text expected = load(SAMPLES "/version-1.expected");
    expected.bytes[expected.length - 1] = '\0';
    assert_reads(SAMPLES "/version-1.lsw", in_full, expected.bytes);
    text_free(&expected);
}

static void a_pack_holds_what_its_sources_did(void **state) {
    (void)state;
    save_stream("many.edn", "multi-register", 700, 100);
    save_stream("long.edn", "priority-queue", 2, 70000);
    static const char *const paths[] = {DATASETS "/cases", SAMPLES, "many.edn", "long.edn"};
    for (size_t i = 0; i < LENGTH(paths); i++) {
        assert_int_equal(pack(paths[i], "all.lsw", NULL), LINSWEEP_OK);
        assert_same_histories(paths[i], in_full, "all.lsw", in_full);
    }
}

static void any_damage_is_noticed(void **state) {
    (void)state;
    Text file = load(SAMPLES "/version-1.lsw");
    for (size_t i = 0; i < file.length; i++) {
        save_bytes("cut.lsw", file.bytes, i);
        assert_reads("cut.lsw", in_full, "cut.lsw: error *pack*");
        file.bytes[i] ^= 2;
        save_bytes("changed.lsw", file.bytes, file.length);
        assert_reads("changed.lsw", in_full,
                     i / WORD == 1 ? "*: error *newer*" : "changed.lsw: error *pack*");
        file.bytes[i] ^= 2;
    }
    text_free(&file);
}

static void a_damaged_block_loses_only_its_own(void **state) {
    (void)state;
    save_stream("s.lsw", "register", 3, 20000);
    Text file = load("s.lsw");
    file.bytes[file.length / 2] ^= 1;
    save_bytes("s.lsw", file.bytes, file.length);
    assert_reads("s.lsw", (ReadSettings){.show = SHOW_NAMES},
                 "s.lsw#0\ns.lsw: error *checksum, so histories 2 to 2 are lost\ns.lsw#2");
    text_free(&file);
}

static bool refuse(void *context, const linsweep_result *result) {
    (void)context;
    return result->verdict != LINSWEEP_ERROR;
}

static void a_failed_pack_leaves_the_old_file(void **state) {
    (void)state;
    glob_t found;
    save("old.lsw", "old");
    assert_int_equal(pack("absent", "old.lsw", &(linsweep_listener){.result = refuse}), LINSWEEP_CANCELLED);
    assert_matches(load("old.lsw"), "old");
    assert_int_equal(glob("*", 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    globfree(&found);
    assert_int_equal(pack(DATASETS "/cases", "no/folder.lsw", NULL), LINSWEEP_OUTPUT_FAILED);
    assert_int_equal(pack(DATASETS "/cases", "/dev/full", NULL), LINSWEEP_OUTPUT_FAILED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(version_1_opens_for_ever),
        SCRATCH_TEST(a_pack_holds_what_its_sources_did),
        SCRATCH_TEST(any_damage_is_noticed),
        SCRATCH_TEST(a_damaged_block_loses_only_its_own),
        SCRATCH_TEST(a_failed_pack_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
