#include "render/support/plain_text.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "kernels/portable.h"

/*
 * Each character from `first` to `last` becomes `ascii`, plus its offset in the range if
 * `counts_up` is set. An `ascii` of 0 drops the character.
 */
static const struct replacement {
    uint32_t first, last;
    char ascii;
    bool counts_up, raised;
} replacements[] = {
    /* clang-format off */
    /* invisible */
    {0xAD, 0xAD, 0, false, false},       {0x200B, 0x200F, 0, false, false},
    {0x202A, 0x202E, 0, false, false},   {0x2060, 0x2069, 0, false, false},
    {0xFEFF, 0xFEFF, 0, false, false},
    /* spaces and line ends */
    {0xA0, 0xA0, ' ', false, false},     {0x2000, 0x200A, ' ', false, false},
    {0x202F, 0x202F, ' ', false, false}, {0x205F, 0x205F, ' ', false, false},
    {0x3000, 0x3000, ' ', false, false}, {0x2028, 0x2029, '\n', false, false},
    /* dashes, times signs, "about", mathematical i, division signs, and full-width forms */
    {0x2010, 0x2015, '-', false, false}, {0x2212, 0x2212, '-', false, false},
    {0x02D7, 0x02D7, '-', false, false}, {0x2796, 0x2796, '-', false, false},
    {0xFE63, 0xFE63, '-', false, false}, {0xB7, 0xB7, '*', false, false},
    {0xD7, 0xD7, '*', false, false},     {0x22C5, 0x22C5, '*', false, false},
    {0x2248, 0x2248, '~', false, false}, {0x2148, 0x2148, 'i', false, false},
    {0x1D456, 0x1D456, 'i', false, false},
    {0x2044, 0x2044, '/', false, false}, {0x2215, 0x2215, '/', false, false},
    {0xF7, 0xF7, '/', false, false},     {0xFF08, 0xFF1E, '(', true, false},
    /* Windows' dashes, in a text that was taken for ISO 8859 */
    {0x96, 0x97, '-', false, false},
    /* superscripts */
    {0x2070, 0x2070, '0', false, true},  {0xB9, 0xB9, '1', false, true},
    {0xB2, 0xB3, '2', true, true},       {0x2074, 0x2079, '4', true, true},
    {0x207A, 0x207A, '+', false, true},  {0x207B, 0x207B, '-', false, true},
    /* clang-format on */
};

static const struct replacement *find(uint32_t code)
{
    for (size_t i = 0; code > 0x7F && i < MR_COUNT(replacements); i++) {
        if (code >= replacements[i].first && code <= replacements[i].last) {
            return &replacements[i];
        }
    }
    return NULL;
}

void mr_plain_text_normalize(char *text)
{
    char *end = text;
    bool raised = false;
    for (const char *at = text; *at;) {
        gunichar code = g_utf8_get_char_validated(at, -1); /* a stray byte matches nothing */
        size_t length = g_unichar_validate(code) ? (size_t)(g_utf8_next_char(at) - at) : 1;
        const struct replacement *found = find(code);
        if (found) {
            if (found->raised && !raised) {
                *end++ = '^';
            }
            if (found->ascii) {
                *end++ = (char)(found->ascii + (found->counts_up ? (int)(code - found->first) : 0));
            }
        } else if ((end == text || end[-1] == '\n') && strncmp(at, "```", 3) == 0) {
            length = 3 + strspn(at + 3, "abcdefghijklmnopqrstuvwxyz+"); /* with its language */
            length = strchr("\r\n", at[length]) ? length : 3;
        } else if (strncmp(at, "\x1B[", 2) == 0 && at[2 + strspn(at + 2, "0123456789;")] == 'm') {
            length = 3 + strspn(at + 2, "0123456789;");
        } else if (*at != '\r') {
            memmove(end, at, length);
            end += length;
        } else if (at[1] != '\n') {
            *end++ = '\n';
        }
        raised = found && found->raised;
        at += length;
    }
    *end = '\0';
}
