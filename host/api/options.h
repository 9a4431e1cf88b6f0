#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "base/options.h"

Options *options_copy(const Options *options); /* NULL without memory */

#endif
