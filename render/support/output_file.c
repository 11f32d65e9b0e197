#include "render/support/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/magic.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define MOST_LINKS 40 /* as in the kernel */

bool mr_output_fail(const struct mr_output *output, struct mr_error *error)
{
    return MR_FAIL(error, "cannot write %.300s: %s", output->path ? output->path : "a file",
                   strerror(errno));
}

/* The path of `name` in the folder that holds `path`, for the caller to free. */
static char *beside(const char *path, const char *name)
{
    return g_strdup_printf("%.*s%s", *name == '/' ? 0 : (int)(basename(path) - path), path, name);
}

bool mr_output_is_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/*
 * Moves `path` to the end of its symbolic links, where there need be no file yet. It stops at
 * /proc, whose links stand for open files rather than names.
 */
static bool follow_links(char **path, bool *in_proc)
{
    for (int links = 0; links <= MOST_LINKS; links++) {
        struct statfs system;
        g_autofree char *folder = beside(*path, ".");
        *in_proc = statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
        g_autofree char *target = *in_proc ? NULL : g_file_read_link(*path, NULL);
        if (!target) {
            return true;
        }
        char *next = beside(*path, target);
        free(*path);
        *path = next;
    }
    errno = ELOOP;
    return false;
}

bool mr_output_is_descriptor(const char *path)
{
    g_autofree char *end = g_strdup(path);
    bool in_proc = false;
    follow_links(&end, &in_proc);
    return in_proc;
}

static FILE *as_stream(int descriptor)
{
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (descriptor >= 0 && !file) {
        close(descriptor);
    }
    return file;
}

