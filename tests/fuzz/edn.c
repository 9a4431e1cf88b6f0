#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    require_printing_reads_back(bytes, size);
    require_same_by_either_path(FORMAT_EDN, bytes, size);
    require_same_however_read(FORMAT_EDN, bytes, size);
    return 0;
}
