/* Finding input: folders, stores, links and formats. */
#include "sample_files.h"

#include <archive_entry.h>
#include <sys/stat.h>
#include <unistd.h>

static void a_store_yields_each_run_once(void **state) {
    (void)state;
    for (const File *file = store; file->path; file++)
        save(file->path, file->text);
    assert_int_equal(symlink("a/1", "store/latest"), 0);
    assert_reads("store", by_name, RUNS_IN(""));
    assert_reads("store/latest", by_name, "store/latest/history.edn");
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

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_store_yields_each_run_once),
        SCRATCH_TEST(content_decides_the_format_before_the_name_does),
        SCRATCH_TEST(a_bad_path_loses_nothing_else),
        SCRATCH_TEST(what_may_hold_a_history_is_read_or_refused),
        SCRATCH_TEST(a_table_in_a_folder_is_input_only_with_a_historys_header),
        SCRATCH_TEST(the_longest_record_of_a_killed_run_is_checked),
        SCRATCH_TEST(links_and_pipes_that_may_hide_a_history_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
