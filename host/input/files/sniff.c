#include "input/files/sniff.h"

#include "input/files/decompress.h"
#include "input/files/names.h"
#include "input/reader.h"

#include <assert.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_LOOK = 512, LONGEST_LOOK = 1 << 16, TAR_MAGIC_OFFSET = 257 };

static bool has_at(const char *bytes, size_t size, size_t offset, const char *magic) {
    return size >= offset + strlen(magic) && memcmp(bytes + offset, magic, strlen(magic)) == 0;
}

typedef struct {
    const Format *format;
    FormatMatch match;
} BestMatch;

/* Among the text formats, or else the binary ones. `named` is the format of the file's suffix, or NULL. */
static BestMatch best_match(bool is_text, const char *bytes, size_t size, const Format *named) {
    BestMatch best = {NULL, MATCH_NO};
    for (FormatId id = FORMAT_AUTO + 1; id < FORMAT_COUNT; id++) {
        const Format *format = formats[id];
        assert(!format->text != !format->binary);
        if (is_text ? !format->text : !format->binary)
            continue;
        FormatMatch match = format->match(bytes, bytes + size);
        if (format == named)
            match = MAX(match, MATCH_POSSIBLE);
        if (match > best.match || (match == best.match && format == named))
            best = (BestMatch){format, match};
    }
    return best;
}

static bool is_archive(const char *bytes, size_t size) {
    return has_at(bytes, size, 0, "PK\3\4") || has_at(bytes, size, 0, "PK\5\6") ||
           (memchr(bytes, '\0', size) && has_at(bytes, size, TAR_MAGIC_OFFSET, "ustar"));
}

Content sniff_content(ByteStream *stream, const char *path, FormatId asked) {
    const char *bytes;
    size_t size = stream_peek(stream, FIRST_LOOK, &bytes);
    BestMatch best = best_match(false, bytes, size, NULL);
    /* A tar file starts with the name of its first member, which may look like a magic number. */
    if (best.match < MATCH_CERTAIN && is_archive(bytes, size))
        return (Content){.is_archive = true};
    if (best.match >= MATCH_LIKELY)
        return (Content){.binary_format = best.format};
    const Format *expected = asked == FORMAT_AUTO ? name_format(path) : formats[asked];
    if (expected && expected->binary)
        return (Content){.binary_format = expected};
    if (asked == FORMAT_AUTO && name_is_archive(path))
        return (Content){.is_archive = true};
    if (!stream->pulled && !stream->compressed_size && name_is_compressed(path))
        stream_fail(stream, "the compressed file is empty");
    return (Content){0};
}

const Format *sniff_text(ByteStream *stream, const char *path, FormatId asked) {
    static const char order_mark[] = "\xef\xbb\xbf";
    const char *bytes;
    size_t size = stream_peek(stream, FIRST_LOOK, &bytes);
    bool is_utf16 = has_at(bytes, size, 0, "\xff\xfe") || has_at(bytes, size, 0, "\xfe\xff");
    if (is_utf16 || memchr(bytes, '\0', size)) {
        stream_fail(stream, is_utf16 ? "the file is UTF-16; save it as UTF-8"
                                     : "the file has NUL bytes: it is binary, or UTF-16 and not UTF-8");
        return NULL;
    }
    if (has_at(bytes, size, 0, order_mark))
        stream->consumed += strlen(order_mark);
    if (asked != FORMAT_AUTO)
        return formats[asked];
    BestMatch best = {NULL, MATCH_TOO_SHORT};
    for (size_t look = FIRST_LOOK - strlen(order_mark); best.match == MATCH_TOO_SHORT && look <= LONGEST_LOOK;
         look *= 2) {
        size = stream_peek(stream, look, &bytes);
        best = best_match(true, bytes, size, name_format(path));
    }
    assert(best.format); /* any text may be a log */
    return best.format;
}

/* A file that cannot be read may well hold the history, so it is chosen, and its error is reported. */
bool sniff_history(ByteStream *stream, const char *path) {
    ByteStream *decompressed;
    stream = stream_decompress(stream, &decompressed);
    bool holds;
    const Format *format = name_format(path);
    if (format && format->binary && format->binary->has_history) {
        uint64_t size;
        int file = stream_as_file(stream, &size);
        holds = file < 0 || format->binary->has_history(file, size);
        if (file >= 0)
            close(file);
    } else {
        const char *bytes;
        size_t size = stream_peek(stream, LONGEST_LOOK, &bytes);
        holds = size == LONGEST_LOOK || *stream->problem ||
                memmem(bytes, size, ":invoke", strlen(":invoke")) ||
                memmem(bytes, size, ":process", strlen(":process"));
    }
    stream_free(decompressed);
    return holds;
}
