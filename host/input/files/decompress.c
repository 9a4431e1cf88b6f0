/* Decompression. libarchive does not verify gzip's checksum, and a changed digit can change a verdict, so
 * gzip goes to zlib. */
#include "input/files/decompress.h"

#include <archive.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

enum { LONGEST_MAGIC = 6, GZIP_ONLY = 16 };

typedef struct {
    ByteStream stream;
    z_stream zlib;
    bool is_between_members;
    struct archive *archive;
    ArchiveInput input;
} Decompressor;

static size_t fail(Decompressor *decompressor, const char *reason) {
    const char *below = decompressor->input.stream->problem;
    if (*below)
        return stream_fail(&decompressor->stream, "%s", below);
    return stream_fail(&decompressor->stream, "the compressed data is damaged or cut off (%s)",
                       reason ? reason : "no reason given");
}

static size_t pull_gzip(ByteStream *stream, char *bytes, size_t size) {
    Decompressor *decompressor = (Decompressor *)stream;
    ArchiveInput *input = &decompressor->input;
    z_stream *zlib = &decompressor->zlib;
    zlib->next_out = (Bytef *)bytes;
    zlib->avail_out = (uInt)size;
    while (zlib->avail_out == size && !stream->ended) {
        if (!zlib->avail_in) {
            zlib->next_in = (Bytef *)input->bytes;
            zlib->avail_in = (uInt)stream_read_some(input->stream, input->bytes, sizeof input->bytes);
        }
        if (decompressor->is_between_members && !zlib->avail_in && !*input->stream->problem)
            break;
        if (decompressor->is_between_members && zlib->avail_in &&
            !*zlib->next_in) { /* padding, as on a tape */
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        int status = inflate(zlib, Z_NO_FLUSH);
        decompressor->is_between_members = status == Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(zlib);
        else if (status != Z_OK)
            fail(decompressor, status == Z_BUF_ERROR ? "it ends too soon" : zlib->msg);
    }
    return size - zlib->avail_out;
}

static size_t pull_archive(ByteStream *stream, char *bytes, size_t size) {
    Decompressor *decompressor = (Decompressor *)stream;
    la_ssize_t count = archive_read_data(decompressor->archive, bytes, size);
    return count < 0 ? fail(decompressor, archive_error_string(decompressor->archive)) : (size_t)count;
}

static la_ssize_t read_for_archive(struct archive *archive, void *context, const void **bytes) {
    ArchiveInput *input = context;
    *bytes = input->bytes;
    size_t count = stream_read_some(input->stream, input->bytes, sizeof input->bytes);
    if (count || !*input->stream->problem)
        return (la_ssize_t)count;
    archive_set_error(archive, EIO, "%s", input->stream->problem);
    return ARCHIVE_FATAL;
}

int archive_open_stream(struct archive *archive, ArchiveInput *input) {
    return archive_read_open(archive, input, NULL, read_for_archive, NULL);
}

static void release(ByteStream *stream) {
    Decompressor *decompressor = (Decompressor *)stream;
    inflateEnd(&decompressor->zlib);
    archive_read_free(decompressor->archive);
}

static void start_archive(Decompressor *decompressor) {
    struct archive *archive = decompressor->archive = archive_read_new();
    if (!archive) {
        stream_fail(&decompressor->stream, "out of memory");
        return;
    }
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    int status = archive_open_stream(archive, &decompressor->input);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    if (status == ARCHIVE_EOF)
        decompressor->stream.ended = true;
    else if (status != ARCHIVE_OK)
        fail(decompressor, archive_error_string(archive));
}

ByteStream *stream_decompress(ByteStream *stream, ByteStream **decompressed) {
    const char *magic;
    size_t size = stream_peek(stream, LONGEST_MAGIC, &magic);
    bool is_gzip = size >= 2 && memcmp(magic, "\x1f\x8b", 2) == 0;
    bool is_zstd =
        size >= 4 && (memcmp(magic, "\x28\xb5\x2f\xfd", 4) == 0 || memcmp(magic, "\x50\x2a\x4d\x18", 4) == 0);
    bool is_xz = size >= LONGEST_MAGIC && memcmp(magic, "\3757zXZ", LONGEST_MAGIC) == 0;
    *decompressed = NULL;
    if (!is_gzip && !is_zstd && !is_xz)
        return stream;
    Decompressor *decompressor = stream_new(sizeof *decompressor, stream->stop);
    if (!decompressor) {
        stream_fail(stream, "out of memory");
        return stream;
    }
    decompressor->input.stream = stream;
    decompressor->stream.pull = is_gzip ? pull_gzip : pull_archive;
    decompressor->stream.release = release;
    decompressor->stream.compressed_size =
        stream->compressed_size ? stream->compressed_size : &stream->pulled;
    if (!is_gzip)
        start_archive(decompressor);
    else if (inflateInit2(&decompressor->zlib, MAX_WBITS + GZIP_ONLY) != Z_OK)
        stream_fail(&decompressor->stream, "out of memory");
    return *decompressed = &decompressor->stream;
}
