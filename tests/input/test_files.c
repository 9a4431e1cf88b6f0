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
    save(path, ""); /* for its folders */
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
        {{"columns.edn", TXT}, "0 :read nil open @0"},
        {{"log.json", "[main] starts\nINFO  jepsen.util - " TXT}, "0 :read nil open @0"},
        {{"edn.txt", "\xef\xbb\xbf" EDN}, "0 :read nil open @0"},
        {{"plain.edn.gz", EDN}, "0 :read nil open @0"},
        {{"plain.tar.gz", TXT}, "0 :read nil open @0"},
        {{"other.edn", "hello"}, "error *where an operation's map should start*"},
        {{"other.json", "hello"}, "error *where an operation's object should start*"},
        {{"too-short.json", "("}, "error *where an operation's object should start*"},
        {{"too-short.log", "("}, "error *bracket never closes"},
        {{"text.log", "JEPSEN\n" TXT}, "0 :read nil open @0"},
        {{"text.jepsen", EDN}, "0 :read nil open @0"},
        {{"text.lsw", "\xef\xbb\xbf" EDN}, "0 :read nil open @0"},
        {{"other.jepsen", "hello"}, "error *does not start as test.jepsen does*"},
        {{"other.lsw", "hello"}, "error *not a pack*"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        save(cases[i].file.path, cases[i].file.text);
        assert_reads(cases[i].file.path, (ReadSettings){0}, cases[i].expected);
    }
    assert_reads("text.lsw", (ReadSettings){.format = FORMAT_EDN}, "0 :read nil open @0");
    Text log = {0};
    text_format(&log, "%*s\nINFO  jepsen.util - " TXT, 100000, "a long preamble");
    memset(log.bytes, '.', 100);
    save("late.edn", log.bytes);
    assert_reads("late.edn", (ReadSettings){0}, "0 :read nil open @0");
    text_free(&log);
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

/* Holds a folder of these files, and a tar and a zip file of them, to the same. In what is expected, * stands
 * for the folder or the archive. */