/* Opening /proc/self/fd/N anew would lose its position and its append mode, so it is duplicated. */
static FILE *open_descriptor(const char *path)
{
    g_autofree char *folder = beside(path, ".");
    if (!mr_output_is_same_file(folder, "/proc/self/fd")) {
        return fopen(path, "abe");
    }
    char *end = NULL;
    long number = strtol(basename(path), &end, 10);
    int given = *end || end == basename(path) || number < 0 || number > INT_MAX ? -1 : (int)number;
    /* A descriptor that closes on exec was not inherited: this program opened it itself. */
    if (fcntl(given, F_GETFD) != 0 || (fcntl(given, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return NULL;
    }
    return as_stream(fcntl(given, F_DUPFD_CLOEXEC, 0));
}

static bool link_unnamed(const struct mr_output *output, const char *path)
{
    char source[32];
    snprintf(source, sizeof source, "/proc/self/fd/%d", output->unnamed);
    return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/*
 * Gives the unnamed file a temporary name, or else opens a new file under such a name. It lies
 * beside the final path, since a rename cannot cross file systems.
 */
static bool take_temporary_name(struct mr_output *output)
{
    static atomic_uint serial;
    for (;;) {
        char name[64];
        snprintf(name, sizeof name, ".mandelroll-%ld-%u.tmp", (long)getpid(), serial++);
        char *path = beside(output->path, name);
        if (!output->unnamed) {
            output->file = fopen(path, "wbxe");
        }
        if (output->unnamed ? link_unnamed(output, path) : output->file != NULL) {
            output->temporary = path;
            return true;
        }
        free(path);
        if (errno != EEXIST) {
            return false;
        }
    }
}

static void stage(struct mr_output *output, const struct stat *replaced)
{
    g_autofree char *folder = beside(output->path, ".");
    bool can_link = access("/proc/self/fd", X_OK) == 0;
    output->file = can_link ? as_stream(open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666)) : NULL;
    if (output->file) {
        /* A second descriptor outlives the stream, whose closing may report a failed write. */
        output->unnamed = fcntl(fileno(output->file), F_DUPFD_CLOEXEC, 1);
        if (output->unnamed < 0) {
            output->unnamed = 0;
            fclose(output->file);
            output->file = NULL;
        }
    }
    if ((output->file || take_temporary_name(output)) && replaced) {
        fchmod(fileno(output->file), replaced->st_mode & 0777);
    }
}

bool mr_output_open(struct mr_output *output, const char *path, struct mr_error *error)
{
    *output = (struct mr_output){0};
    if (!*path) {
        return MR_FAIL(error, "a file name is empty");
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT) {
        return MR_FAIL(error, "cannot write %.300s: %s", path, strerror(errno));
    }
    bool in_proc = false;
    output->path = g_strdup(path);
    if (follow_links(&output->path, &in_proc)) {
        if (in_proc) {
            output->file = open_descriptor(output->path);
        } else if (exists && !S_ISREG(status.st_mode)) {
            output->file = fopen(path, "wbe");
        } else if (!exists || access(path, W_OK) == 0) {
            stage(output, exists ? &status : NULL);
        }
    }
    if (!output->file) {
        mr_error_set(error, "cannot write %.300s: %s", path, strerror(errno));
        mr_output_close(output);
        return false;
    }
    return true;
}

bool mr_output_is_staged(const struct mr_output *output)
{
    return output->unnamed || output->temporary;
}

bool mr_output_is_same(const struct mr_output *a, const struct mr_output *b)
{
    if (!mr_output_is_staged(a) || !mr_output_is_staged(b)) {
        struct stat status;
        return mr_output_is_same_file(a->path, b->path) && stat(a->path, &status) == 0 &&
               !S_ISCHR(status.st_mode);
    }
    g_autofree char *first = beside(a->path, ".");
    g_autofree char *second = beside(b->path, ".");
    return mr_output_is_same_file(first, second) &&
           strcmp(basename(a->path), basename(b->path)) == 0;
}

bool mr_output_flush(struct mr_output *output, struct mr_error *error)
{
    if (!output->file) {
        return true;
    }
    bool ok = !ferror(output->file);
    ok = fclose(output->file) == 0 && ok;
    output->file = NULL;
    return ok || mr_output_fail(output, error);
}

/* Forgets the staged file. Always true. */
static bool unstage(struct mr_output *output)
{
    if (output->unnamed) {
        close(output->unnamed);
    }
    free(output->temporary);
    output->unnamed = 0;
    output->temporary = NULL;
    return true;
}

bool mr_output_commit(struct mr_output *output, struct mr_error *error)
{
    if (!mr_output_flush(output, error)) {
        return false;
    }
    /* A link never replaces a file; only a rename does. */
    if (output->unnamed && !link_unnamed(output, output->path) &&
        (errno != EEXIST || !take_temporary_name(output))) {
        return mr_output_fail(output, error);
    }
    if (output->temporary && rename(output->temporary, output->path) != 0) {
        return mr_output_fail(output, error);
    }
    return unstage(output);
}

bool mr_output_rename_to_new(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) {
        return true;
    }
    /* NFS, for one, lacks that flag. */
    return (errno == EINVAL || errno == ENOSYS) && link(from, to) == 0 && unlink(from) == 0;
}

bool mr_output_commit_new(struct mr_output *output, bool *taken, struct mr_error *error)
{
    *taken = !mr_output_is_staged(output);
    if (*taken || !mr_output_flush(output, error)) {
        return false;
    }
    if (output->unnamed ? link_unnamed(output, output->path)
                        : mr_output_rename_to_new(output->temporary, output->path)) {
        return unstage(output);
    }
    *taken = errno == EEXIST;
    return mr_output_fail(output, error);
}

void mr_output_rename(struct mr_output *output, const char *path)
{
    free(output->path);
    output->path = g_strdup(path);
}

void mr_output_close(struct mr_output *output)
{
    if (output->file) {
        fclose(output->file);
    }
    if (output->temporary) {
        unlink(output->temporary);
    }
    unstage(output);
    free(output->path);
    *output = (struct mr_output){0};
}

bool mr_output_prepare_folder(const char *folder, struct mr_error *error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return MR_FAIL(error, "cannot make the folder %.300s: %s", folder, strerror(errno));
    }
    g_autofree char *path = g_build_filename(folder, "mandelroll", NULL);
    struct mr_output trial;
    bool ok = mr_output_open(&trial, path, error);
    mr_output_close(&trial);
    return ok;
}
