#include "input/bytes.h"

#define FOUR_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

const uint8_t ones_then_zeros[2 * LONGEST_MASK] = {FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(0xff))))};
