#include "app/cli/fp32_hint.h"
#include "app/cli/head_start.h"
#include "app/cli/limit_option.h"
#include "app/cli/open_inputs.h"
#include "app/commands/commands.h"
#include "app/explorer/user_loop/user_command.h"
#include "app/support/number_format.h"
#include "render/compute/known_inside.h"
#include "render/picture/image.h"

static const struct mr_size default_size = {1920, 1080};

/* A user's loop whose counts differ from ours is still drawn, since the user may intend that. */
static bool use_own_loop(struct mr_user_command *user, const char *path, struct mr_image *image,
                         struct mr_renderer *renderer, struct mr_error *error)
{
    struct mr_user_request request = {path, .scenes = {mr_scene_of(image->view, image->size)}, 1};
    if (!mr_user_command_open(user, &request, renderer, error)) {
        return false;
    }
    image->variant = user->variant;
    const char *fault = user->version->findings.fault.message;
    if (*fault) {
        mr_say("warning: %s is different-work: %s", user->variant->name, fault);
    } else if (image->view->julia.is_set && user->version->findings.misdraws_julia) {
        mr_say("warning: %s is different-work: %s", user->variant->name, MR_USER_JULIA_REMARK);
    }
    return true;
}

static bool draw(const struct mr_options *options, struct mr_image *image, struct mr_device *device,
                 struct mr_head_start *head_start, bool auto_limit, struct mr_error *error)
{
    struct mr_renderer renderer;
    if (!mr_renderer_init(&renderer, device, error)) {
        return false;
    }
    struct mr_user_command user = {0};
    bool ok =
        mr_head_start_finish(head_start, &renderer, error) &&
        (!options->user_file || use_own_loop(&user, options->user_file, image, &renderer, error));
    if (ok && !options->variant) {
        mr_fp32_hint_say(
            &(struct mr_fp32_hint){image->view, 1, image->size, 1, image->png ? image->samples : 1},
            &renderer);
    }
    struct mr_progress_bar progress;
    mr_progress_bar_begin(&progress, "rendering");
    struct mr_image_result result;
    ok = ok && mr_image_render(image, &renderer, &progress.monitor, &result, error);
    mr_progress_bar_end(&progress);
    ok = ok && (!image->counts || mr_output_flush(image->counts, error)) &&
         (!image->png || mr_output_commit(image->png, error)) &&
         (!image->counts || mr_output_commit(image->counts, error));
    if (ok) {
        char orbit[64] = "";
        if (!mr_variant_is_direct(image->variant)) {
            snprintf(
                orbit, sizeof orbit, ", %s in the orbit and its table",
                mr_format_time(renderer.reference.orbit_ms + renderer.reference.table_ms).text);
        }
        mr_say("wrote %s%s%s: %ux%u, %s on %s, %s in the kernel%s",
               image->png ? options->output : "", image->png && image->counts ? " and " : "",
               image->counts ? options->counts : "", image->size.width, image->size.height,
               image->variant->name, device->info.name, mr_format_time(result.kernel_ms).text,
               orbit);
    }
    if (ok && !result.any_escaped &&
        !mr_known_inside(&renderer, image->view, image->size, &mr_console_monitor)) {
        mr_limit_option_warn_of_blank(image->view->iterations, auto_limit, "the picture");
    }
    mr_user_command_close(&user, device);
    mr_renderer_destroy(&renderer);
    return ok;
}

static enum mr_exit render(const struct mr_options *options, struct mr_location *location)
{
    struct mr_view *view = &location->view;
    struct mr_size size = options->size.width ? options->size : default_size;
    mr_location_fit_width(location, size);
    bool auto_limit = mr_options_leave_limit_open(options, location);
    struct mr_output png = {0};
    struct mr_output counts = {0};
    struct mr_image image = {.view = view,
                             .size = size,
                             .variant = mr_variant_for(options->variant, view, size),
                             .palette = &location->palette,
                             .samples = MR_MAX(options->samples, 1U),
                             .png = options->output ? &png : NULL,
                             .counts = options->counts ? &counts : NULL};
    struct mr_error error;
    if (!mr_check_julia_span(view, size, &error)) {
        return mr_complain(&error, MR_EXIT_USAGE);
    }
    mr_signals_catch_interrupts();
    bool ok = (!image.png || mr_output_open(&png, options->output, &error)) &&
              (!image.counts || mr_output_open(&counts, options->counts, &error));
    if (ok && image.png && image.counts && mr_output_is_same(&png, &counts)) {
        ok = MR_FAIL(&error, "the picture and the counts cannot go to the same file");
    }
    if (ok) {
        mr_warn_of_precision(options->variant, view, size);
        struct mr_head_start head_start;
        mr_head_start_begin(&head_start, options, view, size, !auto_limit);
        struct mr_device *device = mr_device_choice_open(&options->device, &error);
        ok = device &&
             (!auto_limit || mr_limit_option_choose(&(struct mr_limit_option){.size = size},
                                                    options, device, view, &error)) &&
             draw(options, &image, device, &head_start, auto_limit, &error);
        mr_head_start_destroy(&head_start);
        mr_device_close(device);
    }
    mr_output_close(&counts);
    mr_output_close(&png);
    return ok ? MR_EXIT_DONE : mr_complain(&error, MR_EXIT_FAILED);
}

enum mr_exit mr_command_render(const struct mr_options *options)
{
    if (!options->output && !options->counts) {
        mr_say("render needs -o OUT.png, --counts OUT.npy, or both");
        return MR_EXIT_USAGE;
    }
    struct mr_location location;
    mr_location_init(&location);
    enum mr_exit status = mr_open_location(options, options->operands.items[0], &location);
    if (status == MR_EXIT_DONE) {
        status = render(options, &location);
    }
    mr_location_destroy(&location);
    return status;
}
