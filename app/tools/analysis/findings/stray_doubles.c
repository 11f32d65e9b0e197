/*
 * A statement is blamed if its machine code computes in double between a conversion to double and
 * one back, and its text has a literal or a call that explains it. Where the user wrote `double`,
 * it is meant.
 */
#include "app/tools/analysis/findings/stray_doubles.h"

#include <float.h>
#include <string.h>

#include "app/support/text.h"
#include "kernels/portable.h"

#define MATH_CONSTANTS                                                                             \
    "M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 "       \
    "M_SQRT1_2 CUDART_PI"
/* Each has a twin for floats, whose name ends in f. */
#define MATH_FUNCTIONS                                                                             \
    "pow sqrt rsqrt cbrt exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan asin acos atan "    \
    "atan2 sinh cosh tanh erf hypot fmod fmin fmax fma floor ceil round"
#define INTEGERS "int unsigned long short size_t int32_t uint32_t int64_t uint64_t uint"
#define MAX_NAMED 4

enum { WIDENS = 1, COMPUTES = 2, NARROWS = 4, CALLS_POW = 8, IS_MEANT = 16 };

/* A statement of the source that has FP64 instructions, as its first and last token. */
struct statement {
    const struct mr_source *source;
    size_t first, last;
    unsigned does;
};

static unsigned what_it_does(const struct mr_instruction *instruction)
{
    const char *wide = strstr(instruction->opcode, ".F64");
    if (mr_instruction_is(instruction, "CALL")) {
        return strstr(instruction->operands, "__internal_accurate_pow") ? COMPUTES | CALLS_POW : 0;
    }
    if (mr_instruction_is(instruction, "F2F") && wide && strstr(wide, ".F32")) {
        return WIDENS;
    }
    return wide && mr_instruction_is(instruction, "I2F")       ? WIDENS
           : wide && mr_instruction_is(instruction, "F2F F2I") ? NARROWS
           : mr_instruction_is(instruction, "DSETP")           ? COMPUTES | NARROWS
           : instruction->unit == MR_UNIT_FP64                 ? COMPUTES
                                                               : 0;
}

/* Whether the function loads or stores doubles, other than printf's and the math library's. */
static bool has_double_data(const struct mr_ptx_function *function)
{
    g_autoptr(GHashTable) doubles = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < function->count; i++) {
        const struct mr_ptx_statement *statement = &function->statements[i];
        const char *type = strstr(statement->opcode, ".f64");
        /* A conversion has two types: that of its result, and then that of its operand. */
        bool converts = type && mr_ptx_statement_is(statement, "cvt");
        for (size_t k = 0; type && k < statement->word_count; k++) {
            if (*statement->words[k] == '%' && statement->words[k] != statement->address &&
                (!converts || (k == 0) == (type[4] != '\0'))) {
                g_hash_table_add(doubles, (char *)statement->words[k]);
            }
        }
    }
    for (size_t i = 0; i < function->count; i++) {
        const struct mr_ptx_statement *access = &function->statements[i];
        bool moves_double = false;
        for (size_t k = 0; access->address && k < access->word_count; k++) {
            moves_double |= g_hash_table_contains(doubles, access->words[k]);
        }
        if (moves_double && strstr(access->opcode, "64") && !strstr(access->opcode, ".param") &&
            !strstr(access->opcode, ".local")) {
            g_auto(mr_origins) address = mr_origins_new(function);
            mr_origins_add(&address, access, access->address);
            if (!mr_origins_mention(&address, "__cudart_")) {
                return true;
            }
        }
    }
    return false;
}

static bool is_double_parameter(const struct mr_ptx_statement *load)
{
    return mr_text_starts(load->opcode, "ld.param") && load->address && load->written > 0 &&
           mr_text_starts(load->words[0], "%fd") && !mr_text_starts(load->address, "retval");
}

