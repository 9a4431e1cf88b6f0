#include "sample_files.h"

#include <archive_entry.h>

const ReadSettings by_name = {.show = SHOW_NAMES}, with_lines = {.show = SHOW_OPERATIONS | SHOW_LINES};

/* Deliberately out of order, because an archive's members may come in any. */
const File store[] = {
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

void save_archive(const char *path, int format, int filter, const File *files) {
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

void compress_file(const char *path, int filter, const char *from) {
    Text text = load(from);
    save_archive(path, ARCHIVE_FORMAT_RAW, filter, (File[]){{from, text.bytes}, {0}});
    text_free(&text);
}
