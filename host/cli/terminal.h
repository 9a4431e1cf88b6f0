/* Talking to the user: messages on standard error, the progress bar that shares it, and the exit status. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "base/text.h"
#include "linsweep.h"

enum { EXIT_VALID = 0, EXIT_INVALID = 1, EXIT_UNKNOWN = 2, EXIT_ERROR = 3 };

/* Both print "linsweep: MESSAGE", escaped. `complain` has the value false, so a function can fail with
 * `return complain(...)`. */
void inform(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define complain(...) (inform(__VA_ARGS__), failure())
static inline bool failure(void) { return false; }
static inline bool complain_of_memory(void) { return complain("out of memory"); }

/* True for LINSWEEP_OK; otherwise complains of the error. */
bool succeeded(linsweep_status status, const linsweep_error *error);

/* Safe from any thread. It prints nothing if standard error would block. */
void inform_at_once(const char *message);

bool is_terminal(int descriptor);
bool wants_colour(int descriptor);

/* Draws the bar, if standard error is a terminal and a redraw is due. `fraction` is negative if it is
 * unknown. */
void progress_show(double fraction, uint64_t histories, double elapsed);
void progress_hide(void);

/* A count as people write it: "1,234", or with a noun, "1 history" and "2 histories". */
typedef struct {
    char text[64];
} CountText;
CountText grouped(uint64_t count);
CountText counted(uint64_t count, const char *one, const char *many);

#endif
