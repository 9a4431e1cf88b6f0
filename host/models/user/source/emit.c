#include "models/user/source/source.h"

#include <ctype.h>

static void begin_file(const Source *source, Site site, Text *text) {
    text_format(text, "\n#undef LINSWEEP_FILE\n#define LINSWEEP_FILE %uU\n#line %u \"", site_file(site),
                site_line(site));
    for (const char *c = source->files.items[site_file(site)]; *c; c++)
        text_format(text, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", iscntrl((unsigned char)*c) ? '?' : *c);
    text_add(text, "\"\n");
}

/* Within a file the lines are kept by line breaks alone, since a directive must not stand among the arguments
 * of a guard, which is a macro. */
void emit_tokens(const Source *source, const Token *tokens, Text *text) {
    Site site = NONE;
    for (const Token *token = tokens; token; token = token->next) {
        if (site_file(token->site) != site_file(site))
            begin_file(source, site = token->site, text);
        for (; site < token->site; site++)
            text_add(text, "\n");
        text_format(text, "%s%s%s ", token->before ? token->before : "", token->text,
                    token->after ? token->after : "");
    }
    text_add(text, "\n");
}
