#include "app/tools/tune/hook/hook_state.h"

#include <stdarg.h>
#include <stdio.h>

struct mr_hook_state mr_hook;
_Thread_local unsigned mr_hook_saving;

bool mr_hook_fail(const char *format, ...)
{
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    mr_record_append_text(mr_hook.journal,
                          (struct mr_record){.kind = MR_RECORD_ERROR, .target = mr_hook_saving},
                          message);
    return false;
}

bool mr_hook_check(int result)
{
    const char *text = "unknown";
    if (result == 0) {
        return true;
    }
    if (result == MR_CUPTI_HAS_SUBSCRIBER) {
        return mr_hook_fail("a profiler is attached to the program already, and CUPTI allows only "
                            "one: run it without");
    }
    mr_hook.cupti.cuptiGetResultString(result, &text);
    return mr_hook_fail("CUPTI cannot watch the program: error %d, %s", result, text);
}

bool mr_hook_watch(const enum mr_cupti_call_id *ids, size_t count)
{
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = mr_hook_check(mr_hook.cupti.cuptiEnableCallback(1, mr_hook.subscriber,
                                                             MR_CUPTI_DRIVER_DOMAIN, ids[i]));
    }
    return ok;
}
