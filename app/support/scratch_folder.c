#include "app/support/scratch_folder.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/support/process.h"
#include "render/support/file_bytes.h"

#define REMOVAL_TRIES 20
#define RETRY_MS 50

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_tree(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/*
 * A compiler that is being killed too may still add a file, so the removal is tried again. This
 * runs in a forked copy, where GLib is unsafe. nftw is safe, since glibc's malloc survives a fork.
 */
static int remove_after_death(void *folder)
{
    for (int i = 0; i < REMOVAL_TRIES && access(folder, F_OK) == 0; i++) {
        poll(NULL, 0, RETRY_MS);
        remove_tree(folder);
    }
    return 0;
}

char *mr_scratch_create(struct mr_error *error)
{
    const char *base = getenv("TMPDIR");
    base = base && *base ? base : "/tmp";
    g_autofree char *pattern = g_build_filename(base, "mandelroll-XXXXXX", NULL);
    char *folder = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!folder) {
        mr_error_set(error, "cannot make a temporary folder in %s: %s", base, strerror(errno));
        return NULL;
    }
    struct mr_error ignored; /* the folder is of use without its cleaner too */
    struct mr_process *cleaner = g_new(struct mr_process, 1);
    struct mr_process_request request = {
        .function = remove_after_death, .context = folder, .is_cleanup = true};
    mr_process_start(cleaner, &request, &ignored);
    g_dataset_set_data(folder, "cleaner", cleaner);
    return folder;
}

void mr_scratch_destroy(char *folder)
{
    g_autofree struct mr_process *cleaner = g_dataset_remove_no_notify(folder, "cleaner");
    remove_tree(folder);
    mr_process_destroy(cleaner);
    free(folder);
}

bool mr_scratch_write(const char *folder, const char *name, const void *data, size_t size,
                      struct mr_error *error)
{
    g_autofree char *path = g_strconcat(folder, "/", name, NULL);
    FILE *file = fopen(path, "wxe"); /* "x" never writes through a mirror's link to a user's file */
    bool ok = file && fwrite(data, 1, size, file) == size;
    ok &= file && fclose(file) == 0;
    return ok || MR_FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

char *mr_scratch_read(const char *folder, const char *name, size_t *size, struct mr_error *error)
{
    g_autofree char *path = g_strconcat(folder, "/", name, NULL);
    char *data = mr_file_bytes_read(path, G_MAXINT, size, error);
    if (!data) {
        mr_error_set(error, "cannot read %s: %s", path, error->message);
    }
    return data;
}

/*
 * Fills the folder `copy` with links to the entries of the folder `original`. The string `original`
 * must be the tail of the string `copy`.
 */
static bool mirror_folder(const char *copy, const char *original)
{
    struct stat status;
    if (lstat(copy, &status) == 0 && S_ISDIR(status.st_mode)) {
        return true;
    }
    unlink(copy);
    if (mkdir(copy, 0700) != 0) {
        return false;
    }
    DIR *folder = opendir(*original ? original : "/");
    for (struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        g_autofree char *link = g_strconcat(copy, "/", entry->d_name, NULL);
        if (symlink(link + (original - copy), link) != 0 && errno != EEXIST) {
            break;
        }
    }
    return !folder || closedir(folder) == 0;
}

bool mr_scratch_mirror(const char *root, const char *path, struct mr_error *error)
{
    g_autofree char *copy = g_strconcat(root, path, NULL);
    bool ok = true;
    char *original = copy + strlen(root);
    for (char *slash = original; ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ok = mirror_folder(copy, original);
        *slash = '/';
    }
    return ok || MR_FAIL(error, "cannot mirror %s: %s", path, strerror(errno));
}
