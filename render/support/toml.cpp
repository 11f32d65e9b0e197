#include "render/support/toml.h"

#include <cstdio>
#include <string>

#include <toml++/toml.h>

static std::string text_of(const toml::node &node)
{
    if (const auto *string = node.as_string()) {
        return string->get().find('\0') == std::string::npos ? string->get() : "\\u0000";
    }
    if (const auto *integer = node.as_integer()) {
        return std::to_string(integer->get());
    }
    if (const auto *number = node.as_floating_point()) {
        char digits[32];
        std::snprintf(digits, sizeof digits, "%.17g", number->get());
        return digits;
    }
    if (const auto *flag = node.as_boolean()) {
        return flag->get() ? "true" : "false";
    }
    if (const auto *array = node.as_array(); array && array->is_homogeneous<int64_t>()) {
        std::string list;
        for (const toml::node &element : *array) {
            list += std::to_string(element.as_integer()->get()) + ",";
        }
        return list;
    }
    return node.is_array() ? "[...]" : node.is_table() ? "{...}" : "a date or time";
}

static void visit_table(const std::string &name, const toml::table &table, mr_toml_visitor *visit,
                        void *context)
{
    for (const auto &[key, node] : table) {
        const std::string key_text(key.str());
        const std::string text = text_of(node);
        const toml::source_region &source = node.source();
        const mr_toml_value value = {name.c_str(),      key_text.c_str(),        text.c_str(),
                                     source.begin.line, source.begin.column,     source.end.line,
                                     source.end.column, node.is_floating_point()};
        visit(context, &value);
    }
}

bool mr_toml_visit(const char *text, mr_toml_visitor *visit, void *context, mr_error *error)
{
    try {
        const toml::table top = toml::parse(std::string_view(text));
        visit_table("", top, visit, context);
        for (const auto &[key, node] : top) {
            const std::string name(key.str());
            if (const auto *table = node.as_table()) {
                visit_table(name, *table, visit, context);
            } else if (node.is_array_of_tables()) {
                for (const toml::node &element : *node.as_array()) {
                    visit_table(name, *element.as_table(), visit, context);
                }
            }
        }
        return true;
    } catch (const toml::parse_error &failure) {
        return MR_FAIL(error, "not TOML: line %u: %s", failure.source().begin.line, failure.what());
    } catch (const std::exception &failure) {
        return MR_FAIL(error, "cannot read the TOML: %s", failure.what());
    }
}
