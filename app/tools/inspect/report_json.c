#include "app/tools/inspect/subject.h"

#include "app/support/json_text.h"
#include "app/tools/analysis/hot_loop.h"
#include "app/tools/source/source.h"

/* Zero stands for "unknown". */
static json_t *count_or_null(uint64_t count)
{
    return count ? json_integer((json_int_t)count) : json_null();
}

static json_t *machine_loop_json(const struct mr_kernel_analysis *kernel,
                                 const struct mr_machine_loop *loop, bool is_hot)
{
    json_t *mix = json_object();
    for (enum mr_unit unit = 0; unit < MR_UNIT_COUNT; unit++) {
        json_object_set_new(mix, mr_unit_name(unit), json_integer((json_int_t)loop->mix[unit]));
    }
    json_t *object =
        json_pack("{s:o?, s:o, s:s, s:o, s:I, s:I, s:I, s:o?, s:b, s:o}", "file",
                  mr_json_text(loop->file), "line", count_or_null(loop->line), "role",
                  mr_loop_role_name(loop->role), "copies", count_or_null(loop->copies),
                  "instructions", (json_int_t)loop->count, "bytes", (json_int_t)loop->bytes,
                  "address", (json_int_t)kernel->code->instructions[loop->head].address, "parent",
                  loop->parent == MR_NONE ? NULL : json_integer((json_int_t)loop->parent), "hot",
                  is_hot, "mix", mix);
    json_object_set_new(object, "source_loop",
                        loop->source == MR_NONE ? json_null()
                                                : json_integer((json_int_t)loop->source));
    uint32_t updates = mr_mandelbrot_updates(kernel->code, loop);
    if (updates > 0) {
        json_object_set_new(object, "updates", json_integer(updates));
    }
    return object;
}

static json_t *source_loop_json(const struct mr_source_loop *loop)
{
    long asked = loop->written->asked;
    json_t *call = loop->call ? json_pack("{s:o?, s:I}", "file", mr_json_text(loop->call->file),
                                          "line", (json_int_t)loop->call->line)
                              : NULL;
    return json_pack("{s:o?, s:I, s:s, s:o, s:o, s:o?}", "file", mr_json_text(loop->file), "line",
                     (json_int_t)loop->line, "fate", mr_loop_unrolling_name(loop->unrolling),
                     "copies", count_or_null(loop->copies), "pragma",
                     asked == MR_ASKED_NOTHING ? json_null()
                     : asked > 0               ? json_sprintf("%ld", asked)
                                 : json_string(asked == MR_ASKED_FULL ? "full" : "unknown"),
                     "called_from", call);
}

static json_t *occupancy_json(const struct mr_subject *subject,
                              const struct mr_kernel_analysis *kernel)
{
    json_t *rows = json_array();
    struct mr_occupancy found;
    for (size_t i = 0; mr_subject_occupancy(&found, subject, kernel, i); i++) {
        json_array_append_new(
            rows, json_pack("{s:I, s:I, s:f, s:s, s:o}", "threads", (json_int_t)found.threads,
                            "blocks", (json_int_t)found.blocks, "share", found.share, "limit",
                            mr_occupancy_limit_name(found.limit), "next_registers",
                            count_or_null((uint64_t)found.next_registers)));
    }
    return rows;
}

static json_t *kernel_json(const struct mr_subject *subject,
                           const struct mr_kernel_analysis *kernel)
{
    json_t *loops = json_array();
    json_t *source_loops = json_array();
    json_t *findings = json_array();
    json_t *parameters = json_array();
    const struct mr_machine_loop *hot = mr_hot_loop_find(kernel);
    const struct mr_cubin_kernel *facts = kernel->kernel;
    for (size_t i = 0; i < kernel->loop_count; i++) {
        json_array_append_new(
            loops, machine_loop_json(kernel, &kernel->loops[i], hot == &kernel->loops[i]));
    }
    for (size_t i = 0; i < kernel->source_loop_count; i++) {
        json_array_append_new(source_loops, source_loop_json(&kernel->source_loops[i]));
    }
    for (size_t i = 0; i < kernel->finding_count; i++) {
        const struct mr_finding *finding = &kernel->findings[i];
        json_array_append_new(findings, json_pack("{s:s, s:o?, s:o, s:o}", "kind", finding->kind,
                                                  "file", mr_json_text(finding->file), "line",
                                                  count_or_null(finding->line), "text",
                                                  mr_json_text(finding->sentence)));
    }
    for (size_t i = 0; i < facts->parameter_count; i++) {
        json_array_append_new(parameters, json_integer(facts->parameter_bytes[i]));
    }
    return json_pack("{s:s, s:s, s:i, s:I, s:I, s:I, s:I, s:o, s:o, s:o, s:o, s:o, s:I, s:o, s:s}",
                     "name", mr_subject_kernel_name(subject, kernel), "symbol", facts->symbol,
                     "registers", facts->registers, "stack_bytes", (json_int_t)facts->stack_bytes,
                     "spill_bytes", (json_int_t)kernel->spill_bytes, "instructions",
                     (json_int_t)kernel->code->count, "code_bytes", (json_int_t)facts->code_bytes,
                     "code_hash", json_sprintf("%016llx", (unsigned long long)facts->hash),
                     "parameter_bytes", parameters, "loops", loops, "source_loops", source_loops,
                     "findings", findings, "shared_bytes", (json_int_t)facts->shared_bytes,
                     "occupancy", occupancy_json(subject, kernel), "arch", subject->arch);
}

void mr_subject_add_json(const struct mr_subject *subject, json_t *document)
{
    json_object_update_new(
        document, json_pack("{s:o?, s:s, s:s*}", "compiler", mr_json_text(subject->compiler),
                            "arch", subject->arch, "note", *subject->note ? subject->note : NULL));
    if (!json_object_get(document, "kernels")) {
        json_object_set_new(document, "kernels", json_array());
    }
    for (size_t i = 0; i < subject->analysis.kernel_count; i++) {
        json_array_append_new(json_object_get(document, "kernels"),
                              kernel_json(subject, &subject->analysis.kernels[i]));
    }
}
