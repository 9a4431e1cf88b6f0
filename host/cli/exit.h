/* How the process ends. */
#ifndef CLI_EXIT_H
#define CLI_EXIT_H

/* A driver's compiler may end the process, as LLVM does on a full disk, and with a status that means
 * "invalid". After this, any exit or abort other than by exit_now is reported as an error. Loading a driver
 * can replace the handler of aborts, so call it again afterwards. */
void exit_guard(void);

/* Runs no exit handlers, since a driver may still be at work in the background. Streams must be flushed. */
_Noreturn void exit_now(int status);

#endif
