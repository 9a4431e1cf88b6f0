/* Parses the command line. The options are rows of base/option_table.c, and the commands are listed in
 * main.c. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "base/array.h"
#include "base/option_table.h"
#include "base/text.h"

typedef struct {
    CommandSet command;
    const char *values[OPTION_COUNT]; /* NULL if not given; "true" for a switch */
    ARRAY(const char *) paths;
    Text listed;             /* holds the paths of --files-from */
    Text sums[OPTION_COUNT]; /* holds the values of options that add up */
} Arguments;

typedef struct {
    const char *name, *operands, *purpose;
    int (*run)(const Arguments *arguments); /* returns the exit status */
    size_t least_paths, most_paths;
    CommandSet set;
} Subcommand;

/* Every function of the program that fails by returning false or NULL has already told the user why. This one
 * reads on after a mistake, so that the outputs are known. */
bool arguments_parse(Arguments *arguments, const Subcommand *command, int count, char **words);
linsweep_options *arguments_options(const Arguments *arguments);
void arguments_free(Arguments *arguments);

/* What was given, else the default, else NULL. */
static inline const char *argument(const Arguments *arguments, OptionId id) {
    return arguments->values[id] ? arguments->values[id] : option_table[id].default_value;
}

bool is_sharded(const Arguments *arguments);

#endif
