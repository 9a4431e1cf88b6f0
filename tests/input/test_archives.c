/* Compressed files and archives: whole, joined, cut and damaged. */
#include "sample_files.h"

#include <sys/stat.h>

static const int filters[] = {ARCHIVE_FILTER_GZIP,  ARCHIVE_FILTER_ZSTD, ARCHIVE_FILTER_XZ,
                              ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_LZ4,  ARCHIVE_FILTER_LZIP};

/* As cat does, but with only the first `size` bytes of the second file if it has more. */
static void join_files(const char *path, const char *first, const char *second, size_t size) {
    Text text = load(first), rest = load(second);
    text_append(&text, rest.bytes, MIN(size, rest.length));
    save_bytes(path, text.bytes, text.length);
    text_free(&text);
    text_free(&rest);
}

static size_t size_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return (size_t)status.st_size;
}

static void assert_has_error(const char *path) {
    Text text = transcribe_paths((const char *[]){path, NULL}, by_name);
    if (!strstr(text_string(&text), ": error at line"))
        fail_msg("%zu bytes gave %s", size_of(path), text_string(&text));
    text_free(&text);
}

static void an_archived_store_yields_each_run_once(void **state) {
    (void)state;
    save_archive("plain", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_NONE, store);
    save_archive("s.tgz", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_GZIP, store);
    save_archive("s.zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, store);
    save_archive("s.zip.gz", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_GZIP, store);
    save_archive("all/s.TBZ2", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_BZIP2, store);
    save_archive("all/s.tar.lz4", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_LZ4, store);
    save_archive("s.7z", ARCHIVE_FORMAT_7ZIP, ARCHIVE_FILTER_NONE, store);
    assert_reads("s.zip.gz", by_name, RUNS_IN("s.zip.gz/"));
    assert_reads("all", by_name, RUNS_IN("all/s.TBZ2/") "\n" RUNS_IN("all/s.tar.lz4/"));
    assert_reads("s.7z", by_name, RUNS_IN("s.7z/"));
    assert_reads("plain", by_name, RUNS_IN("plain/"));
    assert_reads("s.tgz", by_name, RUNS_IN("s.tgz/"));
    assert_reads("s.zip", by_name, RUNS_IN("s.zip/"));
    assert_int_equal(truncate("plain", 3 * 1024 + 100), 0);
    assert_reads("plain", by_name,
                 "plain/store/a/1/history.edn\nplain: error at line 0: cannot read the rest*");
}

static void compressed_files_read_as_plain_or_not_at_all(void **state) {
    (void)state;
    save_stream("plain.edn", "cas-register", 1, 3000);
    for (size_t i = 0; i < LENGTH(filters); i++) {
        compress_file("small", filters[i], "plain.edn");
        assert_same_histories("plain.edn", with_lines, "small", with_lines);
        Text bytes = load("small");
        save_bytes("cut", bytes.bytes, bytes.length - 1);
        assert_reads("cut", with_lines, "error at line *: the compressed data is damaged or cut off*");
        text_free(&bytes);
    }
}

static void compressed_streams_may_be_joined_but_not_cut(void **state) {
    (void)state;
    save("a.edn", EDN);
    save("b.edn", "{:process 0 :type :ok :f :read :value 3}\n");
    compress_file("other.gz", ARCHIVE_FILTER_GZIP, "b.edn");
    for (size_t i = 0; i < LENGTH(filters); i++) {
        compress_file("a", filters[i], "a.edn");
        compress_file("b", filters[i], "b.edn");
        join_files("ab", "a", "b", SIZE_MAX);
        assert_reads("ab", (ReadSettings){0}, "0 :read nil ok 3 @0-1");
        for (size_t size = 1; size < size_of("b"); size++) {
            join_files("cut", "a", "b", size);
            assert_has_error("cut");
        }
        join_files("mixed", "a", filters[i] == ARCHIVE_FILTER_GZIP ? "b.edn" : "other.gz", SIZE_MAX);
        assert_has_error("mixed");
    }
}

static void joined_tar_files_are_all_read(void **state) {
    (void)state;
    for (int filter = ARCHIVE_FILTER_NONE; filter <= ARCHIVE_FILTER_BZIP2; filter++) {
        save_archive("a", ARCHIVE_FORMAT_TAR, filter, (File[]){{"history.edn", EDN}, {0}});
        save_archive("b", ARCHIVE_FORMAT_TAR, filter,
                     (File[]){{"history.txt", TXT}, {"history.txt", TXT}, {0}});
        save_archive("c", ARCHIVE_FORMAT_TAR, filter, store);
        join_files("ab", "a", "b", SIZE_MAX);
        join_files("abc", "ab", "c", SIZE_MAX);
        assert_reads("abc", by_name, "abc/history.edn\nabc/history.txt\nabc/history.txt\n" RUNS_IN("abc/"));
    }
    save_archive("a", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_NONE, (File[]){{"a.edn", EDN}, {0}});
    save("text", EDN);
    join_files("ab", "a", "text", SIZE_MAX);
    assert_reads("ab", by_name, "ab/a.edn\nab: error *is not another tar file");
}

/* The members have sizes around that of the buffer, so that the end marker falls at each place in it. */
static void a_tar_file_may_end_anywhere_in_a_buffer(void **state) {
    (void)state;
    for (int blocks = 123; blocks < 260; blocks += blocks == 130 ? 120 : 1) {
        Text text = {0};
        text_format(&text, "%*s", 512 * blocks, EDN);
        save_archive("a", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_NONE, (File[]){{"a.edn", text.bytes}, {0}});
        join_files("aa", "a", "a", SIZE_MAX);
        assert_reads("aa", by_name, "aa/a.edn\naa/a.edn");
        text_free(&text);
    }
}

static void an_archive_that_is_cut_anywhere_is_an_error(void **state) {
    (void)state;
    static const File files[] = {{"a.edn", EDN}, {"notes.md", "notes"}, {"b.edn", EDN}, {0}};
    save("nothing", "");
    save_archive("whole.tar", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_NONE, files);
    for (size_t size = 256; size < 6 * 512 + 512; size += 256) {
        join_files("cut.tar", "nothing", "whole.tar", size);
        assert_has_error("cut.tar");
    }
    save_archive("whole.zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, files);
    for (size_t size = 4; size < size_of("whole.zip"); size++) {
        join_files("cut.zip", "nothing", "whole.zip", size);
        assert_has_error("cut.zip");
        join_files("joined.zip", "whole.zip", "whole.zip", size + 1);
        assert_has_error("joined.zip");
    }
    assert_reads("joined.zip", by_name, "*a.edn\n*b.edn\njoined.zip: error *several zip files joined*");
}

static void gzip_has_its_checksum_verified(void **state) {
    (void)state;
    save("a.edn", EDN);
    compress_file("a.edn.gz", ARCHIVE_FILTER_GZIP, "a.edn");
    Text bytes = load("a.edn.gz");
    bytes.bytes[bytes.length - 8] ^= 1;
    save_bytes("a.edn.gz", bytes.bytes, bytes.length);
    assert_reads("a.edn.gz", with_lines, "error at line *: the compressed data is damaged*");
    text_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(an_archived_store_yields_each_run_once),
        SCRATCH_TEST(compressed_files_read_as_plain_or_not_at_all),
        SCRATCH_TEST(compressed_streams_may_be_joined_but_not_cut),
        SCRATCH_TEST(joined_tar_files_are_all_read),
        SCRATCH_TEST(a_tar_file_may_end_anywhere_in_a_buffer),
        SCRATCH_TEST(an_archive_that_is_cut_anywhere_is_an_error),
        SCRATCH_TEST(gzip_has_its_checksum_verified),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
