#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
