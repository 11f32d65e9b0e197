/*
 * A loop is a strongly connected part of the flow graph; cutting the edges into its head leaves the
 * loops inside it. A backward branch alone is no loop: compilers move rare paths to the end.
 */
#include "app/tools/analysis/flow_graph.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/portable.h"

struct node {
    size_t loop; /* the innermost found so far */
    size_t order, low, from;
    size_t edges_done;
    bool on_stack, is_head;
};

struct search {
    struct mr_kernel_analysis *kernel;
    struct node *nodes;
    size_t *stack, height, visits;
    size_t region; /* the loop that is being split, or MR_NONE for the whole function */
    GArray *loops;
};

/* Edge 0 falls through, edge 1 is the branch, and the rest are the cases of a `switch`. */
static size_t successor(const struct mr_sass_function *code, size_t at, size_t edge)
{
    const struct mr_instruction *instruction = &code->instructions[at];
    if (edge > 0) {
        size_t to =
            edge == 1 ? instruction->target : code->cases[instruction->first_case + edge - 2];
        return to < code->count ? to : MR_NONE;
    }
    /* A branch with operands before its label is conditional too. */
    bool jumps = instruction->case_count > 0 ||
                 (instruction->target != MR_NONE && instruction->operands[0] == '.');
    bool ends = !instruction->predicated && (jumps || mr_instruction_is(instruction, "EXIT RET"));
    if (ends || at + 1 == code->count || code->instructions[at + 1].starts_function) {
        return MR_NONE;
    }
    return at + 1;
}

static int by_value(const void *a, const void *b)
{
    size_t left = *(const size_t *)a;
    size_t right = *(const size_t *)b;
    return (left > right) - (left < right);
}

bool mr_machine_loop_holds(const struct mr_machine_loop *loop, size_t instruction)
{
    return bsearch(&instruction, loop->members, loop->count, sizeof instruction, by_value);
}

size_t mr_flow_graph_count_inner(const struct mr_kernel_analysis *kernel, size_t index,
                                 size_t source)
{
    size_t count = 0;
    for (size_t i = index; i < kernel->loop_count; i++) {
        const struct mr_machine_loop *inner = &kernel->loops[i];
        count += inner->parent == index && inner->source != MR_NONE &&
                 (source == MR_NONE || inner->source == source);
    }
    return count;
}

size_t mr_flow_graph_decider(const struct mr_sass_function *code,
                             const struct mr_machine_loop *loop, size_t instruction)
{
    const struct mr_instruction *branch = &code->instructions[instruction];
    const char *predicate = branch->operands + (*branch->operands == '!');
    bool is_uniform = branch->target != MR_NONE && g_str_has_prefix(predicate, "UP");
    for (size_t i = loop->count; is_uniform && i-- > 0;) {
        const char *written = code->instructions[loop->members[i]].operands;
        if (loop->members[i] < instruction &&
            code->instructions[loop->members[i]].target == MR_NONE &&
            strncmp(written, predicate, strcspn(predicate, ",") + 1) == 0) {
            return loop->members[i];
        }
    }
    return instruction;
}

bool mr_flow_graph_steers(const struct mr_sass_function *code, const struct mr_machine_loop *loop,
                          size_t instruction)
{
    const struct mr_instruction *branch = &code->instructions[instruction];
    if (branch->target == MR_NONE) {
        return mr_instruction_is(branch, "EXIT");
    }
    size_t next = successor(code, instruction, 0);
    return branch->target == loop->head || !mr_machine_loop_holds(loop, branch->target) ||
           (next != MR_NONE && !mr_machine_loop_holds(loop, next));
}

/* Pops the stack down to `head`: a strongly connected part, which is recorded if it is a loop. */
static void take_part(struct search *search, size_t head)
{
    struct mr_kernel_analysis *kernel = search->kernel;
    size_t top = search->height;
    do {
        search->nodes[search->stack[--search->height]].on_stack = false;
    } while (search->stack[search->height] != head);
    size_t count = top - search->height;
    if (count == 1 &&
        (kernel->code->instructions[head].target != head || search->nodes[head].is_head)) {
        return;
    }
    size_t *members = g_memdup2(search->stack + search->height, count * sizeof *members);
    struct mr_machine_loop loop = {members, count, head, .parent = search->region,
                                   .source = MR_NONE};
    for (size_t i = 0; i < count; i++) {
        search->nodes[members[i]].loop = search->loops->len;
        loop.mix[kernel->code->instructions[members[i]].unit]++;
        loop.bytes += kernel->code->instructions[members[i]].bytes;
    }
    qsort(members, count, sizeof *members, by_value);
    g_array_append_val(search->loops, loop);
}

static void enter(struct search *search, size_t at, size_t from)
{
    struct node *node = &search->nodes[at];
    node->order = node->low = ++search->visits;
    node->from = from;
    node->on_stack = true;
    search->stack[search->height++] = at;
}

/* Tarjan's search, with no recursion: a kernel can have 100,000 instructions in a row. */
static void search_from(struct search *search, size_t at)
{
    enter(search, at, MR_NONE);
    while (at != MR_NONE) {
        struct node *node = &search->nodes[at];
        if (node->edges_done == 2 + search->kernel->code->instructions[at].case_count) {
            if (node->low == node->order) {
                take_part(search, at);
            }
            at = node->from;
            if (at != MR_NONE) {
                search->nodes[at].low = MR_MIN(search->nodes[at].low, node->low);
            }
            continue;
        }
        size_t next = successor(search->kernel->code, at, node->edges_done++);
        if (next == MR_NONE || search->nodes[next].loop != search->region ||
            search->nodes[next].is_head) {
            continue;
        }
        if (search->nodes[next].order == 0) {
            enter(search, next, at);
            at = next;
        } else if (search->nodes[next].on_stack) {
            node->low = MR_MIN(node->low, search->nodes[next].order);
        }
    }
}

void mr_flow_graph_find_loops(struct mr_kernel_analysis *kernel)
{
    size_t count = kernel->code->count;
    struct node *nodes = g_new0(struct node, count);
    g_autoptr(GArray) loops = g_array_new(FALSE, FALSE, sizeof *kernel->loops);
    struct search search = {kernel, nodes, g_new0(size_t, count), .region = MR_NONE,
                            .loops = loops};
    for (size_t i = 0; i < count; i++) {
        nodes[i].loop = MR_NONE;
    }
    for (size_t i = 0; i < count; i++) {
        if (nodes[i].order == 0) {
            search_from(&search, i);
        }
    }
    for (search.region = 0; search.region < loops->len; search.region++) {
        const struct mr_machine_loop *loop =
            &g_array_index(loops, struct mr_machine_loop, search.region);
        for (size_t i = 0; i < loop->count; i++) {
            nodes[loop->members[i]] = (struct node){.loop = search.region};
        }
        nodes[loop->head].is_head = true;
        search_from(&search, loop->head);
    }
    g_free(nodes);
    g_free(search.stack);
    kernel->loops = g_array_steal(loops, &kernel->loop_count);
}
