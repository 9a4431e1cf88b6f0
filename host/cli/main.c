/* The linsweep program: a client of include/linsweep.h. */
#include "cli/commands.h"
#include "cli/exit.h"
#include "cli/interrupt.h"
#include "cli/outputs.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const Subcommand commands[] = {
    {"check", "[OPTION...] PATH...", "Give a verdict on each history in files, folders, archives, packs or -",
     run_check, 1, SIZE_MAX, FOR_CHECK},
    {"explain", "[OPTION...] FILE | --merge PATH...",
     "Show why one history fails, or the order in which it passes", run_explain, 1, 1, FOR_EXPLAIN},
    {"triage", "[OPTION...] PATH...", "Sort the failures in histories or result files into their kinds",
     run_triage, 1, SIZE_MAX, FOR_TRIAGE},
    {"pack", "[OPTION...] -o OUT.lsw PATH...", "Parse histories once, for many later checks", run_pack, 1,
     SIZE_MAX, FOR_PACK},
    {"summary", "[OPTION...] RESULTS.jsonl...", "Merge result files, and exit as check would have",
     run_summary, 1, SIZE_MAX, FOR_SUMMARY},
    {"generate", "[OPTION...]", "Write synthetic histories, by default to standard output", run_generate, 0,
     0, FOR_GENERATE},
    {"bench", "[OPTION...] [PATH...]", "Measure each device on PATH, or on synthetic histories", run_bench, 0,
     SIZE_MAX, FOR_BENCH},
    {"devices", "[--json]", "List the devices", run_devices, 0, 0, FOR_LISTS},
    {"models", "[--json]", "List the models", run_models, 0, 0, FOR_LISTS},
};

static const Subcommand *find_command(const char *name) {
    for (size_t i = 0; i < LENGTH(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static int run_command(const Subcommand *command, int count, char **words) {
    Arguments arguments = {0};
    bool parsed = arguments_parse(&arguments, command, count, words);
    int status = parsed ? EXIT_VALID : EXIT_ERROR;
    if (!arguments.values[OPTION_HELP]) {
        remove_earlier_reports(&arguments);
        status = parsed && outputs_are_safe(&arguments) ? command->run(&arguments) : EXIT_ERROR;
    } else if (parsed) {
        print_help(command);
    }
    arguments_free(&arguments);
    return status;
}

static int dispatch(int count, char **words) {
    const char *first = count > 1 ? words[1] : "help";
    if (strcmp(first, "--version") == 0) {
        printf("linsweep %s\n", linsweep_version());
        return EXIT_VALID;
    }
    if (strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0) {
        const Subcommand *topic = count > 2 ? find_command(words[2]) : NULL;
        if (topic)
            print_help(topic);
        else
            print_overview(commands, LENGTH(commands));
        return count > 1 ? EXIT_VALID : EXIT_ERROR;
    }
    const Subcommand *command = find_command(first);
    if (command)
        return run_command(command, count - 1, words + 1);
    /* Knossos and elle-cli have no command word. */
    if (first[0] == '-' || access(first, F_OK) == 0)
        return run_command(find_command("check"), count, words);
    complain("'%s' is neither a command nor a file; see `linsweep --help`", first);
    return EXIT_ERROR;
}

/* Otherwise the first file opened would take a closed stream's place, and receive its text. */
static bool occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != stream)
            return false;
    return true;
}

int main(int count, char **words) {
    if (!occupy_closed_streams())
        return EXIT_ERROR;
    interrupt_ignore_output_signals();
    exit_guard();
    int status = dispatch(count, words);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write standard output: %s", strerror(errno));
        status = status == EXIT_INVALID ? status : EXIT_ERROR;
    }
    exit_now(status);
}
