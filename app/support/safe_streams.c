#include "app/support/safe_streams.h"

#include <errno.h>
#include <glib.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CUT_SHORT ((gunichar)-2) /* from g_utf8_get_char_validated */

struct stream {
    int descriptor;
    FILE *plain;
    GString *pending; /* a character or a CR LF that is not complete yet */
};

static struct stream out = {.descriptor = STDOUT_FILENO};
static struct stream err = {.descriptor = STDERR_FILENO};

/* Appends the text with escapes, and returns how many bytes at its end must wait for more. */
static size_t escape(GString *safe, const char *text, size_t size, bool keeps_layout)
{
    const char *end = text + size;
    while (text < end) {
        gunichar code = *text ? g_utf8_get_char_validated(text, end - text) : 0;
        bool is_cut = (code == CUT_SHORT && !memchr(text, 0, (size_t)(end - text))) ||
                      (code == '\r' && text + 1 == end);
        if (keeps_layout && is_cut) {
            break;
        }
        if (code >= CUT_SHORT) {
            g_string_append_printf(safe, "\\x%02x", (unsigned char)*text++);
            continue;
        }
        bool is_layout = code == '\t' || code == '\n' || (code == '\r' && text[1] == '\n');
        if (g_unichar_iscntrl(code) && !(keeps_layout && is_layout)) {
            g_string_append_printf(safe, "\\u%04x", code);
        } else {
            g_string_append_unichar(safe, code);
        }
        text = g_utf8_next_char(text);
    }
    return (size_t)(end - text);
}

static ssize_t write_escaped(void *cookie, const char *bytes, size_t size)
{
    struct stream *stream = cookie;
    GString *pending = g_string_append_len(stream->pending, bytes, (gssize)size);
    GString *safe = g_string_new("");
    size_t waiting = escape(safe, pending->str, pending->len, true);
    g_string_erase(pending, 0, (gssize)(pending->len - waiting));
    ssize_t written = 0;
    for (size_t done = 0; written >= 0 && done < safe->len; done += (size_t)written) {
        written = write(stream->descriptor, safe->str + done, safe->len - done);
    }
    int cause = errno;
    g_string_free(safe, TRUE);
    errno = cause;
    return written < 0 ? 0 : (ssize_t)size;
}

static FILE *wrap(struct stream *stream, FILE *plain, int buffering)
{
    stream->plain = plain;
    stream->pending = g_string_new("");
    FILE *file = fopencookie(stream, "w", (cookie_io_functions_t){.write = write_escaped});
    setvbuf(file, NULL, buffering, BUFSIZ);
    return file;
}

/* Gives a forked child the plain streams, since freopen() fails on those from fopencookie(). */
static void restore(void)
{
    stdout = out.plain;
    stderr = err.plain;
}

void mr_safe_streams_install(void)
{
    stdout = wrap(&out, stdout, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
    stderr = wrap(&err, stderr, _IONBF);
    pthread_atfork(NULL, NULL, restore);
}

char *mr_safe_streams_one_line(const char *text)
{
    GString *safe = g_string_new("");
    escape(safe, text, strlen(text), false);
    return g_string_free(safe, FALSE);
}
