/* Finding and opening input: folders, stores, compression, archives, pipes, threads and shards. */
#include "support.h"

#include "input/source.h"

#include <archive.h>
#include <archive_entry.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#define EDN "{:process 0 :type :invoke :f :read}\n"
#define TXT "0\t:invoke\t:read\tnil\n"

static const ReadSettings by_name = {.show = SHOW_NAMES}, with_lines = {.show = SHOW_OPERATIONS | SHOW_LINES};

typedef struct {
    const char *path, *text;
} File;

/* Deliberately out of order, because an archive's members may come in any. */
static const File store[] = {
    {"store/a/1/independent/0/history.edn", EDN},
    {"store/a/1/history.txt", TXT},
    {"store/a/1/history.edn", EDN},
    {"store/a/1/n1/db.log", "started"},
    {"store/a/1/results.edn", "{}"},
    {"store/a/2/history.edn", ""},
    {"store/a/2/jepsen.log", "INFO  jepsen.util - " TXT},
    {"store/a/3/history.txt", TXT},
    {"store/a/3/other.edn", EDN},
    {"store/b/._x.edn", "resource fork"},
    {"store/b/X.edn", EDN},
    {"store/b/notes.md", "notes"},
    {"store/b/results.edn", "{}"},
    {"store/b/a.txt", TXT},
    {0},
};

#define RUNS_IN(prefix)                                                                                      \
    prefix "store/a/1/history.edn\n" prefix "store/a/2/jepsen.log\n" prefix                                  \
           "store/a/3/history.txt (1 hidden)\n" prefix "store/b/X.edn\n" prefix "store/b/a.txt"

static void save_archive(const char *path, int format, int filter, const File *files) {
    struct archive *archive = archive_write_new();
    archive_write_set_format(archive, format);
    archive_write_add_filter(archive, filter);
    assert_int_equal(archive_write_open_filename(archive, path), ARCHIVE_OK);
    for (; files->path; files++) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, files->path);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)strlen(files->text));
        assert_int_equal(archive_write_header(archive, entry), ARCHIVE_OK);
        assert_int_equal(archive_write_data(archive, files->text, strlen(files->text)), strlen(files->text));
        archive_entry_free(entry);
    }
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
}

static void compress_file(const char *path, int filter, const char *from) {
    Text text = load(from);
    save_archive(path, ARCHIVE_FORMAT_RAW, filter, (File[]){{from, text.bytes}, {0}});
    text_free(&text);
}

static void a_store_yields_each_run_once(void **state) {
    (void)state;
    for (const File *file = store; file->path; file++)
        save(file->path, file->text);
    assert_int_equal(symlink("a/1", "store/latest"), 0);
    assert_reads("store", by_name, RUNS_IN(""));
    assert_reads("store/latest", by_name, "store/latest/history.edn");
}

