/*
 * Executes one trip of the loop symbolically: a register holds a sum of multiples of the values
 * that the trip began with. A register that ends as its first value plus a constant is a counter.
 */
#include "app/tools/analysis/loop_counters.h"

#include <stdlib.h>
#include <string.h>

#include "app/support/text.h"
#include "kernels/portable.h"

#define UNIFORM 256 /* UR0's number */
#define REGISTERS 512
#define MAX_TERMS 4
#define MAX_OPERANDS 8

/* Symbols from REGISTERS on are words of constant memory. Arithmetic wraps, as the GPU's does. */
struct sum {
    bool known;
    uint32_t constant;
    size_t count;
    struct {
        uint32_t symbol, times;
    } terms[MAX_TERMS];
};

static struct sum symbol_of(uint32_t symbol)
{
    return (struct sum){.known = true, .count = 1, .terms = {{symbol, 1}}};
}

/* a + times * b */
static struct sum add(struct sum a, uint32_t times, struct sum b)
{
    a.known &= b.known;
    a.constant += times * b.constant;
    for (size_t i = 0; a.known && times != 0 && i < b.count; i++) {
        size_t k = 0;
        while (k < a.count && a.terms[k].symbol != b.terms[i].symbol) {
            k++;
        }
        if (k == MAX_TERMS) {
            return (struct sum){0};
        }
        a.terms[k].times = (k < a.count ? a.terms[k].times : 0) + times * b.terms[i].times;
        a.terms[k].symbol = b.terms[i].symbol;
        a.count = MR_MAX(a.count, k + 1);
    }
    return a;
}

/* A register's number, or REGISTERS for anything else. */
static uint32_t register_of(const char *text)
{
    uint32_t base = *text == 'U' ? UNIFORM : 0;
    text += *text == 'U';
    bool numbered = text[0] == 'R' && text[1] >= '0' && text[1] <= '9';
    return numbered ? base + (uint32_t)strtoul(text + 1, NULL, 10) % UNIFORM : REGISTERS;
}

static struct sum value_of(const struct sum *registers, const char *text)
{
    struct sum zero = {.known = true};
    uint32_t sign = *text == '-' ? UINT32_MAX : 1;
    text += *text == '-';
    struct sum value = {0};
    if (register_of(text) < REGISTERS) {
        value = registers[register_of(text)];
    } else if (mr_text_starts(text, "RZ") || mr_text_starts(text, "URZ")) {
        value = zero;
    } else if (mr_text_starts(text, "0x")) {
        value = (struct sum){.known = true, .constant = (uint32_t)strtoull(text, NULL, 16)};
    } else if (mr_text_starts(text, "c[0x0][0x")) {
        value = symbol_of(REGISTERS + (uint32_t)strtoul(text + strlen("c[0x0]["), NULL, 16));
    }
    return add(zero, sign, value);
}

/* The operands, without the predicates. */
static size_t split(const char *text, const char *operands[MAX_OPERANDS])
{
    size_t count = 0;
    while (*text && count < MAX_OPERANDS) {
        const char *bare = text + strspn(text, "!U");
        if (*bare != 'P') {
            operands[count++] = text;
        }
        text += strcspn(text, ",");
        text += strspn(text, ", ");
    }
    return count;
}

static struct sum result_of(const struct mr_instruction *instruction, const struct sum *in,
                            size_t count)
{
    struct sum zero = {.known = true};
    if (strstr(instruction->opcode, ".X") || strstr(instruction->opcode, ".HI")) {
        return (struct sum){0};
    }
    if (mr_instruction_is(instruction, "MOV UMOV IADD IADD3 UIADD3 VIADD LDC LDCU ULDC R2UR")) {
        for (size_t i = 0; i < count; i++) {
            zero = add(zero, 1, in[i]);
        }
        return zero;
    }
    if (count == 3 && mr_instruction_is(instruction, "IMAD UIMAD")) {
        size_t factor = in[0].known && in[0].count == 0 ? 0 : 1;
        if (in[factor].known && in[factor].count == 0) {
            return add(in[2], in[factor].constant, in[1 - factor]);
        }
    }
    if (count == 3 && mr_instruction_is(instruction, "LEA ULEA") && in[2].count == 0) {
        return add(in[1], 1U << (in[2].constant % 32), in[0]);
    }
    return (struct sum){0};
}

static void run(struct sum *registers, const struct mr_instruction *instruction)
{
    const char *operands[MAX_OPERANDS];
    size_t count = split(instruction->operands, operands);
    uint32_t written = count > 0 ? register_of(operands[0]) : REGISTERS;
    if (written == REGISTERS || strstr(instruction->opcode, "SETP") ||
        mr_instruction_is(instruction, "FCHK WARPSYNC RET BRX BAR")) {
        return;
    }
    struct sum in[MAX_OPERANDS] = {0};
    for (size_t i = 1; i < count; i++) {
        in[i - 1] = value_of(registers, operands[i]);
    }
    struct sum result = result_of(instruction, in, count - 1);
    const char *opcode = instruction->opcode;
    bool pair = instruction->unit == MR_UNIT_FP64 || strstr(opcode, "64") || strstr(opcode, "WIDE");
    uint32_t width = strstr(opcode, ".128") ? 4 : pair ? 2 : 1;
    for (uint32_t i = 1; i < width && written + i < REGISTERS; i++) {
        registers[written + i].known = false;
    }
    registers[written] = result;
}

static bool is_unchanged(const struct sum *registers, uint32_t symbol)
{
    const struct sum *value = &registers[MR_MIN(symbol, REGISTERS - 1U)];
    return symbol >= REGISTERS || (value->known && value->constant == 0 && value->count == 1 &&
                                   value->terms[0].symbol == symbol && value->terms[0].times == 1);
}

static struct mr_loop_counter counter_of(const struct sum *registers, uint32_t number)
{
    struct sum change = add(registers[number], UINT32_MAX, symbol_of(number));
    struct mr_loop_counter counter = {(uint64_t)llabs((int32_t)change.constant), false};
    for (size_t i = 0; change.known && i < change.count; i++) {
        if (change.terms[i].times != 0) {
            change.known = counter.step == 0 && is_unchanged(registers, change.terms[i].symbol);
            counter =
                (struct mr_loop_counter){(uint64_t)llabs((int32_t)change.terms[i].times), true};
        }
    }
    return change.known ? counter : (struct mr_loop_counter){0};
}

size_t mr_loop_counters_find(const struct mr_sass_function *code,
                             const struct mr_machine_loop *loop,
                             struct mr_loop_counter counters[MR_MAX_COUNTERS])
{
    struct sum registers[REGISTERS];
    for (uint32_t i = 0; i < REGISTERS; i++) {
        registers[i] = symbol_of(i);
    }
    size_t start = 0;
    while (loop->members[start] != loop->head) {
        start++;
    }
    for (size_t i = 0; i < loop->count; i++) {
        run(registers, &code->instructions[loop->members[(start + i) % loop->count]]);
    }
    size_t count = 0;
    for (uint32_t i = 0; i < REGISTERS && count < MR_MAX_COUNTERS; i++) {
        counters[count] = counter_of(registers, i);
        count += counters[count].step > 0;
    }
    return count;
}
