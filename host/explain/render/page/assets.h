/* The files of pages/timeline, which cmake/Pages.cmake embeds. */
#ifndef EXPLAIN_RENDER_PAGE_ASSETS_H
#define EXPLAIN_RENDER_PAGE_ASSETS_H

extern const char timeline_style[], timeline_script[], timeline_templates[];

#endif
