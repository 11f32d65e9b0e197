/* Undoes what web pages and word processors do to text, so that readers can look for ASCII. */
#ifndef MR_RENDER_SUPPORT_PLAIN_TEXT_H
#define MR_RENDER_SUPPORT_PLAIN_TEXT_H

/*
 * Works in place, on UTF-8. Every line end becomes '\n', and line numbers stay. Typographic spaces
 * and dashes become ' ' and '-', a times sign becomes '*', and a superscript 8 becomes "^8".
 * Invisible characters, a terminal's colour codes and Markdown's fences are dropped.
 */
void mr_plain_text_normalize(char *text);

#endif