/* Widens a line to whole statements. A `for`'s heading counts as three. */
static struct statement statement_at(const struct mr_source *source, uint32_t line)
{
    size_t first = mr_source_line_start(source, line);
    size_t last = MR_MAX(mr_source_line_start(source, line + 1), first + 1) - 1;
    while (first > 0 && !mr_source_is(source, first - 1, "; { } else") &&
           !(mr_source_is(source, first - 1, ")") && source->tokens[first].kind == MR_TOKEN_NAME)) {
        first--;
    }
    while (last + 1 < source->token_count && !mr_source_is(source, last, "; { }") &&
           !(mr_source_is(source, last, ")") && source->tokens[last + 1].kind == MR_TOKEN_NAME)) {
        last++;
    }
    return (struct statement){source, first, last, 0};
}

static bool is_double_literal(const char *text, size_t length)
{
    g_autofree char *number = g_strndup(text, length);
    return g_regex_match_simple("^((\\d+\\.\\d*|\\.\\d+)([eE][-+]?\\d+)?|\\d+[eE][-+]?\\d+)$",
                                number, G_REGEX_RAW, 0);
}

/* Whether the name is a macro for a double, such as M_PI or `#define DT (1.0 / 60)`. */
static bool is_double_macro(const struct mr_sources *sources, const struct mr_token *name)
{
    bool is_double = mr_text_among(name->text, name->length, MATH_CONSTANTS);
    for (const struct mr_source *source = sources->first; source; source = source->next) {
        for (size_t i = 0; i < source->define_count; i++) {
            const struct mr_define *define = &source->defines[i];
            if (define->value && mr_tokens_equal(&define->name, name)) {
                g_autofree char *value = g_strndup(define->value, define->value_length);
                is_double = g_regex_match_simple("^(?!.*float).*(?<![\\w.])(\\d+\\.\\d*|\\.\\d+|"
                                                 "\\d+(?=[eE]))([eE][-+]?\\d+)?(?![\\w.])",
                                                 value, G_REGEX_RAW, 0);
            }
        }
    }
    return is_double;
}

/* The type's last word, if the name at `at` is being declared; or else 0. */
static size_t type_before(const struct mr_source *source, size_t at)
{
    if (mr_source_is(source, at - 1, ",")) { /* as in `double a = 0, b` */
        while (at > 1 && !mr_source_is(source, at - 1, "; { } (")) {
            at = MR_MIN(at - 1, source->tokens[at - 1].partner);
        }
        at += mr_source_is(source, at, "const constexpr") + 1U;
        return source->tokens[at].kind == MR_TOKEN_NAME ? at - 1 : 0;
    }
    bool is_declared = source->tokens[at - 1].kind == MR_TOKEN_NAME &&
                       !mr_source_is(source, at - 1, "return else");
    return !is_declared ? 0 : mr_source_is(source, at - 1, "using") ? at + 2 : at - 1;
}

/* The type's last word in the nearest declaration of the name at `use`; or 0. */
static size_t find_type(const struct mr_source *source, size_t use)
{
    const struct mr_token *tokens = source->tokens;
    for (size_t at = use; at > 0; at--) {
        if (tokens[at].partner < at && mr_source_is(source, at, "}") &&
            mr_source_is(source, tokens[at].partner - 1, ")")) {
            at = MR_MAX(tokens[tokens[at].partner - 1].partner,
                        (size_t)1); /* a block that has ended */
        } else if (mr_tokens_equal(&tokens[at], &tokens[use]) && type_before(source, at)) {
            return type_before(source, at);
        }
    }
    return 0;
}

enum name_kind { OTHER_NAME, DOUBLE_CONSTANT, DOUBLE_VARIABLE };

