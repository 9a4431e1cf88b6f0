/* The known-answer test of a program that has just been compiled, so that a faulty driver gives an error and
 * not a wrong verdict. */
#ifndef SWEEP_SELFTEST_H
#define SWEEP_SELFTEST_H

#include "device/device.h"

linsweep_status selftest_program(Queue *queue, Program program, linsweep_error *error);

#endif
