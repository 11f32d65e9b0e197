#include "app/tools/analysis/findings/ptx_function.h"

#include <stdlib.h>
#include <string.h>

#include "app/support/sorted.h"
#include "app/support/text.h"
#include "app/tools/analysis/flow_graph.h"
#include "app/tools/toolchain/ptx.h"

#define SPACES " \t\r\n"

/* A function's heading, and all lines up to the next heading. */
struct part {
    uint32_t line;
    struct mr_ptx_function function; /* only its text, until it is needed */
};

struct mr_ptx_module {
    GArray *parts;
};

static bool is_heading(struct mr_bytes line)
{
    return line.size > 0 && line.data[0] == '.' &&
           (memmem(line.data, line.size, ".entry ", 7) ||
            memmem(line.data, line.size, ".func ", 6));
}

static void destroy_part(void *part)
{
    struct mr_ptx_function *function = &((struct part *)part)->function;
    for (size_t i = 0; i < function->count; i++) {
        g_free(function->statements[i].words);
    }
    for (size_t i = 0; i < function->loop_count; i++) {
        g_free(function->loops[i].members);
    }
    g_free(function->statements);
    g_free(function->loops);
    g_clear_pointer(&function->writers, g_hash_table_unref);
    g_clear_pointer(&function->strings, g_string_chunk_free);
}

struct mr_ptx_module *mr_ptx_module_new(struct mr_bytes text)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    g_array_set_clear_func(parts, destroy_part);
    for (uint32_t number = 1; text.data && text.size > 0; number++) {
        struct mr_bytes line = mr_ptx_take_line(&text);
        if (is_heading(line)) {
            struct part part = {number, {.text = line}};
            g_array_append_val(parts, part);
        } else if (parts->len > 0) {
            struct mr_bytes *last =
                &g_array_index(parts, struct part, parts->len - 1).function.text;
            last->size = (size_t)(text.data - last->data);
        }
    }
    return g_memdup2(&(struct mr_ptx_module){parts}, sizeof(struct mr_ptx_module));
}

void mr_ptx_module_free(struct mr_ptx_module *module)
{
    g_array_unref(module->parts);
    g_free(module);
}

bool mr_ptx_statement_is(const struct mr_ptx_statement *statement, const char *opcodes)
{
    return mr_text_among(statement->opcode, strcspn(statement->opcode, "."), opcodes);
}

/* The function's text with newlines and without comments, for the caller to free. */
static char *plain_text(struct mr_bytes text)
{
    GString *plain = g_string_sized_new(text.size);
    while (text.size > 0) {
        struct mr_bytes line = mr_ptx_take_line(&text);
        const char *comment = memmem(line.data, line.size, "//", 2);
        g_string_append_len(plain, line.data, comment ? comment - line.data : (gssize)line.size);
        g_string_append_c(plain, '\n');
    }
    return g_string_free(plain, FALSE);
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || (text[length] && strchr("_$%.-", text[length])) ||
           mr_text_starts(text + length, "::")) {
        length += text[length] == ':' ? 2 : 1;
    }
    return length;
}

static const char *take_word(struct mr_ptx_function *function, const char **at)
{
    *at += strspn(*at, SPACES "@!");
    size_t length = word_length(*at);
    *at += length;
    return g_string_chunk_insert_len(function->strings, *at - length, (gssize)length);
}

/* Reads up to the semicolon. The first operand is written, unless it is an address or a label. */
static struct mr_ptx_statement take_statement(struct mr_ptx_function *function, const char **at)
{
    struct mr_ptx_statement statement = {.target = MR_NONE, .loop = MR_NONE};
    statement.is_negated = mr_text_starts(*at, "@!");
    statement.guard = **at == '@' ? take_word(function, at) : NULL;
    statement.opcode = take_word(function, at);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    bool writes = !mr_ptx_statement_is(&statement, "bra brx call bar barrier nanosleep");
    bool in_address = false;
    for (int depth = 0; **at && **at != ';';) {
        if (word_length(*at) > 0) {
            const char *word = take_word(function, at);
            g_ptr_array_add(words, (char *)word);
            statement.address = in_address && !statement.address ? word : statement.address;
            statement.written += writes;
            continue;
        }
        char sign = *(*at)++;
        depth += (sign == '{') - (sign == '}');
        in_address |= sign == '[';
        writes &= !in_address && (sign != ',' || depth > 0);
    }
    statement.words = (const char **)g_ptr_array_steal(words, &statement.word_count);
    return statement;
}

