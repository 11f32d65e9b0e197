#include "app/explorer/bench/user_bench.h"

#include <string.h>

#include "app/support/console.h"

void mr_user_bench_add(struct mr_race_report *report, const struct mr_user_command *user,
                       const struct mr_race *race, struct mr_size size)
{
    if (!user->variant) {
        return;
    }
    const char *name = user->variant->name;
    size_t index = mr_variant_index(user->variant);
    json_object_set_new(report->document, "user_loop", mr_user_version_json(user->version));
    if (!race->ran[index]) {
        mr_say("%s works in doubles, and this view is too deep for them", name);
        return;
    }
    struct mr_user_outcome outcome = {race->trial.measurements[index].correct,
                                      race->wrong_pixels[index], mr_size_pixels(size)};
    json_t *rows = json_object_get(report->document, "results");
    for (size_t i = json_array_size(rows); i-- > 0;) {
        json_t *row = json_array_get(rows, i);
        if (strcmp(json_string_value(json_object_get(row, "kernel")), name) == 0) {
            json_object_update_new(row, mr_user_outcome_json(user->version, outcome));
            break;
        }
    }
    if (report->prints_table) {
        struct mr_error remarks = mr_user_version_remarks(user->version);
        printf("  %s: %s%s%s\n", name, mr_user_outcome_reason(user->version, outcome).message,
               remarks.message[0] ? ". " : "", remarks.message);
    }
}
