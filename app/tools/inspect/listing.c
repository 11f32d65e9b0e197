/* SASS and PTX beside their source lines. */
#include "app/tools/inspect/subject.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "app/tools/analysis/flow_graph.h"
#include "app/tools/source/source.h"
#include "app/tools/toolchain/ptx.h"

static void print_source_line(const struct mr_subject *subject, const char *file, uint32_t line)
{
    const struct mr_source *source = mr_sources_find(&subject->analysis.sources, file);
    int length = 0;
    const char *text = source ? mr_source_line(source, line, &length) : "";
    g_autofree char *shown = g_strndup(text, (size_t)length); /* a script's may hold lone CRs */
    printf("  // %s:%u  %s\n", basename(file), line, g_strdelimit(shown, "\r", ' '));
}

void mr_subject_list_sass(const struct mr_subject *subject, const struct mr_kernel_analysis *kernel)
{
    const struct mr_line_info *places = subject->analysis.sass.places;
    size_t shown = MR_NONE;
    printf("\nSASS of %s; a bar marks each loop that an instruction is in:\n",
           mr_subject_kernel_name(subject, kernel));
    for (size_t i = 0; i < kernel->code->count; i++) {
        const struct mr_instruction *instruction = &kernel->code->instructions[i];
        if (instruction->label) {
            printf("%s:\n", instruction->label);
        }
        size_t place = mr_analysis_users_place(&subject->analysis, instruction->place);
        if (place != MR_NONE && place != shown) {
            print_source_line(subject, places[place].file, places[place].line);
            shown = place;
        }
        printf("    %04x  ", instruction->address);
        for (size_t k = 0; k < kernel->loop_count; k++) {
            printf("%s", mr_machine_loop_holds(&kernel->loops[k], i) ? "| " : "");
        }
        printf("%s%s\n", instruction->text, instruction->spill ? "  // spill" : "");
    }
}

/*
 * Prints the source line of a PTX .loc directive, which has a file's number, a line and a column.
 * `shown` holds the file and the line that were printed last.
 */
static void print_loc(const struct mr_subject *subject, const char *loc, unsigned long shown[2])
{
    char *rest = NULL;
    unsigned long number = strtoul(loc, &rest, 10);
    unsigned long line = strtoul(rest, NULL, 10);
    struct mr_ptx_file named;
    for (const char *ptx = subject->compiled.ptx;
         line > 0 && (number != shown[0] || line != shown[1]) && mr_ptx_take_file(&ptx, &named);) {
        if (named.number != number) {
            continue;
        }
        g_autofree char *file = mr_path_aliases_restore(&subject->compiled.aliases, named.path);
        g_autofree char *real = realpath(file, NULL);
        print_source_line(subject, real ? real : file, (uint32_t)line);
        shown[0] = number;
        shown[1] = line;
    }
}

void mr_subject_list_ptx(const struct mr_subject *subject, const struct mr_kernel_analysis *kernel)
{
    const char *whole = subject->compiled.ptx;
    struct mr_bytes ptx = mr_ptx_find_entry(whole ? (struct mr_bytes){whole, strlen(whole)}
                                                  : subject->analysis.cubin.ptx,
                                            kernel->kernel->symbol);
    if (!ptx.data) {
        printf("\nThe machine code of %s comes without its PTX.\n",
               mr_subject_kernel_name(subject, kernel));
        return;
    }
    printf("\nPTX of %s, which ptxas may unroll further%s:\n",
           mr_subject_kernel_name(subject, kernel),
           whole ? "" : " (the program keeps it without source lines)");
    unsigned long shown[2] = {0};
    while (ptx.size > 0) {
        struct mr_bytes line = mr_ptx_take_line(&ptx);
        while (line.size > 0 && line.data[0] == '\t') {
            line = mr_bytes_part(line, 1, line.size - 1);
        }
        if (whole && mr_text_starts(line.data, ".loc\t")) {
            print_loc(subject, line.data + strlen(".loc\t"), shown);
        } else if (line.size > 0) {
            printf("%s%.*s\n", line.data[line.size - 1] == ':' ? "" : "    ", (int)line.size,
                   line.data);
        }
    }
}
