/* The numbers in an immediate value, which need no table. */
#include "history/value.h"

static size_t add_half(Value value, unsigned shift, uint32_t mask, EmbeddedNumber *place) {
    uint32_t half = value >> shift & mask;
    if (half)
        *place = (EmbeddedNumber){half - 1, 0, mask - 1, 1U << shift};
    return half != 0;
}

size_t value_embedded_numbers(Value value, EmbeddedNumber *embedded) {
    uint32_t payload = value & PAYLOAD_MASK;
    size_t count = 0;
    if (value_tag(value) == TAG_NATURAL) {
        embedded[count++] = (EmbeddedNumber){payload, 0, PAYLOAD_MASK, 1};
    } else if (value_tag(value) == TAG_PAIR) {
        count += add_half(value, HALF_BITS, HALF_MASK, embedded);
        count += add_half(value, 0, HALF_MASK, embedded + count);
    } else if (value_is_keyed(value)) {
        bool has_pair = value & KEYED_PAIR;
        embedded[count++] =
            (EmbeddedNumber){payload >> KEY_SHIFT, has_pair ? 0 : HALF_MASK, KEY_LIMIT - 1, 1U << KEY_SHIFT};
        count += has_pair && add_half(value, NIBBLE_BITS, NIBBLE_MASK, embedded + count);
        count += add_half(value, 0, has_pair ? NIBBLE_MASK : UINT8_MAX, embedded + count);
    }
    return count;
}
