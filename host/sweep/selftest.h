/* Known answers for a program that has just been compiled, so that a faulty driver is an error and not a
 * verdict. */
#ifndef SWEEP_SELFTEST_H
#define SWEEP_SELFTEST_H

#include "device/device.h"

linsweep_status test_program(Queue *queue, Program program, linsweep_error *error);

#endif
