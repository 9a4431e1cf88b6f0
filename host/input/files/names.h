/* What a file's name says about it. A compression suffix is looked through. */
#ifndef INPUT_FILES_NAMES_H
#define INPUT_FILES_NAMES_H

#include "input/format.h"

const Format *name_format(const char *path); /* NULL if no format has this suffix */
bool name_is_archive(const char *path);
bool name_is_compressed(const char *path);

/* Whether it is checked when it is found in a folder that is not a run. */
bool name_is_input(const char *path);

/* The files that make their folder one run, in order of preference from 0. */
enum { RUN_FILES = 4 };
unsigned name_run_rank(const char *path); /* RUN_FILES for any other */

/* Whether a file at this path within a run may be a history that is no part of a store. */
bool name_is_hidden_by_run(const char *relative_path);

#endif
