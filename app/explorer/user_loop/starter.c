#include "app/explorer/user_loop/starter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/tools/toolchain/embedded_sources.h"
#include "render/support/output_file.h"
#include "render/support/text_file.h"

static bool holds(const char *path, const struct mr_asset *starter)
{
    struct mr_error ignored;
    char *text = mr_text_file_read(path, 2 * starter->size, &ignored);
    bool is_same = text && strcmp(text, starter->data) == 0;
    free(text);
    return is_same;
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

bool mr_starter_write(const char *folder, char path[PATH_MAX], struct mr_error *error)
{
    const struct mr_asset *starter = mr_embedded_sources_find("assets/user_loop/starter.cu")->asset;
    char name[PATH_MAX];
    for (unsigned number = 1;; number++) {
        struct stat status;
        snprintf(name, sizeof name, "%s/mine%.0u.cu", folder ? folder : ".",
                 number > 1 ? number : 0);
        if (lstat(name, &status) != 0) {
            if (!write_new(name, starter, error)) {
                return false;
            }
            break;
        }
        if (S_ISREG(status.st_mode) && holds(name, starter)) {
            break;
        }
    }
    return realpath(name, path) || MR_FAIL(error, "%.300s: %s", name, strerror(errno));
}
