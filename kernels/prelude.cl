/* What every program starts with, before its model. */
#include "layout.h"

#include "portable.h"

#include "model.h"
