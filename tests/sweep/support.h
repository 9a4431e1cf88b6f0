/* cmocka, and random numbers that are the same in every run. */
#ifndef TESTS_SWEEP_SUPPORT_H
#define TESTS_SWEEP_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static inline uint32_t random_below(uint32_t limit) { return (uint32_t)random() % limit; }

#endif
