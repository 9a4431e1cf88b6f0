#ifndef BASE_SHELL_H
#define BASE_SHELL_H

#include "base/text.h"

/* Appends text as one word of a shell. If a terminal could not show it, it takes the form $'...'. */
void add_shell_word(Text *text, const char *word);

#endif