static enum name_kind kind_of_name(const struct mr_source *source, size_t use)
{
    size_t type = find_type(source, use);
    size_t meaning =
        type && !mr_source_is(source, type, "double float int") && type < source->token_count
            ? find_type(source, type)
            : 0;
    if (!type || !mr_source_is(source, meaning ? meaning : type, "double")) {
        return OTHER_NAME;
    }
    bool is_constant = mr_source_is(source, type - 1, "const constexpr") &&
                       mr_source_is(source, type + 2, "=") && mr_source_is(source, type + 4, ";") &&
                       source->tokens[type + 3].kind == MR_TOKEN_NUMBER;
    return is_constant ? DOUBLE_CONSTANT : DOUBLE_VARIABLE;
}

/* Whether the token may be part of a constant such as `2 * M_PI / 3`. */
static bool is_in_constant(const struct mr_source *source, size_t at)
{
    return at < source->token_count && (source->tokens[at].kind == MR_TOKEN_NUMBER ||
                                        mr_source_is(source, at, "+ - * / " MATH_CONSTANTS));
}

/* Whether the constant is converted at once, as in `(float)0.9`, `T(1.0 / 3)` or `x = 0.9;`. */
static bool is_converted(const struct mr_source *source, size_t at)
{
    if (mr_source_is(source, at - 1, ")") && mr_source_is(source, at - 2, "float")) {
        return true;
    }
    size_t before = at;
    size_t after = at;
    do {
        for (before--; is_in_constant(source, before);) {
            before--;
        }
        for (after++; is_in_constant(source, after);) {
            after++;
        }
        if (!mr_source_is(source, before, "(") || source->tokens[before].partner != after) {
            return mr_source_is(source, before, "=") && mr_source_is(source, after, "; ,");
        }
    } while (mr_source_is(source, before - 1, "( + - * /"));
    return mr_source_is(source, before - 1, ")") ||
           (mr_source_is(source, before - 1, ">") && mr_source_is(source, before - 3, "<")) ||
           (before > 0 && source->tokens[before - 1].kind == MR_TOKEN_NAME &&
            !mr_source_is(source, before - 1, "return " MATH_FUNCTIONS));
}

/* The causes in a statement, and what to write for each. */
struct blame {
    GPtrArray *causes, *cures;
    size_t token; /* of the first */
};

static void blame(struct blame *found, size_t at, const char *cause, const char *cure)
{
    if (!g_ptr_array_find_with_equal_func(found->causes, cause, g_str_equal, NULL)) {
        found->token = found->causes->len == 0 ? at : found->token;
        g_ptr_array_add(found->causes, g_strdup(cause));
        g_ptr_array_add(found->cures, g_strdup(cure));
    }
}

static void blame_word(struct blame *found, const struct mr_source *source, size_t at,
                       const char *before, const char *after)
{
    g_autofree char *word = g_strndup(source->tokens[at].text, source->tokens[at].length);
    g_autofree char *cure = g_strconcat(before, word, after, NULL);
    blame(found, at, word, cure);
}

/* Where macros were expanded, a literal may not be on the line as the user sees it. */
static void blame_literal(struct blame *found, const struct mr_source *source, size_t at)
{
    int length = 0;
    const char *start = mr_source_line(source, source->tokens[at].line, &length);
    g_autofree char *line = g_strndup(start, (size_t)length);
    g_autofree char *literal = g_strndup(source->tokens[at].text, source->tokens[at].length);
    const char *name = strstr(line, "M_");
    bool is_named = name && strlen(literal) > 20 &&
                    mr_text_among(name, mr_source_word_length(name), MATH_CONSTANTS);
    if (strstr(line, literal)) {
        blame_word(found, source, at, "", "f");
        return;
    }
    g_autofree char *cause = is_named ? g_strndup(name, mr_source_word_length(name))
                                      : g_strconcat("a macro's ", literal, NULL);
    g_autofree char *cure =
        is_named ? g_strconcat("(float)", cause, NULL) : g_strconcat(literal, "f", NULL);
    blame(found, at, cause, cure);
}

