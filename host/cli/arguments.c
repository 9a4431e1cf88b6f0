#include "cli/arguments.h"

#include "cli/files.h"
#include "cli/terminal.h"

#include <getopt.h>
#include <string.h>

/* getopt_long returns a letter for a short option, and this plus the OptionId for a long one. */
enum { LONG_OPTION = 256 };

/* getopt_long takes any abbreviation that is unique. These were, before another option began in the same way.
 */
static const struct {
    const char *name;
    OptionId id;
} abbreviations[] = {{"fo", OPTION_FORMAT},
                     {"fa", OPTION_FAILED_CAS},
                     {"fai", OPTION_FAILED_CAS},
                     {"fail", OPTION_FAILED_CAS}};

typedef struct {
    struct option names[OPTION_COUNT + LENGTH(abbreviations) + 1];
    char letters[2 * OPTION_COUNT + 2];
    OptionId by_letter[LONG_OPTION];
} GetoptTables;

static void make_getopt_tables(GetoptTables *tables, const Subcommand *command) {
    *tables = (GetoptTables){.letters = ":"};
    struct option *name = tables->names;
    char *letter = tables->letters + 1;
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const Option *option = &option_table[id];
        if (!(option->commands & command->set))
            continue;
        *name++ = (struct option){option->name, option->argument ? required_argument : no_argument, NULL,
                                  LONG_OPTION + (int)id};
        if (!option->letter)
            continue;
        tables->by_letter[(unsigned char)option->letter] = id;
        *letter++ = option->letter;
        if (option->argument)
            *letter++ = ':';
    }
    for (size_t i = 0; command->set == FOR_CHECK && i < LENGTH(abbreviations); i++)
        *name++ = (struct option){abbreviations[i].name, required_argument, NULL,
                                  LONG_OPTION + (int)abbreviations[i].id};
}

static bool refuse_option(const Subcommand *command, int code, const char *word) {
    char letter[] = {'-', (char)optopt, '\0'};
    if (code == ':')
        return complain("%s needs a value", word);
    if (optopt >= LONG_OPTION)
        return complain("--%s takes no value", option_table[optopt - LONG_OPTION].name);
    return complain("%s has no option %s; see `linsweep %s --help`", command->name, optopt ? letter : word,
                    command->name);
}

/* Paths end at newlines, or at NULs if there are any, as from `find -print0`. */
static bool add_listed_paths(Arguments *arguments, const char *list) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    Text *text = &arguments->listed;
    if (!file_read(list, text))
        return false;
    if (!text->length)
        return true;
    char *path = text->bytes, *end = path + text->length;
    if (strncmp(path, "\xff\xfe", 2) == 0 || strncmp(path, "\xfe\xff", 2) == 0)
        return complain("%s is UTF-16; save it as UTF-8", list);
    if (strncmp(path, byte_order_mark, strlen(byte_order_mark)) == 0)
        path += strlen(byte_order_mark);
    const char *separators = strlen(text->bytes) < text->length ? "" : "\r\n";
    for (size_t length; path < end; path += length + 1) {
        length = strcspn(path, separators);
        path[length] = '\0';
        if (length && !ARRAY_PUSH(arguments->paths, path))
            return complain_of_memory();
    }
    return true;
}

static bool complete_paths(Arguments *arguments, const Subcommand *command) {
    const char *list = arguments->values[OPTION_FILES_FROM];
    if (list && !add_listed_paths(arguments, list))
        return false;
    if (list && !arguments->paths.count)
        return complain("no history found: %s lists no path", list);
    bool are_too_many = arguments->paths.count > command->most_paths && !arguments->values[OPTION_MERGE];
    if (arguments->paths.count < command->least_paths || are_too_many)
        return complain("usage: linsweep %s %s", command->name, command->operands);
    return true;
}

static bool take_value(Arguments *arguments, OptionId id, const char *value) {
    Text *sum = &arguments->sums[id];
    if (option_table[id].adds_up)
        text_format(sum, "%s%s", arguments->values[id] ? "\n" : "", value);
    arguments->values[id] = option_table[id].adds_up ? text_string(sum) : value;
    return !sum->failed || complain_of_memory();
}

bool arguments_parse(Arguments *arguments, const Subcommand *command, int count, char **words) {
    GetoptTables tables;
    make_getopt_tables(&tables, command);
    arguments->command = command->set;
    bool ok = true;
    for (int code; (code = getopt_long(count, words, tables.letters, tables.names, NULL)) != -1;) {
        if (code == '?' || code == ':') {
            ok = ok && refuse_option(command, code, words[optind - 1]);
            continue;
        }
        OptionId id = code >= LONG_OPTION ? (OptionId)(code - LONG_OPTION) : tables.by_letter[code];
        ok = take_value(arguments, id, option_table[id].argument ? optarg : "true") && ok;
    }
    for (int i = optind; i < count; i++)
        if (!ARRAY_PUSH(arguments->paths, words[i]))
            return complain_of_memory();
    return ok && (arguments->values[OPTION_HELP] || complete_paths(arguments, command));
}

linsweep_options *arguments_options(const Arguments *arguments) {
    linsweep_options *options = linsweep_options_new();
    if (!options)
        complain_of_memory();
    for (OptionId id = 0; options && id < OPTION_COUNT; id++) {
        const char *value = arguments->values[id];
        linsweep_error error;
        if (value && option_table[id].use != USE_PROGRAM &&
            !succeeded(linsweep_options_set(options, option_table[id].name, value, &error), &error)) {
            linsweep_options_free(options);
            options = NULL;
        }
    }
    return options;
}

bool is_sharded(const Arguments *arguments) { return !ends_with(argument(arguments, OPTION_SHARD), "/1"); }

void arguments_free(Arguments *arguments) {
    ARRAY_FREE(arguments->paths);
    text_free(&arguments->listed);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        text_free(&arguments->sums[id]);
}
