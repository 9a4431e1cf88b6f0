/* Jepsen's own file of a test, test.jepsen. */
#ifndef INPUT_JEPSEN_STORE_H
#define INPUT_JEPSEN_STORE_H

#include "history/pairing.h"

#include <stdatomic.h>

#define JEPSEN_MAGIC "JEPSEN"

/* Gives the pairing the file's history, or an error. False on `*stop`. */
bool jepsen_read(int file, uint64_t size, const atomic_bool *stop, Pairing *pairing);

/* Whether the file leads to a history that is not nil. It does not read that. */
bool jepsen_has_history(int file, uint64_t size);

#endif
