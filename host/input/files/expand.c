/* Decompression. libarchive does not verify gzip's checksum, and a changed digit can change a verdict, so
 * gzip goes to zlib. */
#include "input/files/expand.h"

#include <archive.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

enum { LONGEST_MAGIC = 6, GZIP_ONLY = 16 };

typedef struct {
    Stream stream;
    z_stream zlib;
    bool is_between_members;
    struct archive *archive;
    Supply supply;
} Expander;

static size_t fail(Expander *expander, const char *reason) {
    const char *below = expander->supply.stream->problem;
    if (*below)
        return stream_fail(&expander->stream, "%s", below);
    return stream_fail(&expander->stream, "the compressed data is damaged or cut off (%s)",
                       reason ? reason : "no reason given");
}

static size_t pull_gzip(Stream *stream, char *bytes, size_t size) {
    Expander *expander = (Expander *)stream;
    Supply *supply = &expander->supply;
    z_stream *zlib = &expander->zlib;
    zlib->next_out = (Bytef *)bytes;
    zlib->avail_out = (uInt)size;
    while (zlib->avail_out == size && !stream->ended) {
        if (!zlib->avail_in) {
            zlib->next_in = (Bytef *)supply->bytes;
            zlib->avail_in = (uInt)stream_read_some(supply->stream, supply->bytes, sizeof supply->bytes);
        }
        if (expander->is_between_members && !zlib->avail_in && !*supply->stream->problem)
            break;
        if (expander->is_between_members && zlib->avail_in && !*zlib->next_in) { /* padding, as on a tape */
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        int status = inflate(zlib, Z_NO_FLUSH);
        expander->is_between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(zlib);
        else if (status != Z_OK)
            fail(expander, status == Z_BUF_ERROR ? "it ends too soon" : zlib->msg);
    }
    return size - zlib->avail_out;
}

static size_t pull_archive(Stream *stream, char *bytes, size_t size) {
    Expander *expander = (Expander *)stream;
    la_ssize_t count = archive_read_data(expander->archive, bytes, size);
    return count < 0 ? fail(expander, archive_error_string(expander->archive)) : (size_t)count;
}

static la_ssize_t read_supply(struct archive *archive, void *context, const void **bytes) {
    Supply *supply = context;
    *bytes = supply->bytes;
    size_t count = stream_read_some(supply->stream, supply->bytes, sizeof supply->bytes);
    if (count || !*supply->stream->problem)
        return (la_ssize_t)count;
    archive_set_error(archive, EIO, "%s", supply->stream->problem);
    return ARCHIVE_FATAL;
}

int supply_archive(struct archive *archive, Supply *supply) {
    return archive_read_open(archive, supply, NULL, read_supply, NULL);
}

static void release(Stream *stream) {
    Expander *expander = (Expander *)stream;
    inflateEnd(&expander->zlib);
    archive_read_free(expander->archive);
}

static void start_archive(Expander *expander) {
    struct archive *archive = expander->archive = archive_read_new();
    if (!archive) {
        stream_fail(&expander->stream, "out of memory");
        return;
    }
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    int status = supply_archive(archive, &expander->supply);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    if (status == ARCHIVE_EOF)
        expander->stream.ended = true;
    else if (status != ARCHIVE_OK)
        fail(expander, archive_error_string(archive));
}

Stream *stream_expand(Stream *stream, Stream **expanded) {
    const char *magic;
    size_t size = stream_peek(stream, LONGEST_MAGIC, &magic);
    bool is_gzip = size >= 2 && memcmp(magic, "\x1f\x8b", 2) == 0;
    bool is_zstd =
        size >= 4 && (memcmp(magic, "\x28\xb5\x2f\xfd", 4) == 0 || memcmp(magic, "\x50\x2a\x4d\x18", 4) == 0);
    bool is_xz = size >= LONGEST_MAGIC && memcmp(magic,
                                                 "\375"
                                                 "7zXZ",
                                                 LONGEST_MAGIC) == 0;
    *expanded = NULL;
    if (!is_gzip && !is_zstd && !is_xz)
        return stream;
    Expander *expander = stream_new(sizeof *expander, stream->stop);
    if (!expander) {
        stream_fail(stream, "out of memory");
        return stream;
    }
    expander->supply.stream = stream;
    expander->stream.pull = is_gzip ? pull_gzip : pull_archive;
    expander->stream.release = release;
    expander->stream.packed_size = stream->packed_size ? stream->packed_size : &stream->pulled;
    if (!is_gzip)
        start_archive(expander);
    else if (inflateInit2(&expander->zlib, MAX_WBITS + GZIP_ONLY) != Z_OK)
        stream_fail(&expander->stream, "out of memory");
    return *expanded = &expander->stream;
}