static void assert_folder_and_archives(const File *files, const char *expected) {
    for (const File *file = files; file->path; file++)
        save(file->path, file->text);
    save_archive("all.tar", ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_GZIP, files);
    save_archive("all.zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, files);
    static const char *const paths[] = {"s", "all.tar", "all.zip"};
    for (size_t i = 0; i < LENGTH(paths); i++)
        assert_reads(paths[i], by_name, expected);
}

static void what_may_hold_a_history_is_read_or_refused(void **state) {
    (void)state;
    static const File files[] = {{"s/1/history.edn.br", "brotli"},
                                 {"s/2/history.edn.Z", "compress"},
                                 {"s/2/history.txt", TXT},
                                 {"s/3/test.fressian", "fressian"},
                                 {"s/3/x.edn", EDN},
                                 {"s/4/history.txt", TXT},
                                 {"s/4/test.fressian", "fressian"},
                                 {"s/5/A.EDN", EDN},
                                 {"s/5/b.json.sz", "snappy"},
                                 {"s/5/history.edn.part", EDN},
                                 {"s/5/history.gz", EDN},
                                 {"s/5/notes.md.br", "brotli"},
                                 {"s/5/runs.rar", "rar"},
                                 {0}};
    assert_folder_and_archives(files, "*s/1/history.edn.br: error *is not read; decode*\n"
                                      "*s/2/history.txt (1 hidden)\n"
                                      "*s/3/test.fressian: error *not read*history.edn*\n"
                                      "*s/3/x.edn\n"
                                      "*s/4/history.txt\n"
                                      "*s/5/A.EDN\n"
                                      "*s/5/b.json.sz: error *is not read; decode*\n"
                                      "*s/5/history.edn.part\n"
                                      "*s/5/history.gz\n"
                                      "*s/5/runs.rar: error *is not read; extract*");
}

static void a_table_in_a_folder_is_input_only_with_a_historys_header(void **state) {
    (void)state;
#define TABLE "process,f,value,call,return\n0,write,1,10,20\n"
#define METRICS "second,latency\n1,20\n"
    static const File files[] = {{"s/1/history.edn", EDN},
                                 {"s/1/metrics.csv", METRICS},
                                 {"s/1/other.csv", TABLE},
                                 {"s/2/a.csv", METRICS},
                                 {"s/2/b.CSV", TABLE},
                                 {"s/2/history.csv", METRICS},
                                 {0}};
    assert_folder_and_archives(files, "*s/1/history.edn (1 hidden)\n*s/2/b.CSV*\n*s/2/history.csv: error *");
}

static void the_longest_record_of_a_killed_run_is_checked(void **state) {
    (void)state;
#define LOG "INFO  jepsen.util - "
#define TXT_OK "0\t:ok\t:read\t1\n"
    static const File files[] = {
        {"s/1/history.edn", EDN},
        {"s/1/history.txt", TXT TXT_OK},
        {"s/1/jepsen.log", LOG TXT LOG TXT_OK},
        {"s/2/jepsen.log", LOG TXT LOG TXT_OK},
        {"s/2/history.edn", EDN "{:process 0 :ty"},
        /* Neither the nemesis nor a report that repeats an operation makes a log longer. */
        {"s/3/history.edn", EDN},
        {"s/3/jepsen.log", LOG TXT LOG ":nemesis\t:info\t:start\tnil\n" TXT},
        /* A log has no line for an operation that threw. */
        {"s/4/history.txt", TXT "0\t:info\t:read\tnil\n"},
        {"s/4/jepsen.log", LOG TXT LOG "1\t:invoke\t:read\tnil\n"},
        /* This one finished, so its files are not compared. */
        {"s/5/history.edn", EDN},
        {"s/5/history.txt", TXT TXT_OK},
        {"s/5/results.edn", "{}"},
        {"s/6/history.edn", EDN},
        {"s/6/jepsen.log", "{\"message\":\"0\\t:invoke\\t:read\\tnil\"}\n"},
        {0}};
    assert_folder_and_archives(files, "*s/1/history.txt\n*s/2/jepsen.log\n*s/3/history.edn\n*s/4/"
                                      "jepsen.log\n*s/5/history.edn\n*s/6/history.edn (1 hidden)");
}

static void links_and_pipes_that_may_hide_a_history_are_reported(void **state) {
    (void)state;
    static const char *const links[][2] = {
        {"s/a.edn", "gone"}, {"s/empty", "../barren"}, {"s/here", "run"},           {"s/latest", "gone"},
        {"s/moved", "gone"}, {"s/notes.md", "gone"},   {"s/there", "../elsewhere"}, {"s/up", ".."}};
    save("s/run/history.edn", EDN);
    save("elsewhere/1/history.edn", EDN);
    save("barren/notes.md", "notes");
    assert_int_equal(mkfifo("s/pipe.edn", S_IRWXU), 0);
    struct archive *archive = archive_write_new();
    archive_write_set_format_pax_restricted(archive);
    assert_int_equal(archive_write_open_filename(archive, "links.tar"), ARCHIVE_OK);
    for (size_t i = 0; i < LENGTH(links); i++) {
        assert_int_equal(symlink(links[i][1], links[i][0]), 0);
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, links[i][0] + strlen("s/"));
        archive_entry_set_filetype(entry, AE_IFLNK);
        archive_entry_set_symlink(entry, links[i][1]);
        assert_int_equal(archive_write_header(archive, entry), ARCHIVE_OK);
        archive_entry_free(entry);
    }
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
    assert_reads("s", by_name,
                 "s/a.edn: error *No such file*\ns/moved: error *No such file*\ns/pipe.edn: error *a pipe*\n"
                 "s/run/history.edn\ns/there: error *is not followed*");
    assert_matches(transcribe_paths((const char *[]){"s", "elsewhere", NULL}, by_name),
                   "s/a.edn*\ns/moved*\ns/pipe.edn*\ns/run/history.edn\nelsewhere/1/history.edn");
    assert_reads("links.tar", by_name,
                 "*/a.edn: error *is a link*\n*/empty: error *is a link*\n*/there: error *is a link*");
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
        SCRATCH_TEST(compressed_streams_may_be_joined_but_not_cut),
        SCRATCH_TEST(joined_tar_files_are_all_read),
        SCRATCH_TEST(a_tar_file_may_end_anywhere_in_a_buffer),
        SCRATCH_TEST(an_archive_that_is_cut_anywhere_is_an_error),
        SCRATCH_TEST(what_may_hold_a_history_is_read_or_refused),
        SCRATCH_TEST(a_table_in_a_folder_is_input_only_with_a_historys_header),
        SCRATCH_TEST(the_longest_record_of_a_killed_run_is_checked),
        SCRATCH_TEST(links_and_pipes_that_may_hide_a_history_are_reported),
        SCRATCH_TEST(gzip_has_its_checksum_verified),
        SCRATCH_TEST(threads_and_batch_sizes_change_nothing),
        SCRATCH_TEST(a_pipe_reads_as_a_file),
        SCRATCH_TEST(stopping_ends_a_wait_on_a_pipe),
        SCRATCH_TEST(shards_divide_the_histories),
        SCRATCH_TEST(a_history_past_the_memory_cap_is_too_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
