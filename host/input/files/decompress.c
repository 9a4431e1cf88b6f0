/* Decompression. libarchive does not verify gzip's checksum, and a changed digit can change a verdict, so
 * gzip goes to zlib. */
#include "input/files/decompress.h"

#include <archive.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

enum { LONGEST_MAGIC = 10, GZIP_ONLY = 16 };

typedef struct {
    const char *magic;                       /* a ? stands for any byte, and a _ for NUL */
    int (*support)(struct archive *archive); /* NULL for gzip */
} Compression;

static const Compression compressions[] = {
    {"\x1f\x8b", NULL},
    {"\x28\xb5\x2f\xfd", archive_read_support_filter_zstd},
    {"\x50\x2a\x4d\x18", archive_read_support_filter_zstd}, /* a skippable frame, which pzstd writes first */
    {"\3757zXZ_", archive_read_support_filter_xz},
    {"]__", archive_read_support_filter_lzma},
    {"LZIP\1", archive_read_support_filter_lzip},
    {"BZh?1AY&SY", archive_read_support_filter_bzip2},
    {"BZh?\x17rE8P\x90", archive_read_support_filter_bzip2}, /* of an empty file */
    {"\x04\x22\x4d\x18", archive_read_support_filter_lz4},
    {"\x02\x21\x4c\x18", archive_read_support_filter_lz4}, /* the legacy frame */
};

typedef struct {
    ByteStream *stream;
    size_t filled; /* how many of the bytes libarchive was last given */
    char bytes[1 << 16];
} CompressedInput;

typedef struct {
    ByteStream stream;
    z_stream zlib;
    bool is_between_members;
    struct archive *archive;
    CompressedInput input;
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
    CompressedInput *input = &decompressor->input;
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

/* libarchive stops without a word at bytes that do not start another stream of the same kind. They may be one
 * that is cut off, or of another kind. */
static size_t end_archive(Decompressor *decompressor) {
    CompressedInput *input = &decompressor->input;
    uint64_t consumed = (uint64_t)archive_filter_bytes(decompressor->archive, -1);
    size_t unread = (size_t)MIN(stream_position(input->stream) - consumed, (uint64_t)input->filled);
    for (const char *at = input->bytes + input->filled - unread;; at = input->bytes) {
        for (; unread; unread--)
            if (*at++) /* zeros are padding */
                return fail(decompressor, "other bytes follow its end");
        if (!(unread = stream_read_some(input->stream, input->bytes, sizeof input->bytes)))
            return *input->stream->problem ? fail(decompressor, NULL) : 0;
    }
}

static size_t pull_archive(ByteStream *stream, char *bytes, size_t size) {
    Decompressor *decompressor = (Decompressor *)stream;
    la_ssize_t count = archive_read_data(decompressor->archive, bytes, size);
    if (count < 0)
        return fail(decompressor, archive_error_string(decompressor->archive));
    return count ? (size_t)count : end_archive(decompressor);
}

static la_ssize_t read_for_archive(struct archive *archive, void *context, const void **bytes) {
    CompressedInput *input = context;
    *bytes = input->bytes;
    size_t count = stream_read_some(input->stream, input->bytes, sizeof input->bytes);
    input->filled = count ? count : input->filled;
    if (count || !*input->stream->problem)
        return (la_ssize_t)count;
    archive_set_error(archive, EIO, "%s", input->stream->problem);
    return ARCHIVE_FATAL;
}

static void release(ByteStream *stream) {
    Decompressor *decompressor = (Decompressor *)stream;
    inflateEnd(&decompressor->zlib);
    archive_read_free(decompressor->archive);
}

static void start_archive(Decompressor *decompressor, const Compression *compression) {
    struct archive *archive = decompressor->archive = archive_read_new();
    if (!archive) {
        stream_fail(&decompressor->stream, "out of memory");
        return;
    }
    compression->support(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    int status = archive_read_open(archive, &decompressor->input, NULL, read_for_archive, NULL);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    if (status != ARCHIVE_OK && status != ARCHIVE_EOF)
        fail(decompressor, archive_error_string(archive));
    else if (archive_filter_count(archive) < 2)
        fail(decompressor, "its header is not whole");
    else if (status == ARCHIVE_EOF)
        decompressor->stream.ended = !end_archive(decompressor);
}

static bool starts_with(const char *bytes, size_t size, const char *magic) {
    for (size_t i = 0; magic[i]; i++)
        if (i == size || (magic[i] != '?' && bytes[i] != (magic[i] == '_' ? '\0' : magic[i])))
            return false;
    return true;
}

static const Compression *compression_of(ByteStream *stream) {
    const char *bytes;
    size_t size = stream_peek(stream, LONGEST_MAGIC, &bytes);
    for (size_t i = 0; i < LENGTH(compressions); i++)
        if (starts_with(bytes, size, compressions[i].magic))
            return &compressions[i];
    return NULL;
}

ByteStream *stream_decompress(ByteStream *stream, ByteStream **decompressed) {
    const Compression *compression = compression_of(stream);
    *decompressed = NULL;
    if (!compression)
        return stream;
    Decompressor *decompressor = stream_new(sizeof *decompressor, stream->stop);
    if (!decompressor) {
        stream_fail(stream, "out of memory");
        return stream;
    }
    decompressor->input.stream = stream;
    decompressor->stream.pull = compression->support ? pull_archive : pull_gzip;
    decompressor->stream.release = release;
    decompressor->stream.compressed_size =
        stream->compressed_size ? stream->compressed_size : &stream->pulled;
    if (compression->support)
        start_archive(decompressor, compression);
    else if (inflateInit2(&decompressor->zlib, MAX_WBITS + GZIP_ONLY) != Z_OK)
        stream_fail(&decompressor->stream, "out of memory");
    return *decompressed = &decompressor->stream;
}
