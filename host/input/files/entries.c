/* libarchive reads the entries, but takes the end of a file for the end of an archive, and the end of an
 * archive for the end of the file. Either would lose histories in silence. So a tar file must end in its
 * marker, a block of zeros, and whatever follows that is read as another tar file. A zip file's directory
 * must account for the whole file. */
#include "input/files/entries.h"

#include "input/files/decompress.h"
#include "input/files/zip_end.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TAR_BLOCK = 512, READ_SIZE = 128 * TAR_BLOCK };

typedef struct {
    ByteStream stream;
    struct archive *archive;
} ContentStream;

/* What libarchive has been given of a tar file. The buffer is filled whole, so no block straddles two. */
typedef struct {
    ByteStream *stream;
    uint64_t given;  /* in all, of this part */
    size_t filled;   /* the last of those bytes are this many in the buffer */
    size_t returned; /* at the start of the buffer, and still to be given */
    char bytes[READ_SIZE];
} TarInput;

struct Entries {
    int file;
    uint64_t size, stored_size; /* of that file, and of the one that was opened */
    const atomic_bool *stop;
    locale_t utf8;   /* in any other locale, libarchive loses names that are not ASCII */
    bool is_indexed; /* a zip or 7z file, which libarchive reads by itself */

    ByteStream *raw, *decompressed, *content;
    struct archive *archive; /* NULL after the end */
    struct archive_entry *entry;
    uint32_t part;
    char problem[300];
    TarInput tar;
};

bool entries_fail(Entries *entries, const char *reason) {
    if (!*entries->problem)
        snprintf(entries->problem, sizeof entries->problem, "cannot read the rest of the archive: %s",
                 reason ? reason : "it is damaged");
    return false;
}

/* ---- Tar files ---- */

static la_ssize_t read_tar(struct archive *archive, void *context, const void **bytes) {
    TarInput *tar = context;
    size_t count =
        tar->returned + stream_read(tar->stream, tar->bytes + tar->returned, READ_SIZE - tar->returned);
    *bytes = tar->bytes;
    tar->returned = 0;
    tar->given += count;
    tar->filled = count ? count : tar->filled;
    if (count || !*tar->stream->problem)
        return (la_ssize_t)count;
    archive_set_error(archive, EIO, "%s", tar->stream->problem);
    return ARCHIVE_FATAL;
}

static la_int64_t skip_tar(struct archive *archive, void *context, la_int64_t wanted) {
    (void)archive;
    TarInput *tar = context;
    uint64_t count = (uint64_t)wanted / TAR_BLOCK * TAR_BLOCK;
    if (!stream_skip(tar->stream, count))
        return 0;
    tar->given += count;
    return (la_int64_t)count;
}

/* Passes over the zeros after an end marker, of which `unread` are in the buffer. False if nothing
 * follows. */
static bool find_next_tar(TarInput *tar, size_t unread) {
    const char *end = tar->bytes + tar->filled, *at = end - unread;
    for (;;) {
        while (at < end && !*at)
            at++;
        if (at < end)
            break;
        at = tar->bytes;
        end = at + stream_read(tar->stream, tar->bytes, READ_SIZE);
        if (at == end)
            return false;
    }
    tar->returned = (size_t)(end - at);
    memmove(tar->bytes, at, tar->returned);
    return true;
}

/* ---- Parts ---- */

static void end_part(Entries *entries) {
    stream_free(entries->content);
    archive_read_free(entries->archive);
    entries->content = NULL;
    entries->archive = NULL;
}

static void begin_part(Entries *entries) {
    struct archive *archive = entries->archive = archive_read_new();
    int status = ARCHIVE_FATAL;
    if (archive && entries->is_indexed) {
        archive_read_support_format_zip(archive);
        archive_read_support_format_7zip(archive);
        lseek(entries->file, 0, SEEK_SET);
        status = archive_read_open_fd(archive, entries->file, READ_SIZE);
    } else if (archive) {
        archive_read_support_format_tar(archive);
        entries->tar.given = entries->tar.filled = 0;
        status = archive_read_open2(archive, &entries->tar, NULL, read_tar, skip_tar, NULL);
    }
    if (status != ARCHIVE_OK && archive && entries->part && !*entries->tar.stream->problem)
        entries_fail(entries, "what follows the tar file's end is not another tar file");
    else if (status != ARCHIVE_OK)
        entries_fail(entries, archive ? archive_error_string(archive) : "out of memory");
}

/* Reading on to the end of the file also verifies a compressed one's checksum. */
static void after_last_entry(Entries *entries) {
    TarInput *tar = &entries->tar;
    uint64_t consumed = (uint64_t)archive_filter_bytes(entries->archive, 0), unread = tar->given - consumed;
    bool has_marker = consumed >= (uint64_t)archive_read_header_position(entries->archive) + TAR_BLOCK;
    bool is_zip = archive_format(entries->archive) == ARCHIVE_FORMAT_ZIP;
    end_part(entries);
    if (entries->is_indexed) {
        const char *problem = is_zip ? zip_end_problem(entries->file, entries->size) : NULL;
        if (problem)
            entries_fail(entries, problem);
    } else if (!has_marker || unread > tar->filled) {
        entries_fail(entries, "it is cut off: the tar file has no end marker");
    } else if (find_next_tar(tar, (size_t)unread)) {
        entries->part++;
        begin_part(entries);
    } else if (*tar->stream->problem) {
        entries_fail(entries, tar->stream->problem);
    }
}

