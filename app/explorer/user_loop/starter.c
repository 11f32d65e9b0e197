#include "app/explorer/user_loop/starter.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/tools/toolchain/embedded_sources.h"
#include "render/support/file_bytes.h"
#include "render/support/output_file.h"

static bool holds(const char *path, const struct mr_asset *starter)
{
    struct mr_error ignored;
    g_autofree char *text = mr_file_bytes_read(path, 2 * starter->size, NULL, &ignored);
    return g_strcmp0(text, starter->data) == 0;
}

static bool write_new(const char *path, const struct mr_asset *starter, struct mr_error *error)
{
    struct mr_output output = {0};
    bool taken = false;
    bool ok = mr_output_open(&output, path, error) &&
              (fputs(starter->data, output.file) >= 0 || mr_output_fail(&output, error)) &&
              mr_output_commit_new(&output, &taken, error);
    mr_output_close(&output);
    return ok;
}

char *mr_starter_write(const char *folder, struct mr_error *error)
{
    const struct mr_asset *starter = mr_embedded_sources_find("assets/user_loop/starter.cu")->asset;
    for (unsigned number = 1;; number++) {
        g_autofree char *name =
            g_strdup_printf("%s/mine%.0u.cu", folder ? folder : ".", number > 1 ? number : 0);
        struct stat status;
        bool is_new = lstat(name, &status) != 0;
        if (is_new && !write_new(name, starter, error)) {
            return NULL;
        }
        if (is_new || (S_ISREG(status.st_mode) && holds(name, starter))) {
            char *path = realpath(name, NULL);
            return path || MR_FAIL(error, "%.300s: %s", name, strerror(errno)) ? path : NULL;
        }
    }
}
