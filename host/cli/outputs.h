/* Guards the files that a command must not overwrite, and removes the reports of an earlier run. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/arguments.h"

/* False if an output would overwrite an input, another output, results or a history, or would be read back as
 * a history. */
bool outputs_are_safe(const Arguments *arguments);

/* Removes the page, JUnit report and minimal history that the arguments name, so that a run which fails does
 * not leave those of the one before. It keeps any that is not safe to overwrite, and says nothing. */
void remove_earlier_reports(const Arguments *arguments);

#endif
