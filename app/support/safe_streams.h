/*
 * Keeps control characters in users' names and files from acting on a terminal. They are printed as
 * escapes such as \u001b, which mean the same inside a JSON string. A byte that is not UTF-8 is
 * printed like \xe9. Tabs and line ends pass.
 */
#ifndef MR_APP_SUPPORT_SAFE_STREAMS_H
#define MR_APP_SUPPORT_SAFE_STREAMS_H

/*
 * Replaces `stdout` and `stderr` with streams that escape all they are given, and have no fileno().
 * A write to the descriptors themselves is not escaped. A forked child gets the plain streams back.
 */
void mr_safe_streams_install(void);

/* A name with its tabs and line ends escaped too, to keep it on one line. Free it with g_free. */
char *mr_safe_streams_one_line(const char *text);

#endif
