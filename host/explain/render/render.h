/* The ways to show a story. Each appends to a text, whose `failed` says if memory ran out. */
#ifndef EXPLAIN_RENDER_RENDER_H
#define EXPLAIN_RENDER_RENDER_H

#include "explain/story.h"

void render_text(const Story *story, Text *text);
void render_json(const Story *story, Text *text);
void render_page(const Story *story, Text *text);
void render_minimal(Story *story, Text *text); /* the task in focus must be invalid */

/* Adds an item to the JSON list of witnesses. Its order is null unless the task's decision is valid. */
void render_witness(const Inquiry *inquiry, const Task *task, Text *list);

#endif
