#include "app/tools/analysis/mandelbrot_updates.h"

#include <stdio.h>
#include <string.h>

#include "app/support/text.h"

/* Every form of the update has one fma(-y, y, cr), and nothing else squares with a minus sign. */
static bool starts_an_update(const struct mr_instruction *instruction)
{
    char a[24];
    char b[24];
    if (!mr_instruction_is(instruction, "DFMA") ||
        sscanf(instruction->operands, "%*[^,], %23[^,], %23[^,]", a, b) != 2) {
        return false;
    }
    a[strcspn(a, ".")] = b[strcspn(b, ".")] = '\0';
    return (*a == '-' && strcmp(a + 1, b) == 0) || (*b == '-' && strcmp(a, b + 1) == 0);
}

uint32_t mr_mandelbrot_updates(const struct mr_sass_function *code,
                               const struct mr_machine_loop *loop)
{
    uint32_t updates = 0;
    for (size_t i = 0; mr_text_starts(code->symbol, "mr_mandelbrot_") && i < loop->count; i++) {
        updates += starts_an_update(&code->instructions[loop->members[i]]);
    }
    return updates;
}