static void read_statements(struct mr_ptx_function *function, const char *text, uint32_t line)
{
    g_autoptr(GArray) statements = g_array_new(FALSE, FALSE, sizeof *function->statements);
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const char *counted = text;
    int depth = 1;
    for (const char *at = strchr(text, '{'); at && at[0] && *++at && depth > 0;) {
        size_t length = word_length(at);
        size_t colon = length + strspn(at + length, " ");
        if (length > 0 && at[colon] == ':') {
            size_t index = statements->len;
            g_hash_table_insert(labels, g_strndup(at, length), g_memdup2(&index, sizeof index));
            at += colon;
        } else if (*at == '.') {
            at += strcspn(at, ";\n");
        } else if (length > 0 || *at == '@') {
            for (; counted < at; counted++) {
                line += *counted == '\n';
            }
            struct mr_ptx_statement statement = take_statement(function, &at);
            statement.line = line;
            g_array_append_val(statements, statement);
        } else {
            depth += (*at == '{') - (*at == '}');
        }
    }
    function->statements = g_array_steal(statements, &function->count);
    for (size_t i = 0; i < function->count; i++) {
        struct mr_ptx_statement *branch = &function->statements[i];
        const size_t *target = mr_ptx_statement_is(branch, "bra") && branch->word_count == 1
                                   ? g_hash_table_lookup(labels, branch->words[0])
                                   : NULL;
        branch->target = target && *target < function->count ? *target : MR_NONE;
    }
}

size_t mr_ptx_function_next(const struct mr_ptx_function *function, size_t statement)
{
    const struct mr_ptx_statement *now = &function->statements[statement];
    bool ends = !now->guard && mr_ptx_statement_is(now, "bra ret exit trap");
    return ends || statement + 1 == function->count ? MR_NONE : statement + 1;
}

/* Dresses the statements up as machine code, whose loops the flow graph can find. */
static void find_loops(struct mr_ptx_function *function)
{
    g_autofree struct mr_instruction *instructions = g_new0(struct mr_instruction, function->count);
    for (size_t i = 0; i < function->count; i++) {
        instructions[i] =
            (struct mr_instruction){.operands = "", .target = function->statements[i].target};
        if (mr_ptx_function_next(function, i) == MR_NONE) {
            strcpy(instructions[i].opcode, "EXIT");
        }
    }
    struct mr_sass_function code = {.instructions = instructions, .count = function->count};
    struct mr_kernel_analysis graph = {.code = &code};
    mr_flow_graph_find_loops(&graph);
    function->loops = graph.loops;
    function->loop_count = graph.loop_count;
    for (size_t loop = 0; loop < graph.loop_count; loop++) {
        for (size_t i = 0; i < graph.loops[loop].count; i++) {
            function->statements[graph.loops[loop].members[i]].loop = loop;
        }
    }
}

static void find_writers(struct mr_ptx_function *function)
{
    function->writers =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < function->count; i++) {
        struct mr_ptx_statement *statement = &function->statements[i];
        for (size_t k = 0; k < statement->written; k++) {
            GPtrArray *writers = g_hash_table_lookup(function->writers, statement->words[k]);
            if (!writers) {
                writers = g_ptr_array_new();
                g_hash_table_insert(function->writers, (char *)statement->words[k], writers);
            }
            g_ptr_array_add(writers, statement);
        }
    }
}

/* A heading is `.entry NAME(` or `.func (RESULT) NAME(`, after any words for its linkage. */
static void read_function(struct mr_ptx_function *function, uint32_t line)
{
    g_autofree char *text = plain_text(function->text);
    const char *at = text;
    function->strings = g_string_chunk_new(4096);
    do {
        function->name = take_word(function, &at);
        function->is_kernel |= strcmp(function->name, ".entry") == 0;
        at += strspn(at, SPACES);
        at += *at == '(' && strchr(at, ')') ? strcspn(at, ")") + 1 : 0;
    } while (*function->name == '.');
    read_statements(function, text, line);
    find_loops(function);
    find_writers(function);
}

const struct mr_ptx_function *mr_ptx_module_function_at(struct mr_ptx_module *module, uint32_t line)
{
    struct part *parts = (struct part *)(void *)module->parts->data;
    size_t after = 0;
    MR_SORTED_FIND(after, module->parts->len, parts[after].line <= line);
    if (after > 0 && !parts[after - 1].function.strings) {
        read_function(&parts[after - 1].function, parts[after - 1].line);
    }
    return after > 0 ? &parts[after - 1].function : NULL;
}

const struct mr_ptx_statement *mr_ptx_function_statement_at(const struct mr_ptx_function *function,
                                                            uint32_t line)
{
    size_t after = 0;
    MR_SORTED_FIND(after, function->count, function->statements[after].line <= line);
    return after > 0 ? &function->statements[after - 1] : NULL;
}

bool mr_ptx_function_nests(const struct mr_ptx_function *function, size_t outer, size_t inner)
{
    while (inner != MR_NONE && inner != outer) {
        inner = function->loops[inner].parent;
    }
    return inner != MR_NONE;
}

unsigned long mr_ptx_function_number(const struct mr_ptx_function *function, const char *before)
{
    struct mr_bytes text = function->text;
    const char *at = memmem(text.data, text.size, before, strlen(before));
    unsigned long number = 0;
    for (at = at ? at + strlen(before) : NULL;
         at && at < text.data + text.size && g_ascii_isdigit(*at); at++) {
        number = 10 * number + (unsigned long)(*at - '0');
    }
    return number;
}
