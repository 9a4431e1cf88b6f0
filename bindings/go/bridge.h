/* What cgo cannot do itself: give the library functions to call, and structures that hold Go's pointers. */
#include <linsweep.h>
#include <stdlib.h>

/* What goStep returns, besides the number of a step's only successor. */
enum { STEP_IS_ANSWERED = -1, STEP_HAS_FAILED = -2 };
/* A history's verdict. One that got none stays 0. */
enum { OUT_OF_TIME, OUT_OF_MEMORY, IS_VALID, IS_INVALID };

linsweep_status bridge_checker(const linsweep_options *options, uintptr_t session, linsweep_checker **made,
                               linsweep_error *error);
/* Each operation's input is its number. `processes` may be NULL. */
void bridge_add(linsweep_batch *batch, size_t count, const linsweep_value *f, const linsweep_value *inputs,
                const int64_t *calls, const int64_t *returns, const int64_t *processes);
linsweep_status bridge_check(linsweep_checker *checker, linsweep_batch *batch, bool stops_at_invalid,
                             uint8_t *verdicts, linsweep_error *error);
