/* What a file's name says about it. A compression suffix such as .gz is ignored. */
#ifndef INPUT_FILES_NAMES_H
#define INPUT_FILES_NAMES_H

#include "input/format.h"

const Format *name_format(const char *path); /* NULL if no format has this suffix */
bool name_is_archive(const char *path);
bool name_is_compressed(const char *path);

/* Whether the file is checked when it is found in a folder that is not a Jepsen run. */
bool name_is_input(const char *path);

/* A folder that has one of these files is one Jepsen run. The rank is their order of preference, from 0. */
enum { RUN_FILES = 4 };
unsigned name_run_rank(const char *path); /* RUN_FILES for any other */

/* Whether a file at this path within a run may be a history that Jepsen did not write. It is not checked,
 * so the user is warned. */
bool name_is_hidden_by_run(const char *relative_path);

#endif
