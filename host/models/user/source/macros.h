/* The macros of a model's source, and the conditions of its #if lines. */
#ifndef MODELS_USER_SOURCE_MACROS_H
#define MODELS_USER_SOURCE_MACROS_H

#include "models/user/source/source.h"

void macro_define(Source *source, Token *definition); /* what follows #define: it starts with a name */
void macro_define_as(Source *source, const char *name, const char *body);
void macro_undefine(Source *source, const char *name);
bool macro_is_defined(const Source *source, const char *name);
Site macro_site(const Source *source, const char *name); /* of the definition, which must exist */

/* Takes the tokens apart, and appends their expansion to the list. */
void expand_macros(Source *source, Token *tokens, TokenList *expanded);

/* Of the tokens that follow #if, which is at the site. */
bool condition_holds(Source *source, Token *tokens, Site site);

#endif
