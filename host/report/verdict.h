#ifndef REPORT_VERDICT_H
#define REPORT_VERDICT_H

#include "linsweep.h"

enum { VERDICT_COUNT = LINSWEEP_ERROR + 1 };

static inline const char *verdict_name(linsweep_verdict verdict) {
    static const char *const names[VERDICT_COUNT] = {"valid", "invalid", "unknown", "error"};
    return names[verdict];
}

#endif
