#include "app/tools/toolchain/ptx.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct mr_bytes mr_ptx_take_line(struct mr_bytes *ptx)
{
    struct mr_bytes line = {ptx->data, 0};
    while (line.size < ptx->size && line.data[line.size] != '\n' && line.data[line.size] != '\0') {
        line.size++;
    }
    size_t taken = line.size + (line.size < ptx->size);
    *ptx = (struct mr_bytes){ptx->data + taken, ptx->size - taken};
    return line;
}

/* Takes the text up to the end of its next kernel, and gives that kernel and its symbol. */
static struct mr_bytes take_entry(struct mr_bytes *ptx, struct mr_bytes *symbol)
{
    const char *start = NULL;
    int depth = 0;
    while (ptx->data && ptx->size > 0) {
        struct mr_bytes line = mr_ptx_take_line(ptx);
        const char *entry = start ? NULL : memmem(line.data, line.size, ".entry ", 7);
        const char *end =
            entry ? memchr(entry, '(', (size_t)(line.data + line.size - entry)) : NULL;
        if (end) {
            *symbol = (struct mr_bytes){entry + 7, (size_t)(end - entry - 7)};
            start = line.data;
        }
        for (size_t i = 0; start && i < line.size; i++) {
            depth += (line.data[i] == '{') - (line.data[i] == '}');
            if (depth == 0 && line.data[i] == '}') {
                return (struct mr_bytes){start, (size_t)(ptx->data - start)};
            }
            start =
                depth == 0 && i == 0 && line.data[i] == ';' ? NULL : start; /* only a declaration */
        }
    }
    return (struct mr_bytes){0};
}

struct mr_bytes mr_ptx_find_entry(struct mr_bytes ptx, const char *symbol)
{
    struct mr_bytes entry;
    struct mr_bytes found = {"", 0};
    do {
        entry = take_entry(&ptx, &found);
    } while (entry.data &&
             (found.size != strlen(symbol) || memcmp(found.data, symbol, found.size) != 0));
    return entry;
}

/* The .target line, for the caller to free; or NULL. */
static char *target_line(struct mr_bytes ptx)
{
    while (ptx.data && ptx.size > 0) {
        struct mr_bytes line = mr_ptx_take_line(&ptx);
        g_autofree char *text = g_strndup(line.data, line.size);
        if (strstr(text, "sm_") && g_str_has_prefix(text + strspn(text, " \t"), ".target")) {
            return g_steal_pointer(&text);
        }
    }
    return NULL;
}

int mr_ptx_target(struct mr_bytes ptx, char suffix[2])
{
    g_autofree char *line = target_line(ptx);
    if (!line) {
        return 0;
    }
    char *end = NULL;
    long arch = strtol(strstr(line, "sm_") + strlen("sm_"), &end, 10);
    snprintf(suffix, 2, "%.*s", *end == 'a' || *end == 'f', end);
    return arch > 0 && arch < 1000 ? (int)arch : 0;
}

bool mr_ptx_is_debug(struct mr_bytes ptx)
{
    g_autofree char *line = target_line(ptx);
    return line && strstr(line, "debug");
}

/*
 * Unoptimised code ends every block with a jump, even one to the next line. The optimiser lets
 * blocks run into each other, and keeps such a jump only as the other half of a condition.
 */
bool mr_ptx_is_unoptimised(struct mr_bytes ptx)
{
    g_autofree char *last = g_strdup("");
    bool follows_condition = false;
    size_t needless_jumps = 0;
    while (ptx.data && ptx.size > 0) {
        struct mr_bytes line = mr_ptx_take_line(&ptx);
        g_autofree char *text = g_strstrip(g_strndup(line.data, line.size));
        if (g_str_has_prefix(text, "$L__BB") && g_str_has_suffix(text, ":")) {
            if (!g_str_has_prefix(last, "bra.uni") && !g_str_has_prefix(last, "ret;")) {
                return false;
            }
            text[strlen(text) - 1] = ';';
            needless_jumps += !follows_condition && g_str_has_suffix(last, text);
        } else if (*text == '@' || g_ascii_isalpha(*text)) {
            follows_condition = *last == '@';
            g_free(last);
            last = g_steal_pointer(&text);
        }
    }
    return needless_jumps > 1;
}

const char *mr_ptx_unescape(const char *from, const char **path)
{
    const char *end = from;
    while (*end && *end != '"' && (*end != '\\' || end[1])) {
        end += *end == '\\' ? 2 : 1;
    }
    g_autofree char *escaped = g_strndup(from, (size_t)(end - from));
    g_autofree char *decoded = g_strcompress(escaped);
    *path = g_intern_string(decoded);
    return end;
}

bool mr_ptx_take_file(const char **ptx, struct mr_ptx_file *file)
{
    const char *line = *ptx ? strstr(*ptx, ".file\t") : NULL;
    const char *quote = line ? strchr(line, '"') : NULL;
    if (!quote) {
        return false;
    }
    file->number = strtoul(line + strlen(".file\t"), NULL, 10);
    *ptx = mr_ptx_unescape(quote + 1, &file->path);
    g_autofree char *listed = g_strndup(quote + 1, (size_t)(*ptx - quote - 1));
    /* ptxas takes the last backslash for a folder separator, even if it starts an escape. */
    char *backslash = strrchr(listed, '\\');
    if (backslash && !strchr(backslash, '/')) {
        *backslash = '/';
    }
    file->listed = g_intern_string(listed);
    return true;
}
