/* What every program starts with, before its model. The prelude, the model and search.cl are compiled as one
 * text, so a name at file scope here or in the search must be one that a user's model would not choose. */
#include "layout.h"

#include "portable.h"

#include "model.h"
