#include "render/formats/posted/coordinate_label.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define MOST_LABEL_BYTES 80

/* Lists of words have a space on both sides of each. */
static const char *const labels[MR_MEANING_COUNT] = {
    [MR_MEANS_OTHER] = " min xmin xmax ymin ymax xlim ylim range bounds extent julia seed version ",
    [MR_MEANS_CENTER] = (" center centre centered centred c c0 coordinate coordinates coord coords "
                         "location position pos point target complex "),
    [MR_MEANS_FORMULA] = " formula fractal type set mode ",
    [MR_MEANS_RE] = " re real x x0 cx xc cr cre creal centerx centrex xcenter xcentre xpos posx ",
    [MR_MEANS_IM] = (" im imag img imaginary y y0 cy yc ci cim cimag centery centrey ycenter "
                     "ycentre ypos posy "),
    [MR_MEANS_R] = " r ",
    [MR_MEANS_I] = " i ",
    [MR_MEANS_SPAN] = " span yspan height diameter ",
    [MR_MEANS_ZOOM] = " zoom magnification magn mag zoomfactor ",
    [MR_MEANS_RADIUS] = " radius ",
    [MR_MEANS_WIDTH] = " width xspan ",
    [MR_MEANS_DEPTH] = " depth level zoomlevel ",
    [MR_MEANS_SCALE] = " scale size ",
    [MR_MEANS_LIMIT] = (" iterations iteration iters iter maxiter maxiters maxit maxiterations "
                        "itermax imax nmax "),
    [MR_MEANS_ANGLE] = " angle rotation rotate ",
    [MR_MEANS_BAILOUT] = " bailout ",
    [MR_MEANS_POWER] = " power pow exponent exp ",
};

/* These may stand between a label and its number, or before a label that has no = or : after it. */
static const char fillers[] = " a an the of is are was and with at to about approx approximately "
                              "part axis value factor count limit image relative initial final "
                              "max maximum horizontal vertical degrees deg ";

/* A label after one of these words is about something other than the view. */
static const char qualifiers[] = " min minimum start initial julia seed pixel screen window mouse "
                                 "delta left right top bottom log log2 log10 ln average total "
                                 "skipped reference font color colour palette slope light step "
                                 "compressed uncompressed line ";

struct words {
    struct word {
        char text[24];
        bool opens_clause;
    } items[MOST_LABEL_BYTES];
    size_t count;
};

static bool is_in(const char *list, const char *word)
{
    char spaced[32];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return list && strcasestr(list, spaced);
}

static enum mr_meaning meaning_of(const struct word *word)
{
    enum mr_meaning meaning = MR_MEANING_COUNT - 1;
    while (meaning > MR_MEANS_NOTHING && !is_in(labels[meaning], word->text)) {
        meaning--;
    }
    return meaning;
}

/* Splits the text into words. Both center_x and centerX are two words. */
static void split(const char *at, const char *end, struct words *words)
{
    bool opens_clause = true;
    while (at < end) {
        if (!isalpha((unsigned char)*at)) {
            opens_clause |= strchr(",;:=&?!#/.-", *at++) != NULL;
            continue;
        }
        const char *start = at++;
        while (at < end && isalnum((unsigned char)*at) &&
               !(isupper((unsigned char)*at) && islower((unsigned char)at[-1]))) {
            at++;
        }
        struct word *word = &words->items[words->count++];
        snprintf(word->text, sizeof word->text, "%.*s", (int)(at - start), start);
        word->opens_clause = opens_clause;
        opens_clause = false;
    }
}

