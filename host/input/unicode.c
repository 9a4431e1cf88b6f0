#include "input/unicode.h"

enum { LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 10, TRAIL_BITS = 6, TRAIL_MASK = 0x3f };

void unicode_append(Text *text, uint32_t unit) {
    if (unit >> SURROGATE_BITS == LOW_SURROGATE >> SURROGATE_BITS && text->length >= 3) {
        const uint8_t *high = (const uint8_t *)text->bytes + text->length - 3;
        if (high[0] == 0xed && high[1] >> 4 == 0xa) {
            uint32_t upper = (high[1] & 0xfU) << TRAIL_BITS | (high[2] & TRAIL_MASK);
            unit = 0x10000 + (upper << SURROGATE_BITS | (unit - LOW_SURROGATE));
            text->length -= 3;
        }
    }
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t trails = (size_t)(unit >= 0x80) + (unit >= 0x800) + (unit >= 0x10000);
    uint8_t bytes[4];
    for (size_t i = trails; i; i--, unit >>= TRAIL_BITS)
        bytes[i] = 0x80 | (unit & TRAIL_MASK);
    bytes[0] = (uint8_t)(leads[trails] | unit);
    text_append(text, (const char *)bytes, trails + 1);
}
