/* Reading in batches: threads, pipes, shards and the memory cap. */
#include "sample_files.h"

#include "input/source.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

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
        SCRATCH_TEST(threads_and_batch_sizes_change_nothing),
        SCRATCH_TEST(a_pipe_reads_as_a_file),
        SCRATCH_TEST(stopping_ends_a_wait_on_a_pipe),
        SCRATCH_TEST(shards_divide_the_histories),
        SCRATCH_TEST(a_history_past_the_memory_cap_is_too_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
