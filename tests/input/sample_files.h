/* Small folders, archives and compressed files, for the tests that open them. */
#ifndef TESTS_INPUT_SAMPLE_FILES_H
#define TESTS_INPUT_SAMPLE_FILES_H

#include "support.h"

#include <archive.h>

#define EDN "{:process 0 :type :invoke :f :read}\n"
#define TXT "0\t:invoke\t:read\tnil\n"

extern const ReadSettings by_name, with_lines;

typedef struct {
    const char *path, *text;
} File;

/* A Jepsen store, and the names of its histories under a prefix. Lists of files end with a NULL path. */
extern const File store[];
#define RUNS_IN(prefix)                                                                                      \
    prefix "store/a/1/history.edn\n" prefix "store/a/2/jepsen.log\n" prefix                                  \
           "store/a/3/history.txt (1 hidden)\n" prefix "store/b/X.edn\n" prefix "store/b/a.txt"

/* `format` and `filter` are libarchive's. */
void save_archive(const char *path, int format, int filter, const File *files);
void compress_file(const char *path, int filter, const char *from);

#endif