/* ---- The file ---- */

static void close_streams(Entries *entries) {
    end_part(entries);
    stream_free(entries->decompressed);
    stream_free(entries->raw);
    entries->raw = entries->decompressed = NULL;
}

/* Returns the file's content, or NULL without memory. */
static ByteStream *open_streams(Entries *entries) {
    close_streams(entries);
    if (!(entries->raw = stream_of_file(entries->file, entries->stop))) {
        entries_fail(entries, "out of memory");
        return NULL;
    }
    entries->raw->file_size = entries->size;
    return stream_decompress(entries->raw, &entries->decompressed);
}

/* An index is at the end of its file, so one that is compressed as a whole is first copied. */
static void find_index(Entries *entries, ByteStream *stream) {
    const char *magic;
    size_t size = stream_peek(stream, TAR_BLOCK, &magic);
    entries->is_indexed = entries_are_indexed(magic, size);
    if (!entries->is_indexed || !entries->decompressed)
        return;
    uint64_t copied;
    int copy = stream_as_file(stream, &copied);
    if (copy < 0) {
        entries_fail(entries, stream->problem);
        return;
    }
    close(entries->file);
    entries->file = copy;
    entries->size = copied;
}

bool entries_are_indexed(const char *bytes, size_t size) {
    static const char *const magics[] = {"PK\3\4", "PK\5\6", "7z\xbc\xaf\x27\x1c"};
    for (size_t i = 0; i < LENGTH(magics); i++)
        if (size >= strlen(magics[i]) && memcmp(bytes, magics[i], strlen(magics[i])) == 0)
            return true;
    return false;
}

Entries *entries_open(int file, uint64_t size, const atomic_bool *stop) {
    Entries *entries = calloc(1, sizeof *entries);
    if (!entries) {
        close(file);
        return NULL;
    }
    entries->file = file;
    entries->size = entries->stored_size = size;
    entries->stop = stop;
    entries->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    entries_rewind(entries);
    return entries;
}

void entries_rewind(Entries *entries) {
    if (!strstr(entries->problem, "out of memory"))
        *entries->problem = '\0';
    entries->part = 0;
    entries->tar.returned = 0;
    if (!(entries->tar.stream = open_streams(entries)))
        return;
    find_index(entries, entries->tar.stream);
    if (!*entries->problem)
        begin_part(entries);
}

static bool next_header(Entries *entries, ArchiveEntry *entry) {
    int status = archive_read_next_header(entries->archive, &entries->entry);
    if (status == ARCHIVE_EOF) {
        after_last_entry(entries);
        return false;
    }
    const char *path =
        status == ARCHIVE_OK || status == ARCHIVE_WARN ? archive_entry_pathname(entries->entry) : NULL;
    if (!path)
        return entries_fail(entries, archive_error_string(entries->archive));
    while (*path == '/' || strncmp(path, "./", 2) == 0)
        path++;
    *entry = (ArchiveEntry){path, archive_entry_symlink(entries->entry),
                            (uint64_t)archive_entry_size(entries->entry), entries->part};
    return archive_entry_filetype(entries->entry) != AE_IFDIR;
}

bool entries_next(Entries *entries, ArchiveEntry *entry) {
    bool is_found = false;
    locale_t before = uselocale(entries->utf8);
    while (!is_found && entries->archive && !*entries->problem && !*entries->stop)
        is_found = next_header(entries, entry);
    uselocale(before);
    return is_found;
}

static size_t pull_content(ByteStream *stream, char *bytes, size_t size) {
    struct archive *archive = ((ContentStream *)stream)->archive;
    la_ssize_t count = archive_read_data(archive, bytes, size);
    if (count >= 0)
        return (size_t)count;
    const char *reason = archive_error_string(archive);
    return stream_fail(stream, "cannot read the member: %s", reason ? reason : "it is damaged");
}

ByteStream *entries_content(Entries *entries) {
    stream_free(entries->content);
    ContentStream *content = stream_new(sizeof *content, entries->stop);
    entries->content = content ? &content->stream : NULL;
    if (!content) {
        entries_fail(entries, "out of memory");
        return NULL;
    }
    content->archive = entries->archive;
    content->stream.pull = pull_content;
    content->stream.compressed_size = &entries->stored_size;
    if (archive_entry_hardlink(entries->entry) || archive_entry_filetype(entries->entry) != AE_IFREG)
        stream_fail(entries->content,
                    "the member is a link; archive what it leads to (tar -h --hard-dereference)");
    return entries->content;
}

const char *entries_problem(const Entries *entries) { return *entries->problem ? entries->problem : NULL; }

double entries_progress(const Entries *entries) {
    if (*entries->problem || !entries->size)
        return 1;
    uint64_t done = entries->is_indexed ? (uint64_t)lseek(entries->file, 0, SEEK_CUR) : entries->raw->pulled;
    return (double)MIN(done, entries->size) / (double)entries->size;
}

void entries_free(Entries *entries) {
    if (entries) {
        close_streams(entries);
        close(entries->file);
        if (entries->utf8)
            freelocale(entries->utf8);
    }
    free(entries);
}
