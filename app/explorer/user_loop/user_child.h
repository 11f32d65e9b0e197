/* The child process that compiles and tries one version, which it has as its standard input. */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_CHILD_H
#define MR_APP_EXPLORER_USER_LOOP_USER_CHILD_H

/* If the arguments are those that mr_user_version_build gives, it does that and never returns. */
void mr_user_child_run_if_called(int argc, char **argv);

#endif
