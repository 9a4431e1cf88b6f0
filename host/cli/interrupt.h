/* Ctrl-C, and the signal with which a scheduler ends a job. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include "linsweep.h"

/* Makes a closed pipe and a file size limit into failed writes, which are reported like any other. */
void interrupt_ignore_output_signals(void);

/* Gives the run so much longer to close after a signal. The checker is cancelled again when that is up, or at
 * a second signal. Call it before interrupt_watch. */
void interrupt_allow(unsigned seconds);

/* From now on a signal cancels `checker`, which may be NULL. Call it before any thread or driver has started,
 * and again before the checker is freed. */
void interrupt_watch(linsweep_checker *checker);
bool interrupted(void);

/* If the program then has to be stopped by force, it still exits as invalid, and still removes this file or
 * folder (NULL for none). */
void interrupt_note_invalid(void);
void interrupt_note_scratch(const char *path);

int interrupt_exit_status(void); /* of a run that ends now, unfinished */

#endif