/* Changes a label's meaning by the words that stand before it. */
static enum mr_meaning qualify(const struct words *words, size_t index, bool firm)
{
    const struct word *word = &words->items[index];
    enum mr_meaning meaning = meaning_of(word);
    enum mr_meaning before = index ? meaning_of(word - 1) : MR_MEANS_NOTHING;
    bool is_part = meaning == MR_MEANS_RE || meaning == MR_MEANS_IM;
    if (is_part && before != meaning && (before == MR_MEANS_RE || before == MR_MEANS_IM)) {
        return meaning == MR_MEANS_IM ? MR_MEANS_CENTER : MR_MEANS_IM; /* "(x, y) =" */
    }
    if (is_part && !word->opens_clause && (before == MR_MEANS_SPAN || before == MR_MEANS_WIDTH)) {
        return meaning == MR_MEANS_RE ? MR_MEANS_WIDTH : MR_MEANS_SPAN; /* "span_x" */
    }
    bool is_side = meaning == MR_MEANS_SPAN || meaning == MR_MEANS_WIDTH;
    if (is_side && index > 0 && is_in(" half ", word[-1].text)) {
        return meaning == MR_MEANS_SPAN ? MR_MEANS_RADIUS : MR_MEANS_HALF_WIDTH;
    }
    if (is_side && !word->opens_clause) {
        if (before == MR_MEANS_RE || before == MR_MEANS_IM) {
            return before == MR_MEANS_RE ? MR_MEANS_WIDTH : MR_MEANS_SPAN;
        }
        meaning = is_in(" horizontal ", word[-1].text) ? MR_MEANS_WIDTH : meaning;
    }
    for (; !word->opens_clause; word--) {
        const char *text = word[-1].text;
        if (is_in(qualifiers, text) ||
            (is_part && is_in(" max maximum size scale radius ", text))) {
            return MR_MEANS_OTHER;
        }
        if (meaning == MR_MEANS_RADIUS && is_in(" escape bailout ", text)) {
            return MR_MEANS_BAILOUT;
        }
        if (meaning_of(word - 1) != MR_MEANS_CENTER && !is_in(fillers, text)) {
            return firm || meaning == MR_MEANS_CENTER ? meaning : MR_MEANS_NOTHING;
        }
    }
    return meaning;
}

static void interpret(const struct words *words, struct mr_coordinate_label *label)
{
    size_t index = words->count - 1;
    bool of_center = is_in(" at to on into near around ", words->items[index].text);
    bool has_max = false;
    label->firm |= is_in(" is of was ", words->items[index].text);
    for (; !words->items[index].opens_clause; index--) {
        const struct word *word = &words->items[index];
        if (meaning_of(word) != MR_MEANS_CENTER && !is_in(fillers, word->text)) {
            break;
        }
        of_center |= meaning_of(word) == MR_MEANS_CENTER;
        has_max |= is_in(" max maximum ", word->text);
    }
    enum mr_meaning meaning = qualify(words, index, label->firm);
    bool is_part = meaning == MR_MEANS_RE || meaning == MR_MEANS_IM;
    label->meaning = is_part && has_max                                   ? MR_MEANS_OTHER
                     : of_center && !is_part && meaning != MR_MEANS_OTHER ? MR_MEANS_CENTER
                                                                          : meaning;
    memcpy(label->word, words->items[index].text, sizeof label->word);
}

struct mr_coordinate_label mr_coordinate_label_before(const char *start, const char *end)
{
    struct mr_coordinate_label label = {0};
    for (; end > start && strchr(MR_PADDING "\n:=~>,;.", end[-1]); end--) {
        label.firm |= strchr(":=~", end[-1]) != NULL;
    }
    if (end > start && end[-1] == '@') { /* as in "a + bi @ 1e-9" */
        return (struct mr_coordinate_label){MR_MEANS_RADIUS, "@", false};
    }
    if (label.firm && end - start >= 2 && end[-1] == 'e' && strchr("?&", end[-2])) {
        return (struct mr_coordinate_label){MR_MEANS_POWER, "e", true}; /* a link's exponent */
    }
    const char *first = end;
    while (first > start && first[-1] != '\n' && end - first < MOST_LABEL_BYTES) {
        first--;
    }
    struct words words = {0};
    split(first, end, &words);
    if (words.count > 0 && isalnum((unsigned char)end[-1])) {
        interpret(&words, &label);
    }
    return label;
}
