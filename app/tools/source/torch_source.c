#include "app/tools/source/torch_source.h"

#include <string.h>

#include "app/support/text.h"
#include "app/tools/source/source.h"

#define NAMESPACES "torch at c10 py pybind11"
#define FOR_DEVICE "__global__ __device__ __constant__ __shared__"
#define PLAIN_TYPES                                                                                \
    "float double half __half __nv_bfloat16 int unsigned long short char bool true false int8_t "  \
    "uint8_t int32_t uint32_t int64_t uint64_t size_t float2 float4"

/* What PyTorch's headers bring along, and kernels therefore use without an #include. */
#define PRELUDE                                                                                    \
    "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n#ifndef __CUDACC_RTC__\n"                     \
    "#include <algorithm>\n#include <cassert>\n#include <cfloat>\n#include <cstdint>\n"            \
    "#include <cstdio>\n#include <limits>\n#include <string>\n#include <vector>\n#endif\n"
#define PYTHON_INCLUDES "torch/extension\\.h|pybind11/|Python\\.h"
#define TORCH_INCLUDES PYTHON_INCLUDES "|torch/|ATen/|c10/|THC/"

/* The tokens of a declaration outside any function. */
struct declaration {
    const struct mr_source *source;
    size_t first, last;
    size_t body; /* a function's opening brace, or 0 */
};

static bool is_macro(const struct mr_source *source, size_t token)
{
    const struct mr_source_name *name = mr_source_name(source, &source->tokens[token]);
    return name->constant || name->is_code_macro;
}

static struct declaration read_declaration(const struct mr_source *source, size_t first)
{
    struct declaration found = {source, first, first, 0};
    bool opens_scope =
        mr_source_is(source, first, "namespace") ||
        (mr_source_is(source, first, "extern") && mr_source_is(source, first + 2, "{"));
    size_t calls = 0;
    for (size_t at = first; at < source->token_count; at = found.last + 1) {
        bool opens = mr_source_is(source, at, "{");
        found.last = opens && opens_scope ? at : MAX(source->tokens[at].partner, at);
        calls +=
            mr_source_is(source, at, "(") && !mr_source_is(source, at - 1, "alignas __align__");
        found.body = opens && calls > 0 && !mr_source_is(source, at - 1, "=") ? at : 0;
        bool is_macro_use = at == first + 1 && calls > 0 && is_macro(source, first) &&
                            !mr_source_is(source, found.last + 1, "{ ;");
        if (found.body || is_macro_use || (opens && opens_scope) ||
            mr_source_is(source, at, "; }")) {
            break;
        }
    }
    return found;
}

static bool mentions(struct declaration in, size_t last, const char *words)
{
    bool found = false;
    for (size_t at = in.first; at <= last; at++) {
        found |= mr_source_is(in.source, at, words);
    }
    return found;
}

static bool uses_torch(struct declaration in)
{
    bool found = false;
    for (size_t at = in.first; at <= in.last; at++) {
        const char *text = in.source->tokens[at].text;
        found |=
            (mr_source_is(in.source, at, NAMESPACES) && mr_source_is(in.source, at + 1, "::")) ||
            (mr_source_is(in.source, at, NAMESPACES) &&
             mr_source_is(in.source, at - 1, "namespace")) ||
            mr_text_starts(text, "TORCH_") || mr_text_starts(text, "C10_");
    }
    return found;
}

/* A macro before a function's name may stand for __device__. */
static bool is_for_host(struct declaration in)
{
    bool may_be_device = !in.body || mentions(in, in.body, "constexpr");
    for (size_t at = in.first; at < in.body && !mr_source_is(in.source, at, "("); at++) {
        may_be_device |= is_macro(in.source, at);
    }
    return !mentions(in, in.last, FOR_DEVICE) && (!may_be_device || uses_torch(in));
}

static bool is_constant(const struct mr_source *source, size_t name)
{
    return mr_source_is(source, name + 1, "=") &&
           (mr_source_is(source, name - 2, "const constexpr") ||
            mr_source_is(source, name - 3, "const constexpr"));
}

/* Appends a token of a template's arguments, as it can be written outside the host's function. */
static bool append_argument(GString *instance, struct declaration in, size_t at)
{
    const struct mr_source *source = in.source;
    const struct mr_token *token = &source->tokens[at];
    const GArray *outer = mr_source_name(source, token)->outer;
    bool is_known = token->kind != MR_TOKEN_NAME || mr_source_is(source, at, PLAIN_TYPES) ||
                    is_macro(source, at);
    for (guint i = 0; outer && i < outer->len; i++) {
        size_t name = g_array_index(outer, size_t, i);
        is_known |= is_constant(source, name) || mr_source_is(source, name - 1, "struct");
    }
    for (size_t i = in.body; i < at; i++) {
        if (token->kind == MR_TOKEN_NAME &&
            mr_tokens_equal(&source->tokens[i], &source->tokens[at]) && is_constant(source, i)) {
            token = &source->tokens[i + 2];
            is_known = token->kind == MR_TOKEN_NUMBER && mr_source_is(source, i + 3, ";");
        }
    }
    if (mr_source_is(source, at, "scalar_t")) {
        return g_string_append(instance, "float");
    }
    g_string_append_printf(instance, "%.*s ", (int)token->length, token->text);
    return is_known;
}