/* Blames literals and constants. False if the statement has a double that the user asked for. */
static bool blame_numbers(struct blame *found, const struct mr_sources *sources,
                          const struct statement *statement)
{
    const struct mr_source *source = statement->source;
    for (size_t at = MR_MAX(statement->first, (size_t)3); at <= statement->last; at++) {
        const struct mr_token *token = &source->tokens[at];
        enum name_kind kind = token->kind == MR_TOKEN_NAME ? kind_of_name(source, at) : OTHER_NAME;
        if (mr_source_is(source, at, "double") || kind == DOUBLE_VARIABLE) {
            return false;
        }
        if (is_converted(source, at)) {
            continue;
        }
        if (token->kind == MR_TOKEN_NUMBER && is_double_literal(token->text, token->length)) {
            double size = g_ascii_strtod(token->text, NULL);
            if (size > (double)FLT_MAX || (size > 0 && size < (double)FLT_MIN)) {
                return false;
            }
            blame_literal(found, source, at);
        } else if (kind == DOUBLE_CONSTANT ||
                   (token->kind == MR_TOKEN_NAME && is_double_macro(sources, token))) {
            blame_word(found, source, at, "(float)", "");
        }
    }
    return true;
}

/* Whether an argument of the call whose bracket is at `open` is plainly an integer. */
static bool has_integer_argument(const struct mr_source *source, size_t open)
{
    bool is_integer = true;
    for (size_t at = open + 1; at <= source->tokens[open].partner; at++) {
        const struct mr_token *token = &source->tokens[at];
        if (at == source->tokens[open].partner || mr_source_is(source, at, ",")) {
            if (is_integer) {
                return true;
            }
            is_integer = true;
        } else if (token->kind == MR_TOKEN_NUMBER) {
            is_integer &= strspn(token->text, "0123456789uUlL") >= token->length;
        } else if (mr_source_is(source, at, "threadIdx blockIdx blockDim gridDim")) {
            at += 2;
        } else if (token->kind == MR_TOKEN_NAME) {
            size_t type = find_type(source, at);
            is_integer &=
                type && mr_source_is(source, type, INTEGERS) && !mr_source_is(source, at + 1, "(");
        } else if (mr_source_is(source, at, "[")) {
            at = MR_MAX(at, token->partner);
        }
    }
    return false;
}

/* A math function computes in double if an argument is an integer. */
static void blame_calls(struct blame *found, const struct statement *statement)
{
    const struct mr_source *source = statement->source;
    for (size_t at = statement->first; at < statement->last; at++) {
        if (mr_source_is(source, at, MATH_FUNCTIONS) && mr_source_is(source, at + 1, "(") &&
            (has_integer_argument(source, at + 1) ||
             (mr_source_is(source, at, "pow") && (statement->does & CALLS_POW)))) {
            blame_word(found, source, at, "", "f");
        }
    }
}

/* Such as "0.5, 0.9 and pow", for the caller to free. */
static char *list_words(const GPtrArray *words)
{
    GString *list = g_string_new("");
    for (guint i = 0; i < words->len && i < MAX_NAMED; i++) {
        g_string_append_printf(list, "%s%.40s",
                               i == 0                ? ""
                               : i + 1 == words->len ? " and "
                                                     : ", ",
                               (char *)words->pdata[i]);
    }
    return g_string_free(g_string_append(list, words->len > MAX_NAMED ? " and so on" : ""), FALSE);
}

static void check_statement(struct mr_finder *finder, const struct mr_sources *sources,
                            const struct statement *statement, bool is_first)
{
    g_autoptr(GPtrArray) causes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) cures = g_ptr_array_new_with_free_func(g_free);
    struct blame found = {causes, cures, 0};
    if (!blame_numbers(&found, sources, statement)) {
        return;
    }
    blame_calls(&found, statement);
    if (causes->len > 0) {
        uint32_t line = statement->source->tokens[found.token].line;
        g_autofree char *cause = list_words(causes);
        g_autofree char *cure = list_words(cures);
        mr_finder_add(finder, "double-precision", statement->source->path, line,
                      "Line %u computes in double, because of %s: write %s.%s", line, cause, cure,
                      is_first ? " FP64 costs little on an H100, but a GeForce runs it at 1/32 or "
                                 "1/64 of the rate of floats."
                               : "");
    }
}

