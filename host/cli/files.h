/* Reading small files whole, and comparing paths. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "cli/arguments.h"

/* Appends the file's bytes; "-" is standard input. */
bool file_read(const char *path, Text *text);

void remove_folder(const char *path); /* with all that is in it */

bool is_folder(const char *path);
bool same_file(const char *path, const char *other);
bool ends_with(const char *text, const char *suffix);

/* The absolute path, of up to PATH_MAX bytes, of the file that writing to `path` would make. Unlike realpath
 * it follows a link to a file that does not exist yet. */
bool resolve_path(const char *path, char *resolved);

#endif
