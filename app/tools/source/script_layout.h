/* Lays out a string of a script as a source whose lines have the script's own numbers. */
#ifndef MR_APP_TOOLS_SOURCE_SCRIPT_LAYOUT_H
#define MR_APP_TOOLS_SOURCE_SCRIPT_LAYOUT_H

#include "app/tools/source/python_string.h"

/*
 * Pads the string with empty or continued lines. Where one line of the script holds several of the
 * source, a lone CR divides them. Line numbers cannot go back, so a literal that is joined out of
 * the script's order gets the line of its neighbour. If that moves a loop, the result is the line
 * where the loop is written; otherwise 0.
 */
uint32_t mr_script_layout(struct mr_python_string *string);

/* The text with a line end and a #line for each lone CR, for the caller to free. */
char *mr_script_layout_for_compiler(const char *text);

#endif
