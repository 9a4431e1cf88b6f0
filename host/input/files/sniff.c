#include "input/files/sniff.h"

#include "input/edn/forms.h"
#include "input/files/decompress.h"
#include "input/files/names.h"
#include "input/jepsen/store.h"
#include "input/pack/format.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_LOOK = 512, LONGEST_LOOK = 1 << 16, TAR_MAGIC_OFFSET = 257 };

static bool has_at(const char *bytes, size_t size, size_t offset, const char *magic) {
    return size >= offset + strlen(magic) && memcmp(bytes + offset, magic, strlen(magic)) == 0;
}

Content sniff_content(ByteStream *stream, const char *path, Format format) {
    const char *bytes;
    size_t size = stream_peek(stream, FIRST_LOOK, &bytes);
    bool is_binary = memchr(bytes, '\0', size);
    if (has_at(bytes, size, 0, PACK_MAGIC))
        return CONTENT_PACK;
    if (has_at(bytes, size, 0, "PK\3\4") || has_at(bytes, size, 0, "PK\5\6") ||
        (is_binary && has_at(bytes, size, TAR_MAGIC_OFFSET, "ustar")))
        return CONTENT_ARCHIVE;
    if ((is_binary && has_at(bytes, size, 0, JEPSEN_MAGIC)) || format == FORMAT_JEPSEN)
        return CONTENT_JEPSEN;
    switch (format == FORMAT_AUTO ? name_kind(path) : NAME_OTHER) {
    case NAME_JEPSEN:
        return CONTENT_JEPSEN;
    case NAME_PACK:
        return CONTENT_PACK;
    case NAME_ARCHIVE:
        return CONTENT_ARCHIVE;
    default:
        if (!stream->pulled && !stream->compressed_size && name_is_compressed(path))
            stream_fail(stream, "the compressed file is empty");
        return CONTENT_TEXT;
    }
}

static const char *skip_space(const char *at, const char *end) {
    while (at < end && edn_is_space(*at))
        at++;
    return at;
}

/* FORMAT_AUTO if the text ends too soon to tell, and FORMAT_LOG if it starts as neither EDN nor JSON does. */
static Format format_of(const char *at, const char *end) {
    at = skip_space(at, end);
    if (at < end && (*at == '[' || *at == '('))
        at = skip_space(at + 1, end);
    if (at < end && *at == '{' && (at = skip_space(at + 1, end)) < end)
        return *at == '"' ? FORMAT_JSON : FORMAT_EDN;
    if (at == end)
        return FORMAT_AUTO;
    bool is_tag = *at == '#' && end - at > 1 && (at[1] == '_' || isalpha((unsigned char)at[1]));
    return is_tag || *at == ';' || *at == ']' || *at == ')' ? FORMAT_EDN : FORMAT_LOG;
}

Format sniff_text(ByteStream *stream, const char *path, Format format) {
    static const char order_mark[] = "\xef\xbb\xbf";
    const char *bytes;
    size_t size = stream_peek(stream, FIRST_LOOK, &bytes);
    bool is_utf16 = has_at(bytes, size, 0, "\xff\xfe") || has_at(bytes, size, 0, "\xfe\xff");
    if (is_utf16 || memchr(bytes, '\0', size)) {
        stream_fail(stream, is_utf16 ? "the file is UTF-16; save it as UTF-8"
                                     : "the file has NUL bytes: it is binary, or UTF-16 and not UTF-8");
        return FORMAT_AUTO;
    }
    if (has_at(bytes, size, 0, order_mark))
        stream->consumed += strlen(order_mark);
    for (size_t look = FIRST_LOOK - strlen(order_mark); format == FORMAT_AUTO && look <= LONGEST_LOOK;
         look *= 2) {
        size = stream_peek(stream, look, &bytes);
        format = format_of(bytes, bytes + size);
        if (format == FORMAT_LOG && (name_kind(path) == NAME_EDN || name_kind(path) == NAME_JSON))
            return name_kind(path) == NAME_EDN ? FORMAT_EDN : FORMAT_JSON;
    }
    return format != FORMAT_AUTO ? format : name_kind(path) == NAME_JSON ? FORMAT_JSON : FORMAT_EDN;
}

/* A file that cannot be read may well hold the history, so it is chosen, and its error is reported. */
bool sniff_history(ByteStream *stream, const char *path) {
    ByteStream *decompressed;
    stream = stream_decompress(stream, &decompressed);
    bool holds;
    if (name_kind(path) == NAME_JEPSEN) {
        uint64_t size;
        int file = stream_as_file(stream, &size);
        holds = file < 0 || jepsen_has_history(file, size);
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
