/* Run by the build: prints mandelroll(1), from the tables of commands, options and actions. */
#include <stdio.h>
#include <string.h>

#include "app/cli/option_table.h"
#include "app/command_table.h"
#include "app/explorer/viewer/actions/actions.h"

/* Escapes the signs that roff would print as typographic ones, which a shell would not accept. */
static void print_escaped(const char *text)
{
    static const char signs[] = "-\\'`^~";
    static const char *const escapes[] = {"\\-", "\\e", "\\(aq", "\\(ga", "\\(ha", "\\(ti"};
    for (; *text; text++) {
        const char *sign = strchr(signs, *text);
        fputs(sign ? escapes[sign - signs] : (char[]){*text, '\0'}, stdout);
    }
}

static void print_in_font(char font, const char *text)
{
    printf("\\f%c", font);
    print_escaped(text);
    printf("\\fR");
}

/* Ends the line, and prints the text on the next, guarded so that roff sees no command in it. */
static void print_body(const char *text)
{
    printf("\n\\&");
    print_escaped(text);
    printf("\n");
}

static void print_option(const struct mr_option *option)
{
    printf(".TP\n");
    if (option->short_name) {
        print_in_font('B', option->short_name);
        printf(", ");
    }
    print_in_font('B', option->name);
    if (option->value) {
        printf(" ");
        print_in_font('I', option->value);
    }
    print_body(option->help);
}

static void print_synopsis(void)
{
    printf(".SH SYNOPSIS\n.nf\n");
    for (size_t i = 0; i < mr_command_count; i++) {
        printf(i == 0 ? "\\fBmandelroll\\fR [\\fB%s\\fR]" : "\\fBmandelroll %s\\fR",
               mr_command_table[i].name);
        bool options_lead = strstr(mr_command_table[i].operands, " -- ");
        printf("%s", options_lead ? " [OPTION...]" : "");
        print_escaped(mr_command_table[i].operands);
        puts(options_lead ? "" : " [OPTION...]");
    }
    printf(".fi\n");
}

static void print_commands(void)
{
    printf(".SH COMMANDS\n");
    for (size_t i = 0; i < mr_command_count; i++) {
        printf(".SS %s", mr_command_table[i].name);
        print_body(mr_command_table[i].summary);
        for (size_t k = 0; k < mr_option_count; k++) {
            if (mr_option_table[k].commands & mr_command_table[i].mask) {
                print_option(&mr_option_table[k]);
            }
        }
    }
}

static void print_keys(void)
{
    printf(".SH KEYS\n");
    const struct mr_action *action = NULL;
    for (size_t i = 0; (action = mr_action_at(i)); i++) {
        if (action->label && action->where == MR_PANEL_NONE) {
            printf(".TP 14\n");
            print_in_font('B', action->label);
            print_body(action->help);
        }
    }
    for (size_t i = 0; i < mr_variant_count(); i++) {
        printf(".TP 14\n\\fB%c\\fR %s", mr_variants[i].key, mr_variants[i].name);
        print_body(mr_variants[i].idea);
    }
}

int main(void)
{
    printf(".TH MANDELROLL 1 \"\" \"mandelroll " MR_VERSION "\"\n"
           ".nh\n.ad l\n"
           ".SH NAME\n"
           "mandelroll \\- a Mandelbrot explorer that shows what unrolling does to a GPU loop\n");
    print_synopsis();
    printf(".SH DESCRIPTION\n"
           "LOCATION is a file, or a name that \\fBinfo\\fR lists. Options override it.\n"
           "Results go to standard output; progress and warnings go to standard error.\n"
           "With no NVIDIA card, Mandelroll runs on the CPU.\n");
    print_commands();
    print_keys();
    printf(".SH EXIT STATUS\n"
           "%d when done, %d on failure and %d for wrong usage.\n"
           "After SIGINT, SIGTERM or SIGHUP it cleans up, and then dies of that signal.\n"
           ".SH SEE ALSO\n"
           "The whole manual, with examples, is installed in \\fIshare/doc/mandelroll\\fR.\n",
           MR_EXIT_DONE, MR_EXIT_FAILED, MR_EXIT_USAGE);
    return fflush(stdout) != 0 || ferror(stdout);
}
