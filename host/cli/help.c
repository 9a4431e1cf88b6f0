#include "cli/commands.h"

#include <string.h>

enum { HELP_COLUMN = 26 };

void print_overview(const Subcommand *commands, size_t count) {
    puts("usage: linsweep COMMAND [OPTION...] [PATH...]\n\n"
         "Checks concurrent histories for linearizability, in bulk, on OpenCL devices.\n");
    for (size_t i = 0; i < count; i++)
        printf("  %-9s %s\n", commands[i].name, commands[i].job);
    puts("\n`linsweep COMMAND --help` lists a command's options; `linsweep --version` gives the release.\n"
         "Exit status: 1 if a history is invalid, else 3 after an error, else 2 if one is unknown, else 0.");
}

static void print_option(const Option *option) {
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    width += printf("--%s %s", option->name, option->argument ? option->argument : "");
    const char *line = option->help;
    for (const char *end; (end = strchr(line, '\n')); line = end + 1, width = 0)
        printf("%*s%.*s\n", HELP_COLUMN - width, "", (int)(end - line), line);
    printf("%*s%s", HELP_COLUMN - width, "", line);
    if (option->default_value)
        printf(" [%s]", option->default_value);
    putchar('\n');
}

void print_help(const Subcommand *command) {
    printf("usage: linsweep %s %s\n\n%s.\n\n", command->name, command->operands, command->job);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (option_table[id].commands & command->set)
            print_option(&option_table[id]);
}
