/* What a file's name says about it. A compression suffix is looked through. */
#ifndef INPUT_FILES_NAMES_H
#define INPUT_FILES_NAMES_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { NAME_OTHER, NAME_EDN, NAME_JSON, NAME_LOG, NAME_JEPSEN, NAME_PACK, NAME_ARCHIVE } NameKind;

NameKind name_kind(const char *path);
bool name_is_compressed(const char *path);

/* Whether it is checked when it is found in a folder that is not a run. */
bool name_is_input(const char *path);

/* The files that make their folder one run, in order of preference from 0. */
enum { RUN_FILES = 4 };
unsigned name_run_rank(const char *path); /* RUN_FILES for any other */

/* Whether a file at this path within a run may be a history that is no part of a store. */
bool name_is_hidden_by_run(const char *relative_path);

#endif
