#include "app/tools/toolchain/ptx.h"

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

struct mr_bytes mr_ptx_find_entry(struct mr_bytes ptx, const char *symbol)
{
    const char *start = NULL;
    size_t length = strlen(symbol);
    int depth = 0;
    while (ptx.data && ptx.size > 0) {
        struct mr_bytes line = mr_ptx_take_line(&ptx);
        const char *entry = start ? NULL : memmem(line.data, line.size, ".entry ", 7);
        if (entry && (size_t)(line.data + line.size - entry) > 7 + length &&
            memcmp(entry + 7, symbol, length) == 0 && entry[7 + length] == '(') {
            start = line.data;
        }
        for (size_t i = 0; start && i < line.size; i++) {
            depth += (line.data[i] == '{') - (line.data[i] == '}');
            if (depth == 0 && line.data[i] == '}') {
                return (struct mr_bytes){start, (size_t)(ptx.data - start)};
            }
        }
    }
    return (struct mr_bytes){0};
}

struct mr_bytes mr_ptx_of_kernel(const struct mr_cubin *cubin, const struct mr_cubin_kernel *kernel)
{
    return mr_ptx_find_entry((struct mr_bytes){cubin->ptx, cubin->ptx_size}, kernel->symbol);
}

int mr_ptx_target(struct mr_bytes ptx, char suffix[2])
{
    while (ptx.size > 0) {
        struct mr_bytes line = mr_ptx_take_line(&ptx);
        char text[96];
        snprintf(text, sizeof text, "%.*s",
                 (int)(line.size < sizeof text ? line.size : sizeof text), line.data);
        const char *name = strstr(text, "sm_");
        if (name && strncmp(text + strspn(text, " \t"), ".target", strlen(".target")) == 0) {
            char *end = NULL;
            long arch = strtol(name + strlen("sm_"), &end, 10);
            snprintf(suffix, 2, "%.*s", *end == 'a' || *end == 'f', end);
            return arch > 0 && arch < 1000 ? (int)arch : 0;
        }
    }
    return 0;
}

const char *mr_ptx_unescape(const char *from, char path[PATH_MAX])
{
    static const char letters[] = "bfnrt";
    static const char meanings[] = "\b\f\n\r\t";
    char *to = path;
    for (; *from && *from != '"' && to < path + PATH_MAX - 1; from++) {
        if (*from != '\\' || !from[1]) {
            *to++ = *from;
        } else if (strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 3;
        } else {
            const char *letter = strchr(letters, *++from);
            *to++ = *(letter ? &meanings[letter - letters] : from);
        }
    }
    *to = '\0';
    return from;
}

bool mr_ptx_take_file(const char **ptx, struct mr_ptx_file *file)
{
    const char *line = *ptx ? strstr(*ptx, ".file\t") : NULL;
    const char *quote = line ? strchr(line, '"') : NULL;
    if (!quote) {
        return false;
    }
    file->number = strtoul(line + strlen(".file\t"), NULL, 10);
    *ptx = mr_ptx_unescape(quote + 1, file->path);
    snprintf(file->listed, sizeof file->listed, "%.*s", (int)(*ptx - quote - 1), quote + 1);
    /* ptxas takes the last backslash, even an escape's, for the end of the folder. */
    char *backslash = strrchr(file->listed, '\\');
    if (backslash && !strchr(backslash, '/')) {
        *backslash = '/';
    }
    return true;
}
