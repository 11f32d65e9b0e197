#include "app/explorer/user_loop/user_command.h"

#include <string.h>

#include "app/explorer/user_loop/user_kernel.h"
#include "app/support/console.h"
#include "app/support/json_text.h"
#include "app/support/number_format.h"
#include "app/tools/toolchain/compile.h"

void mr_user_say_log(const struct mr_user_version *version)
{
    mr_compiled_say(&(struct mr_compiled){.log = (char *)version->log});
}

bool mr_user_command_open(struct mr_user_command *command, struct mr_user_request *request,
                          struct mr_renderer *renderer, struct mr_error *error)
{
    request->device = *renderer->device;
    struct mr_user_version *version = mr_user_version_build(request, &mr_console_monitor, error);
    *command = (struct mr_user_command){.version = version};
    if (!version) {
        return false;
    }
    mr_user_say_log(version);
    if (!version->passed) {
        return MR_FAIL(error, "%.100s: %s", basename(request->path), version->problem.message);
    }
    command->variant = mr_user_kernel_offer(version, request->path, error);
    return command->variant && mr_user_kernel_take_up(renderer, error);
}

void mr_user_command_close(struct mr_user_command *command, struct mr_device *device)
{
    mr_user_kernel_unload(device);
    mr_user_kernel_withdraw();
    mr_user_version_release(command->version);
    *command = (struct mr_user_command){0};
}

struct mr_error mr_user_outcome_reason(const struct mr_user_version *version,
                                       struct mr_user_outcome outcome)
{
    const struct mr_user_findings *findings = &version->findings;
    struct mr_error reason = findings->fault;
    if (reason.message[0]) {
        return reason;
    }
    if (outcome.differing == 0) {
        mr_error_set(&reason, "every count is the same as rolled's");
    } else if (outcome.correct) {
        mr_error_set(&reason, "other rounding: %s of %s counts differ from rolled's (%.2g%%)",
                     mr_format_count(outcome.differing).text, mr_format_count(outcome.pixels).text,
                     100.0 * (double)outcome.differing / (double)outcome.pixels);
    } else {
        mr_error_set(&reason, "%s",
                     findings->rounding == MR_ROUNDS_TO_FLOATS
                         ? "single precision is too coarse for this view"
                         : "more counts differ from rolled's than rounding can explain");
    }
    return reason;
}

json_t *mr_user_outcome_json(const struct mr_user_version *version, struct mr_user_outcome outcome)
{
    return json_pack("{s:b, s:I, s:I, s:o}", "correct", outcome.correct, "differing_pixels",
                     (json_int_t)outcome.differing, "compared_pixels", (json_int_t)outcome.pixels,
                     "reason", mr_json_text(mr_user_outcome_reason(version, outcome).message));
}

json_t *mr_user_version_json(const struct mr_user_version *version)
{
    static const char *const roundings[] = {"same", "other", "float"};
    const struct mr_user_findings *findings = &version->findings;
    bool is_wrong = findings->fault.message[0];
    return json_pack("{s:o, s:o, s:f, s:o, s:s?, s:o}", "file", mr_json_text(version->path),
                     "compiler", mr_json_text(version->compiler), "compile_ms", version->compile_ms,
                     "fault", mr_json_text(findings->fault.message), "rounding",
                     is_wrong ? NULL : roundings[findings->rounding], "remarks",
                     mr_json_text(mr_user_version_remarks(version).message));
}
