/* Staged files, on a file system with O_TMPFILE and on one without, such as NFS. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "render/support/output_file.h"
#include "tests/support/support.h"

static bool lacks_unnamed_files;

/* In place of the C library's. Its one caller here asks for an unnamed file. */
int open_in_test(const char *path, int flags, mode_t mode) __asm__("open");
int open_in_test(const char *path, int flags, mode_t mode)
{
    errno = EOPNOTSUPP;
    return lacks_unnamed_files ? -1 : openat(AT_FDCWD, path, flags, mode);
}

static int count_files(void)
{
    int count = -2; /* . and .. */
    DIR *folder = opendir(".");
    OK(folder);
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

static void begin(struct mr_output *output, int letter)
{
    int before = count_files();
    OK(mr_output_open(output, "a", &error) && fputc(letter, output->file) == letter);
    assert_int_equal(count_files(), before + lacks_unnamed_files);
}

static void check_and_remove(const char *name, int letter)
{
    FILE *file = fopen(name, "re");
    OK(file);
    assert_int_equal(fgetc(file), letter);
    OK(fclose(file) == 0 && unlink(name) == 0);
}

TEST(only_a_commit_changes_the_folder)
{
    for (int lacks = 0; lacks < 2; lacks++) {
        lacks_unnamed_files = lacks;
        struct mr_output output;
        for (int letter = 'x'; letter <= 'z'; letter++) { /* makes, replaces, abandons */
            begin(&output, letter);
            OK(letter == 'z' || mr_output_commit(&output, &error));
            mr_output_close(&output);
        }
        bool taken = false;
        begin(&output, 'n');
        assert_true(!mr_output_commit_new(&output, &taken, &error) && taken);
        mr_output_rename(&output, "b");
        OK(mr_output_commit_new(&output, &taken, &error));
        mr_output_close(&output);
        check_and_remove("a", 'y');
        check_and_remove("b", 'n');
        assert_int_equal(count_files(), 0);
    }
}

int main(void)
{
    char folder[] = "/tmp/mandelroll-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        return 1;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_a_commit_changes_the_folder)};
    return cmocka_run_group_tests(tests, NULL, NULL) + (rmdir(folder) != 0);
}
