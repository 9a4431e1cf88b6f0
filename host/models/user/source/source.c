#include "models/user/source/source.h"

#include "base/status.h"

#include <errno.h>
#include <stdarg.h>

_Noreturn void source_fail(Source *source, Site site, const char *format, ...) {
    linsweep_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    const char *file = source->files.items[site_file(site)];
    source->status = site_line(site) ? FAIL(source->error, LINSWEEP_BAD_USAGE, "%s:%u: %s", file,
                                            site_line(site), cause.message)
                                     : FAIL(source->error, LINSWEEP_BAD_USAGE, "%s: %s", file, cause.message);
    longjmp(source->on_mistake, 1);
}

void source_require(Source *source, bool has_memory) {
    if (has_memory)
        return;
    source->status = FAIL_NO_MEMORY(source->error);
    longjmp(source->on_mistake, 1);
}

static void *checked(Source *source, void *allocation) {
    source_require(source, allocation != NULL);
    return allocation;
}

void *source_allocate(Source *source, size_t size) {
    return memset(checked(source, arena_allocate(&source->arena, size)), 0, size);
}

char *source_join(Source *source, const char *first, const char *second) {
    return checked(source, arena_format(&source->arena, "%s%s", first ? first : "", second ? second : ""));
}

char *source_copy(Source *source, const char *text, size_t length) {
    return checked(source, arena_copy(&source->arena, text, length));
}

char *source_format(Source *source, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    source_require(source, length >= 0);
    char *copy = arena_copy(&source->arena, text, (size_t)length);
    free(text);
    return checked(source, copy);
}

char *source_read_file(Source *source, const char *path, size_t *length) {
    char *buffer = checked(source, malloc(LARGEST_FILE + 1)), *bytes = NULL;
    FILE *file = fopen(path, "rbe");
    *length = file ? fread(buffer, 1, LARGEST_FILE + 1, file) : 0;
    int cause = errno;
    bool was_read = file && !ferror(file);
    if (was_read)
        bytes = arena_copy(&source->arena, buffer, *length);
    if (file)
        fclose(file);
    free(buffer);
    errno = cause;
    return was_read ? checked(source, bytes) : NULL;
}

void source_free(Source *source) {
    ARRAY_FREE(source->files);
    ARRAY_FREE(source->messages);
    text_free(&source->preamble);
    arena_free(&source->arena);
}
