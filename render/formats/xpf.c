#include "render/formats/xpf.h"

#include <ctype.h>
#include <strings.h>

#define DEFAULT_LIMIT 170
#define MOST_WORDS 4

/* clang-format off */
enum command {
    VIEW, ANGLE, MAXITER, FORMULA, USRFORM, JULIA, JULIASEED, PLANE, PERTURBATION, INITSTATE,
    PALETTE, OUTCOLORING, INCOLORING, /* colouring */
    USLEEP, TEXTSLEEP, ANIMATEVIEW, MORPHVIEW, ZOOMCENTER, /* only in an animation */
    COMMAND_COUNT
};

static const char *const names[COMMAND_COUNT] = {
    "view", "angle", "maxiter", "formula", "usrform", "julia", "juliaseed", "plane",
    "perturbation", "initstate",
    "palette", "outcoloring", "incoloring",
    "usleep", "textsleep", "animateview", "morphview", "zoomcenter",
};
/* clang-format on */

static bool opens_command(const char *line)
{
    return *line == '(' && isalpha((unsigned char)line[1 + strspn(line + 1, MR_BLANKS)]);
}

/* Whether the line opens a command. Prose such as "(view from the left)" does not. */
static bool is_known_command(const char *line)
{
    const char *name = opens_command(line) ? line + 1 + strspn(line + 1, MR_BLANKS) : "";
    size_t length = strcspn(name, ")" MR_SPACES);
    char value = name[length + strspn(name + length, MR_SPACES)];
    for (size_t i = 0; value && strchr("0123456789+-.'#\")", value) && i < COMMAND_COUNT; i++) {
        if (strlen(names[i]) == length && strncasecmp(name, names[i], length) == 0) {
            return true;
        }
    }
    return false;
}

enum mr_evidence mr_xpf_recognize(const char *text)
{
    return mr_reader_find_line(text, is_known_command) ? MR_EVIDENCE_SURE
           : opens_command(mr_reader_first_line(text)) ? MR_EVIDENCE_FAINT
                                                       : MR_EVIDENCE_NONE;
}

/* Blanks out comments, and finds the next parenthesis outside a string, or the end. */
static char *find_parenthesis(char *at, unsigned *line)
{
    for (bool quoted = false; *at && (quoted || !strchr("()", *at)); at++) {
        if (*at == ';' && !quoted) {
            memset(at, ' ', strcspn(at, "\n"));
        }
        if (quoted && *at == '\\' && at[1]) {
            at++;
        } else if (*at == '"') {
            quoted = !quoted;
        }
        *line += *at == '\n';
    }
    return at;
}

/* As in XaoS, a later command replaces an earlier one, and a new formula ends Julia mode. */
static bool collect(struct mr_reader *reader, char *at, struct mr_setting *settings)
{
    for (unsigned line = 1; *(at = find_parenthesis(at, &line)); at++) {
        unsigned first_line = line;
        char *open = at;
        at = find_parenthesis(open + 1, &line);
        if (*open != '(' || *at != ')') {
            return MR_FAIL(reader->error, "line %u: the parentheses do not make a command",
                           first_line);
        }
        *at = '\0';
        char *rest = mr_reader_trim(open + 1);
        const char *name = strsep(&rest, MR_SPACES);
        if (strcasecmp(name, names[FORMULA]) == 0 || strcasecmp(name, names[INITSTATE]) == 0) {
            settings[JULIA] = settings[JULIASEED] = (struct mr_setting){0};
        }
        for (size_t i = 0; i < COMMAND_COUNT; i++) {
            if (strcasecmp(name, names[i]) == 0) {
                settings[i] =
                    (struct mr_setting){names[i], rest ? mr_reader_trim(rest) : at, first_line};
            }
        }
    }
    return true;
}

static bool split_words(struct mr_reader *reader, struct mr_setting setting,
                        struct mr_setting *words, size_t wanted)
{
    size_t count = 0;
    char *rest = NULL;
    for (char *word; (word = strtok_r(count ? NULL : setting.text, MR_SPACES, &rest)); count++) {
        words[MR_MIN(count, wanted - 1)] = (struct mr_setting){setting.key, word, setting.line};
    }
    if (count != wanted) {
        mr_error_set(reader->error, "it needs %zu numbers, and has %zu", wanted, count);
        mr_reader_blame(reader, setting);
    }
    return count == wanted;
}

static bool read_julia(struct mr_reader *reader, const struct mr_setting *settings)
{
    if (strcasecmp(settings[JULIA].text, "#t") != 0) {
        mr_error_set(reader->error, "it must be #t or #f");
        return mr_reader_blame(reader, settings[JULIA]);
    }
    struct mr_setting c[2] = {{0}};
    return (!settings[JULIASEED].text || split_words(reader, settings[JULIASEED], c, 2)) &&
           mr_reader_julia(reader, c[0], c[1]);
}

static bool read_formula(struct mr_reader *reader, const struct mr_setting *settings)
{
    const char *formula = settings[FORMULA].text;
    if (formula && strcasecmp(formula + (*formula == '\''), "mandel") != 0) {
        bool users = settings[USRFORM].text && strcasestr(formula, "user");
        return mr_reader_refuse(reader, settings[users ? USRFORM : FORMULA], "another formula");
    }
    if (!mr_reader_require(reader, settings[PLANE], 0, "another plane")) {
        return false;
    }
    if (settings[JULIA].text && strcasecmp(settings[JULIA].text, "#f") != 0) {
        return read_julia(reader, settings); /* XaoS perturbs no Julia set */
    }
    struct mr_setting seed[2] = {{0}};
    return (!settings[PERTURBATION].text || split_words(reader, settings[PERTURBATION], seed, 2)) &&
           mr_reader_require(reader, seed[0], 0, "a perturbed set") &&
           mr_reader_require(reader, seed[1], 0, "a perturbed set");
}

/* The view's width is checked but not used, since XaoS draws square pixels whatever it is. */
static bool read_view(struct mr_reader *reader, struct mr_setting setting)
{
    struct mr_setting words[MOST_WORDS];
    double width = 0;
    return split_words(reader, setting, words, MOST_WORDS) &&
           mr_reader_center(reader, words[0], words[1]) &&
           mr_reader_number(reader, words[2], &width) &&
           (mr_view_set_span(&reader->location->view, words[3].text, reader->error) ||
            mr_reader_blame(reader, setting));
}

bool mr_xpf_read(struct mr_reader *reader, char *text)
{
    struct mr_setting settings[COMMAND_COUNT] = {{0}};
    if (!collect(reader, text, settings) || !read_formula(reader, settings)) {
        return false;
    }
    for (size_t i = USLEEP; i < COMMAND_COUNT; i++) {
        if (settings[i].text) {
            return MR_FAIL(reader->error,
                           "line %u: %s: this is a XaoS animation (.xaf); save a position from "
                           "it as an .xpf",
                           settings[i].line, names[i]);
        }
    }
    for (size_t i = PALETTE; i <= INCOLORING; i++) {
        mr_reader_forgo_colouring(reader, settings[i], "0");
    }
    if (!settings[VIEW].text) {
        return MR_FAIL(reader->error, "there is no (view ...) in it");
    }
    reader->location->has_view = true;
    reader->location->view.mirror = true;
    reader->location->view.iterations = DEFAULT_LIMIT;
    return read_view(reader, settings[VIEW]) && mr_reader_angle(reader, settings[ANGLE], -1) &&
           mr_reader_iterations(reader, settings[MAXITER]);
}
