#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/support/process.h"
#include "app/support/scratch_folder.h"
#include "app/support/shared_memory.h"
#include "tests/support/support.h"

#define LIMIT_S 200

static void run_script(struct mr_process *process, const char *script,
                       enum mr_process_output output)
{
    struct mr_process_request request = {(const char *[]){"sh", "-c", script, NULL},
                                         .output = output};
    OK(mr_process_start(process, &request, &error) &&
       mr_process_finish(process, LIMIT_S, NULL, &error));
}

TEST(arguments_reach_no_shell)
{
    g_auto(mr_process) process = {0};
    OK(mr_process_run(&process, (const char *[]){"echo", "$HOME; a", NULL}, LIMIT_S, &error));
    assert_string_equal(process.out, "$HOME; a\n");
}

TEST(an_exit_status_is_no_signal_and_no_failure_to_run)
{
    static const struct {
        const char *script;
        int status, signal;
    } cases[] = {{"exit 139", 139, 0}, {"exit 127", 127, 0}, {"kill -KILL $$", 137, SIGKILL}};
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        g_auto(mr_process) process = {0};
        run_script(&process, cases[i].script, MR_KEEP_ALL_OUTPUT);
        assert_int_equal(process.status, cases[i].status);
        assert_int_equal(process.signal, cases[i].signal);
    }
    g_auto(mr_process) absent = {0};
    REFUSED(mr_process_run(&absent, (const char *[]){"/no/program", NULL}, LIMIT_S, &error),
            "cannot run /no/program: No such file");
}

TEST(a_child_is_stopped_at_its_limit)
{
    g_auto(mr_process) process = {0};
    OK(mr_process_run(&process, (const char *[]){"sleep", "infinity", NULL}, 0.05, &error));
    assert_true(process.timed_out && process.signal == SIGKILL);
}

TEST(what_a_child_leaves_running_is_killed)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0); /* inherited, so it closes only once every holder has gone */
    g_auto(mr_process) process = {0};
    run_script(&process, "echo a long line; echo b >/dev/stdout; echo c; sleep 1000 &",
               MR_KEEP_TAILS);
    close(ends[1]);
    assert_int_equal(poll(&(struct pollfd){ends[0], .events = POLLIN}, 1, 1000 * LIMIT_S), 1);
    close(ends[0]);
    assert_true(g_str_has_suffix(process.out, "b\nc\n"));
}

TEST(output_is_kept_whole_or_as_its_tail)
{
    g_auto(mr_process) whole = {0};
    run_script(&whole, "seq 100000", MR_KEEP_ALL_OUTPUT);
    assert_int_equal(whole.out_size, 588895);
    g_auto(mr_process) tail = {0};
    run_script(&tail, "seq 100000", MR_KEEP_TAILS);
    assert_in_range(tail.out_size, 1024, 16384);
    assert_true(g_str_has_suffix(whole.out, tail.out) && strlen(tail.out) == tail.out_size);
}

/* Writes 16 MiB, and returns once its output takes less than 4 MiB of memory. */
static int write_much(void *unused)
{
    (void)unused;
    struct stat status;
    for (int i = 0; i < 16; i++) {
        dprintf(STDOUT_FILENO, "%*d", 1 << 20, i);
    }
    while (fstat(STDOUT_FILENO, &status) == 0 && status.st_blocks * 512 >= 4 << 20) {
        poll(NULL, 0, 1);
    }
    return 0;
}

TEST(the_head_of_a_running_childs_output_takes_no_memory)
{
    g_auto(mr_process) process = {0};
    struct mr_process_request request = {.function = write_much, .output = MR_KEEP_TAILS};
    OK(mr_process_start(&process, &request, &error) &&
       mr_process_finish(&process, LIMIT_S, NULL, &error));
    assert_true(process.status == 0 && g_str_has_suffix(process.out, " 15"));
}

struct leftovers {
    char folder[4096];
    int pipe[2]; /* the child's own child holds the end for writing */
};

static int start_work_and_die(void *context)
{
    struct leftovers *left = context;
    g_autofree char *script = g_strdup_printf("sleep infinity & kill -KILL %d; wait", getpid());
    g_autoptr(mr_scratch) folder = mr_scratch_create(&error);
    g_auto(mr_process) process = {0};
    g_strlcpy(left->folder, folder, sizeof left->folder);
    return mr_scratch_write(folder, "a", "a", 1, &error) &&
           mr_process_run(&process, (const char *[]){"sh", "-c", script, NULL}, LIMIT_S, &error);
}

TEST(nothing_is_left_after_sigkill)
{
    struct leftovers *left = mr_shared_memory_create(sizeof *left, NULL, &error);
    OK(left && pipe(left->pipe) == 0);
    g_auto(mr_process) process = {0};
    struct mr_process_request request = {.function = start_work_and_die, .context = left};
    OK(mr_process_start(&process, &request, &error) &&
       mr_process_finish(&process, LIMIT_S, NULL, &error));
    assert_true(process.signal == SIGKILL && !process.timed_out && left->folder[0]);
    close(left->pipe[1]);
    assert_int_equal(poll(&(struct pollfd){left->pipe[0], POLLIN, 0}, 1, LIMIT_S * 1000), 1);
    for (int i = 0; i < LIMIT_S * 100 && access(left->folder, F_OK) == 0; i++) {
        poll(NULL, 0, 10);
    }
    assert_int_not_equal(access(left->folder, F_OK), 0);
    munmap(left, sizeof *left);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_reach_no_shell),
        cmocka_unit_test(an_exit_status_is_no_signal_and_no_failure_to_run),
        cmocka_unit_test(a_child_is_stopped_at_its_limit),
        cmocka_unit_test(what_a_child_leaves_running_is_killed),
        cmocka_unit_test(output_is_kept_whole_or_as_its_tail),
        cmocka_unit_test(the_head_of_a_running_childs_output_takes_no_memory),
        cmocka_unit_test(nothing_is_left_after_sigkill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
