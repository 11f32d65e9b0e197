#include "app/explorer/viewer/worker/job.h"

#include <glib.h>
#include <stdlib.h>

static const struct mr_job_type no_job = {.runs_beside_export = true};

#define ROW(kind, type) &(type),
const struct mr_job_type *const mr_job_types[MR_JOB_COUNT] = {&no_job, MR_JOBS(ROW)};

void *mr_job_kept(struct mr_job_context *context, enum mr_job_kind kind, size_t bytes)
{
    if (!context->kept[kind]) {
        context->kept[kind] = g_malloc0(bytes);
    }
    return context->kept[kind];
}

void mr_job_result_destroy(struct mr_job_result *result)
{
    const struct mr_job_type *type = mr_job_types[result->request.kind];
    if (result->data && type->destroy_data) {
        type->destroy_data(result->data);
    }
    free(result->data);
    result->data = NULL;
}
