/* One function for each command, each in its own file. They print their own errors. */
#ifndef MR_APP_COMMANDS_COMMANDS_H
#define MR_APP_COMMANDS_COMMANDS_H

#include "app/cli/options.h"
#include "app/support/console.h"

enum mr_exit mr_command_view(const struct mr_options *options);
enum mr_exit mr_command_render(const struct mr_options *options);
enum mr_exit mr_command_zoom(const struct mr_options *options);
enum mr_exit mr_command_location(const struct mr_options *options);
enum mr_exit mr_command_info(const struct mr_options *options);
enum mr_exit mr_command_bench(const struct mr_options *options);
enum mr_exit mr_command_compare(const struct mr_options *options);
enum mr_exit mr_command_inspect(const struct mr_options *options);
enum mr_exit mr_command_lab(const struct mr_options *options);
enum mr_exit mr_command_sweep(const struct mr_options *options);
enum mr_exit mr_command_tune(const struct mr_options *options);

#endif
