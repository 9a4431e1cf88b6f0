#ifndef INPUT_FILES_ZIP_END_H
#define INPUT_FILES_ZIP_END_H

#include <stdint.h>

/* Says if the file is more or less than one whole zip file. NULL if it is just that. */
const char *zip_end_problem(int file, uint64_t size);

#endif
