/* What a file's name says about it. Suffixes may be in any letter case, and those of compression, such as
 * .gz, are ignored. */
#ifndef INPUT_FILES_NAMES_H
#define INPUT_FILES_NAMES_H

#include "input/format.h"

const Format *name_format(const char *path); /* NULL if no format has this suffix */
bool name_is_archive(const char *path);
bool name_is_compressed(const char *path);

/* If the name is of an encoding that may hold a history but is not read, says so and what to do. Else
 * NULL. */
const char *name_refusal(const char *path);

/* Whether the file may be input when it is found in a folder that is not a Jepsen run. */
bool name_is_input(const char *path);
bool name_says_history(const char *path); /* it starts with "history." */

/* Whether a link of this name, which is not input, may lead to a folder of other runs. */
bool name_may_link_to_runs(const char *path);

/* The files in which Jepsen records a run's history, in order of preference. */
typedef enum { RUN_EDN, RUN_JEPSEN, RUN_TXT, RUN_LOG, RUN_FRESSIAN, RUN_OTHER } RunRank;
RunRank name_run_rank(const char *path);
bool name_is_results(const char *path); /* results.edn, which Jepsen writes after all of those */

/* Whether a file at this path within a run may be a history that Jepsen did not write. It is not checked,
 * so the user is warned. */
bool name_is_hidden_by_run(const char *relative_path);

#endif