/* Whether the kernel starts with `template <typename T>`, so that a launch need not give T. */
static bool takes_one_type(const struct mr_source *source, const struct mr_written_function *kernel)
{
    size_t at = kernel->name;
    while (at > 0 && !mr_source_is(source, at, "template ; }")) {
        at--;
    }
    return mr_source_is(source, at, "template") && mr_source_is(source, at + 2, "typename class") &&
           mr_source_is(source, at + 4, ">");
}

/* Instantiates the template that is launched by the <<< at token `launch`, if its text allows. */
static void add_instance(struct mr_python_string *trimmed, struct declaration in, size_t launch)
{
    const struct mr_source *source = in.source;
    size_t name = launch - 1;
    for (int depth = 0; name > in.body && (depth > 0 || mr_source_is(source, name, "> >>"));
         name--) {
        depth += mr_source_is(source, name, ">") + 2 * mr_source_is(source, name, ">>") -
                 mr_source_is(source, name, "<");
    }
    size_t first = name;
    while (mr_source_is(source, first - 1, "::") &&
           source->tokens[first - 2].kind == MR_TOKEN_NAME) {
        first -= 2;
    }
    const struct mr_token *start = &source->tokens[first];
    const struct mr_source_name *known = mr_source_name(source, &source->tokens[name]);
    g_autoptr(GString) instance = g_string_new_len(
        start->text, source->tokens[name].text + source->tokens[name].length - start->text);
    bool ok = known->function_count == 1;
    for (size_t at = name + 1; at < launch; at++) {
        ok &= append_argument(instance, in, at);
    }
    if (ok && name + 1 == launch) {
        ok = takes_one_type(source, known->function);
        g_string_append(instance, "<float>");
    }
    if (ok) {
        g_autofree char *text = g_strdup_printf(MR_INSTANCE_FORMAT, launch, instance->str);
        mr_python_string_add(trimmed, text, NULL);
    }
}

static void blank(GString *text, size_t start, size_t length)
{
    for (size_t i = start; i < start + length; i++) {
        text->str[i] = text->str[i] == '\n' ? '\n' : ' ';
    }
}

static void blank_includes(GString *text, const char *headers)
{
    g_autofree char *pattern =
        g_strdup_printf("^[ \\t]*#[ \\t]*include[ \\t]*[<\"](%s)[^>\"\\n]*[>\"]", headers);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        blank(text, (size_t)start, (size_t)(end - start));
    }
}

bool mr_torch_source_trim(struct mr_python_string *string)
{
    g_auto(mr_sources) sources = {0};
    const struct mr_source *source = mr_sources_add(&sources, "", string->text->str);
    g_auto(mr_python_string) trimmed = mr_python_string_new();
    bool needs_torch = false;
    size_t done = 0;
    size_t pragma = 0;
    for (size_t first = 0; first < source->token_count;) {
        struct declaration in = read_declaration(source, first);
        first = in.last + 1;
        bool is_host = is_for_host(in);
        needs_torch |= !is_host && uses_torch(in);
        for (; pragma < source->pragma_count && source->pragmas[pragma].next_token <= in.last;
             pragma++) {
            blank(string->text, (size_t)(source->pragmas[pragma].text - source->text),
                  is_host ? source->pragmas[pragma].length : 0);
        }
        for (size_t at = in.first; is_host && at <= in.last; at++) {
            size_t start = (size_t)(source->tokens[at].text - source->text);
            blank(string->text, start, source->tokens[at].length);
            if (in.body && at > in.body && mr_text_starts(source->tokens[at].text, "<<<")) {
                mr_python_string_copy(&trimmed, string, done, start);
                add_instance(&trimmed, in, at);
                done = start;
            }
        }
    }
    mr_python_string_copy(&trimmed, string, done, string->text->len);
    blank_includes(trimmed.text, needs_torch ? PYTHON_INCLUDES : TORCH_INCLUDES);
    mr_python_string_destroy(string);
    *string = mr_python_string_new();
    mr_python_string_add(string, needs_torch ? "#include <torch/types.h>\n" PRELUDE : PRELUDE,
                         NULL);
    mr_python_string_copy(string, &trimmed, 0, trimmed.text->len);
    return needs_torch;
}