static void an_archived_store_yields_each_run_once(void **state) {
    (void)state;
    save_archive("plain", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_NONE, store);
    save_archive("s.tgz", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_GZIP, store);
    save_archive("s.zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, store);
    assert_reads("plain", by_name, RUNS_IN("plain/"));
    assert_reads("s.tgz", by_name, RUNS_IN("s.tgz/"));
    assert_reads("s.zip", by_name, RUNS_IN("s.zip/"));
    assert_int_equal(truncate("plain", 3 * 1024 + 100), 0);
    assert_reads("plain", by_name,
                 "plain/store/a/1/history.edn\nplain: error at line 0: cannot read the rest*");
}

static void content_decides_the_format_before_the_name_does(void **state) {
    (void)state;
    static const struct {
        File file;
        const char *expected;
    } cases[] = {
        {{"edn.json", EDN}, "0 :read nil open @0"},
        {{"edn.log", "; a comment\n" EDN}, "0 :read nil open @0"},
        {{"json.edn", "[ {\"process\":0,\"type\":\"invoke\",\"f\":\"read\"}]"}, "0 :read nil open @0"},
        {{"no-suffix", TXT}, "0 :read nil open @0"},
        {{"other.edn", TXT}, "error *where an operation's map should start*"},
        {{"other.json", TXT}, "error *where an operation's object should start*"},
        {{"too-short.json", "("}, "error *where an operation's object should start*"},
        {{"too-short.log", "("}, "error *bracket never closes"},
        {{"text.log", "JEPSEN\n" TXT}, "0 :read nil open @0"},
        {{"text.jepsen", EDN}, "error *does not start as test.jepsen does"},
        {{"text.lsw", EDN}, "error *not a pack*"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        save(cases[i].file.path, cases[i].file.text);
        assert_reads(cases[i].file.path, (ReadSettings){0}, cases[i].expected);
    }
    assert_reads("text.lsw", (ReadSettings){.format = FORMAT_EDN}, "0 :read nil open @0");
    save_archive("magic", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_NONE, (File[]){{"JEPSEN.edn", EDN}, {0}});
    assert_reads("magic", by_name, "magic/JEPSEN.edn");
}

static void a_bad_path_loses_nothing_else(void **state) {
    (void)state;
    save("barren/notes.md", "notes");
    save("good.edn", EDN);
    save("empty.edn.gz", "");
    save_bytes("binary.edn", "\1\0\2", 3);
    save_archive("none.zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, (File[]){{"notes.md", "notes"}, {0}});
    const char *paths[] = {"absent", "barren", "binary.edn", "empty.edn.gz", "none.zip", "good.edn", NULL};
    assert_matches(transcribe_paths(paths, by_name), "absent: *No such file*\n"
                                                     "barren: *no history was found*\n"
                                                     "binary.edn: *NUL bytes*\n"
                                                     "empty.edn.gz: *is empty\n"
                                                     "none.zip: *no history was found*\n"
                                                     "good.edn");
}

static void compressed_files_read_as_plain_or_not_at_all(void **state) {
    (void)state;
    static const int filters[] = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_ZSTD, ARCHIVE_FILTER_XZ};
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

static void threads_and_batch_sizes_change_nothing(void **state) {
    (void)state;
    assert_int_equal(mkdir("all", S_IRWXU), 0);
    save_stream("all/many.edn", "multi-register", 300, 20);
    save_stream("all/one.edn", "kv", 1, 5000);
    save_stream("all/packed.lsw", "set", 400, 100);
    save_stream("all/short.edn", "stack", 2, 5);
    compress_file("all/small.edn.zst", ARCHIVE_FILTER_ZSTD, "all/many.edn");
    for (size_t operations = 1; operations < 5000; operations *= 13)
        assert_same_histories("all", (ReadSettings){.show = SHOW_ALL}, "all",
                              (ReadSettings){.show = SHOW_ALL, .operations = operations, .threads = 4});
}

static void *fill_pipe(void *from) {
    Text text = load(from);
    save_bytes("pipe", text.bytes, text.length);
    text_free(&text);
    return NULL;
}

static void a_pipe_reads_as_a_file(void **state) {
    (void)state;
    static char paths[][8] = {"s.edn", "s.lsw"};
    assert_int_equal(mkfifo("pipe", S_IRWXU), 0);
    for (size_t i = 0; i < LENGTH(paths); i++) {
        pthread_t writer;
        save_stream(paths[i], "register", 100, 100);
        pthread_create(&writer, NULL, fill_pipe, paths[i]);
        assert_same_histories(paths[i], with_lines, "pipe", with_lines);
        pthread_join(writer, NULL);
    }
}

static void *stop_soon(void *stop) {
    usleep(20000);
    *(atomic_bool *)stop = true;
    return NULL;
}

static void stopping_ends_a_wait_on_a_pipe(void **state) {
    (void)state;
    const char *path = "pipe";
    Options *options = linsweep_options_new();
    atomic_bool stop = false;
    Source *source;
    Batch batch = {0};
    pthread_t stopper;
    assert_int_equal(mkfifo(path, S_IRWXU), 0);
    assert_int_equal(source_open(options, &path, 1, &stop, &source, NULL), LINSWEEP_OK);
    pthread_create(&stopper, NULL, stop_soon, &stop);
    assert_false(source_next(source, 1, &batch));
    pthread_join(stopper, NULL);
    assert_int_equal(source_close(source, NULL), LINSWEEP_OK);
    batch_free(&batch);
    linsweep_options_free(options);
}

/* Each shard has some of the whole's lines, in their order, and between them they have each just once. */
static void assert_shards_divide(const char *path) {
    enum { SHARDS = 3 };
    const char *paths[] = {path, NULL}, *next[SHARDS];
    Text whole = transcribe_paths(paths, (ReadSettings){.show = SHOW_ALL}), shards[SHARDS];
    for (uint32_t i = 0; i < SHARDS; i++) {
        shards[i] =
            transcribe_paths(paths, (ReadSettings){.show = SHOW_ALL, .shard = i, .shard_count = SHARDS});
        assert_in_range(shards[i].length, whole.length / SHARDS / 2, 2 * whole.length / SHARDS);
        text_add(&shards[i], "\n");
        next[i] = shards[i].bytes;
    }
    text_add(&whole, "\n");
    for (const char *line = whole.bytes, *end; (end = strchr(line, '\n')); line = end + 1) {
        size_t owner = 0, length = (size_t)(end + 1 - line);
        while (owner < SHARDS && strncmp(next[owner], line, length) != 0)
            owner++;
        REQUIRE(owner < SHARDS);
        next[owner] += length;
    }
    for (size_t i = 0; i < SHARDS; i++) {
        assert_string_equal(next[i], "");
        text_free(&shards[i]);
    }
    text_free(&whole);
}

static void shards_divide_the_histories(void **state) {
    (void)state;
    for (const File *file = store; file->path; file++)
        save(file->path, file->text);
    save_stream("s.edn", "cas-register", 500, 10);
    save_stream("s.lsw", "cas-register", 500, 10);
    compress_file("s.edn.gz", ARCHIVE_FILTER_GZIP, "s.edn");
    save_archive("s.zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, store);
    static const char *const paths[] = {"store", "s.edn", "s.lsw", "s.edn.gz", "s.zip"};
    for (size_t i = 0; i < LENGTH(paths); i++)
        assert_shards_divide(paths[i]);
}

static void a_history_past_the_memory_cap_is_too_large(void **state) {
    (void)state;
    static const char *const paths[] = {"long.edn", "long.lsw"};
    save("short.edn", EDN);
    for (size_t i = 0; i < LENGTH(paths); i++) {
        save_stream(paths[i], "register", 1, 20000);
        assert_matches(transcribe_paths((const char *[]){paths[i], "short.edn", NULL},
                                        (ReadSettings){.show = SHOW_NAMES, .memory = 1 << 20}),
                       "long.*#0: too large *\nshort.edn");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_store_yields_each_run_once),
        SCRATCH_TEST(an_archived_store_yields_each_run_once),
        SCRATCH_TEST(content_decides_the_format_before_the_name_does),
        SCRATCH_TEST(a_bad_path_loses_nothing_else),
        SCRATCH_TEST(compressed_files_read_as_plain_or_not_at_all),
        SCRATCH_TEST(gzip_has_its_checksum_verified),
        SCRATCH_TEST(threads_and_batch_sizes_change_nothing),
        SCRATCH_TEST(a_pipe_reads_as_a_file),
        SCRATCH_TEST(stopping_ends_a_wait_on_a_pipe),
        SCRATCH_TEST(shards_divide_the_histories),
        SCRATCH_TEST(a_history_past_the_memory_cap_is_too_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