static void note(GArray *statements, const struct mr_source *source, uint32_t line, unsigned does)
{
    struct statement added = statement_at(source, line);
    for (guint i = 0; i < statements->len; i++) {
        struct statement *old = &g_array_index(statements, struct statement, i);
        if (old->source == source && old->first <= added.last && added.first <= old->last) {
            old->does |= does;
            return;
        }
    }
    added.does = does;
    g_array_append_val(statements, added);
}

/* Whether the instruction works on a parameter that is a double. */
static bool reads_double_parameter(const struct mr_finder *finder, size_t instruction)
{
    const struct mr_ptx_statement *statement = mr_finder_statement(finder, instruction);
    g_auto(mr_origins) operands = mr_origins_new(mr_finder_function(finder, instruction));
    for (size_t i = 1; statement && i < statement->word_count; i++) {
        mr_origins_add(&operands, statement, statement->words[i]);
    }
    g_autofree void **inputs = g_hash_table_get_keys_as_array(operands.inputs, NULL);
    for (void **input = inputs; *input; input++) {
        if (is_double_parameter(*input)) {
            return true;
        }
    }
    return false;
}

static int by_position(const void *a, const void *b)
{
    const struct statement *left = a;
    const struct statement *right = b;
    int files = strcmp(left->source->path, right->source->path);
    return files ? files : (left->first > right->first) - (left->first < right->first);
}

void mr_stray_doubles_check(struct mr_finder *finder)
{
    const struct mr_sass_function *code = finder->kernel->code;
    g_autoptr(GArray) statements = g_array_new(FALSE, FALSE, sizeof(struct statement));
    bool has_parameters = false; /* that are doubles */
    for (guint i = 0; i < finder->functions->len; i++) {
        const struct mr_ptx_function *function = finder->functions->pdata[i];
        if (has_double_data(function) ||
            g_regex_match_simple("<.*\\bdouble\\b", finder->kernel->kernel->name, G_REGEX_RAW, 0)) {
            return;
        }
        for (size_t k = 0; !mr_text_starts(function->name, "__") && k < function->count; k++) {
            has_parameters |= is_double_parameter(&function->statements[k]);
        }
    }
    for (size_t i = 0; i < code->count; i++) {
        unsigned does = what_it_does(&code->instructions[i]);
        const struct mr_ptx_function *function = does ? mr_finder_function(finder, i) : NULL;
        /* The names of the math library's own functions start with two underscores. */
        if (!function || mr_text_starts(function->name, "__") || mr_finder_is_in_sine(finder, i)) {
            continue;
        }
        does |= has_parameters && reads_double_parameter(finder, i) ? IS_MEANT : 0;
        struct mr_line_info place = mr_finder_place(finder, i);
        const struct mr_source *source =
            place.file ? mr_sources_find(&finder->analysis->sources, place.file) : NULL;
        if (source && mr_source_line_start(source, place.line) < source->token_count) {
            note(statements, source, place.line, does);
        }
    }
    g_array_sort(statements, by_position);
    /* Statements may share a conversion, unless the user keeps doubles from one to the next. */
    bool keeps_doubles = false;
    for (guint i = 0; i < statements->len; i++) {
        unsigned does = g_array_index(statements, struct statement, i).does;
        keeps_doubles |= (does & (WIDENS | NARROWS)) == WIDENS;
    }
    unsigned needed = COMPUTES | NARROWS | (keeps_doubles ? WIDENS : 0);
    guint before = finder->findings->len;
    for (guint i = 0; i < statements->len; i++) {
        const struct statement *statement = &g_array_index(statements, struct statement, i);
        if ((statement->does & (needed | IS_MEANT)) == needed) {
            check_statement(finder, &finder->analysis->sources, statement,
                            finder->findings->len == before);
        }
    }
}
