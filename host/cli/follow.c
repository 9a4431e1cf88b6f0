/* check --follow */
#include "cli/commands.h"
#include "cli/exit.h"
#include "cli/terminal.h"

int run_follow(const Arguments *arguments) {
    (void)arguments;
    complain("--follow is not built yet");
    return EXIT_ERROR;
}
