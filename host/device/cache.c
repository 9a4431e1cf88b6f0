/* A file is named by a hash of its key. It holds a checksum and then the driver's binary, because a driver
 * may crash on a damaged binary rather than refuse it. It is written under a temporary name and renamed, so
 * that processes can share the cache. */
#include "device/cache.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <xxhash.h>

static bool find_root(Text *path) {
    const char *root = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (root && *root == '/')
        text_add(path, root);
    else if (home && *home)
        text_format(path, "%s/.cache", home);
    else
        return false;
    return !path->failed;
}

static bool find_path(const char *const *key, Text *path) {
    if (!find_root(path))
        return false;
    XXH128_hash_t hash = {0};
    for (; *key; key++) {
        XXH128_hash_t chain[] = {hash, XXH3_128bits(*key, strlen(*key))};
        hash = XXH3_128bits(chain, sizeof chain);
    }
    text_format(path, "/linsweep/%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return !path->failed;
}

unsigned char *cache_load(const char *const *key, size_t *size) {
    Text path = {0};
    FILE *file = find_path(key, &path) ? fopen(text_string(&path), "rbe") : NULL;
    text_free(&path);
    if (!file)
        return NULL;
    struct stat about;
    XXH64_hash_t checksum;
    unsigned char *bytes = NULL;
    if (fstat(fileno(file), &about) == 0 && about.st_size > (off_t)sizeof checksum) {
        *size = (size_t)about.st_size - sizeof checksum;
        bytes = malloc(*size);
    }
    if (bytes && (fread(&checksum, sizeof checksum, 1, file) != 1 || fread(bytes, *size, 1, file) != 1 ||
                  XXH3_64bits(bytes, *size) != checksum)) {
        free(bytes);
        bytes = NULL;
    }
    fclose(file);
    return bytes;
}

static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

void cache_store(const char *const *key, const unsigned char *bytes, size_t size) {
    Text path = {0}, temporary = {0};
    if (find_path(key, &path)) {
        make_folders(path.bytes);
        text_format(&temporary, "%s.XXXXXX", path.bytes);
    }
    int file = temporary.length ? mkstemp(temporary.bytes) : -1;
    if (file >= 0) {
        XXH64_hash_t checksum = XXH3_64bits(bytes, size);
        bool whole = write(file, &checksum, sizeof checksum) == (ssize_t)sizeof checksum &&
                     write(file, bytes, size) == (ssize_t)size;
        if (close(file) != 0 || !whole || rename(temporary.bytes, text_string(&path)) != 0)
            unlink(temporary.bytes);
    }
    text_free(&temporary);
    text_free(&path);
}

bool cache_has_room(const char *folder, uint64_t bytes, Text *cause) {
    Text path = {0};
    if (folder)
        text_add(&path, folder);
    struct statvfs disk;
    struct rlimit file_size;
    if ((folder || find_root(&path)) && statvfs(text_string(&path), &disk) == 0 && disk.f_blocks &&
        (uint64_t)(geteuid() ? disk.f_bavail : disk.f_bfree) * disk.f_frsize < bytes)
        text_format(cause, "%s: %s", text_string(&path), strerror(ENOSPC));
    else if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur < bytes)
        text_format(cause, "%s (see ulimit -f)", strerror(EFBIG));
    text_free(&path);
    return !cause->length;
}
