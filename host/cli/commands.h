/* The program's commands. Each returns its exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/arguments.h"

int run_check(const Arguments *arguments);
int run_follow(const Arguments *arguments); /* check --follow */
int run_explain(const Arguments *arguments);
int run_triage(const Arguments *arguments);
int run_pack(const Arguments *arguments);
int run_summary(const Arguments *arguments);
int run_generate(const Arguments *arguments);
int run_bench(const Arguments *arguments);
int run_devices(const Arguments *arguments);
int run_models(const Arguments *arguments);

/* Writes the histories that the workload options describe; `histories` stands in for a missing count. */
bool generate_workload(const Arguments *arguments, uint64_t histories, const char *output);

void print_overview(const Subcommand *commands, size_t count);
void print_help(const Subcommand *command);

#endif
