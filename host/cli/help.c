#include "cli/commands.h"

#include <string.h>

enum { HELP_COLUMN = 26, HELP_WIDTH = 80 };

void print_overview(const Subcommand *commands, size_t count) {
    puts("usage: linsweep COMMAND [OPTION...] [PATH...]\n\n"
         "Checks concurrent histories for linearizability, in bulk, on OpenCL devices.\n");
    for (size_t i = 0; i < count; i++)
        printf("  %-9s %s\n", commands[i].name, commands[i].purpose);
    puts("\n`linsweep COMMAND --help` lists a command's options; `linsweep --version` gives the release.\n"
         "Exit status: 1 if a history is invalid, else 3 after an error, else 2 if one is unknown, else 0.");
}

/* As "a, b or c", over as many lines as that takes. */
static void print_choices(Choices choices) {
    size_t left = 0, column = HELP_COLUMN;
    for (size_t i = 0; i < choices.count; i++)
        left += choices.words[i] != NULL;
    for (const char *const *word = choices.words; left; word++) {
        if (!*word)
            continue;
        left--;
        const char *after = left > 1 ? "," : left ? " or" : "";
        if (column + 1 + strlen(*word) + strlen(after) > HELP_WIDTH) {
            printf("\n%*s", HELP_COLUMN, "");
            column = HELP_COLUMN;
        }
        column += (size_t)printf("%s%s%s", column > HELP_COLUMN ? " " : "", *word, after);
    }
}

static void print_option(const Option *option) {
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    width += printf("--%s %s", option->name, option->argument ? option->argument : "");
    printf("%*s", HELP_COLUMN - width, "");
    if (option->help)
        fputs(option->help, stdout);
    else
        print_choices(option->choices);
    if (option->default_value || option->default_note)
        printf(" [%s]", option->default_value ? option->default_value : option->default_note);
    putchar('\n');
}

void print_help(const Subcommand *command) {
    printf("usage: linsweep %s %s\n\n%s.\n\n", command->name, command->operands, command->purpose);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (option_table[id].commands & command->set)
            print_option(&option_table[id]);
}
