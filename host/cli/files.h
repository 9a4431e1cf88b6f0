/* Reading and writing small files whole, and guarding the inputs against being overwritten. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "cli/arguments.h"

/* Appends the file's bytes; "-" is standard input. */
bool file_read(const char *path, Text *text);
bool file_write(const char *path, const char *bytes, size_t length);

/* Closes a file that was written, and complains of any error since it was opened. */
bool file_close(FILE *file, const char *path);

void remove_folder(const char *path); /* with all that is in it */

bool is_folder(const char *path);
bool same_file(const char *path, const char *other);
bool ends_with(const char *text, const char *suffix);

/* False if an output would overwrite an input or another output, or would be read back as a history. */
bool outputs_are_safe(const Arguments *arguments);

#endif
