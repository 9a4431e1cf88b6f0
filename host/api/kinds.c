#include "explain/kind/kind.h"

const char *linsweep_failure_meaning(const char *kind) { return kind ? kind_meaning(kind) : NULL; }
