/* The readers and writers of locations and palettes, on texts of our own making. */
#include "render/formats/location_file.h"
#include "render/formats/location_writer.h"
#include "render/place/location.h"
#include "render/place/motion.h"
#include "tests/support/support.h"

static struct mr_location location;

static bool read_entry(const char *text, const char *entry)
{
    return mr_location_file_read_bytes(&location, text, strlen(text),
                                       (struct mr_location_request){.entry = entry}, &error);
}

static bool read_text(const char *text)
{
    return read_entry(text, NULL);
}

/* "RE IM SPAN ANGLE up|down LIMIT" */
static const char *summary(void)
{
    static char line[300];
    const struct mr_view *view = &location.view;
    g_auto(mr_view_text) text = mr_view_text_of(view);
    snprintf(line, sizeof line, "%s %s %s %.8g %s %u", text.re, text.im, text.span,
             view->angle_degrees, view->mirror ? "down" : "up", view->iterations);
    return line;
}

TEST(each_format_gives_its_authors_view)
{
    static const char *const cases[][2] = {
        {"Re: -0.5\nIm: 0.25\nZoom: 5E400\nIterations: 77\nreal: 1\nimag: 1\n",
         "-0.5 0.25 8e-401 0 down 77"},
        {"A find:\n```\n re : 1\nIM:2\nZoom:\xC2\xA0"
         "1\nRotateAngle: 30\n```",
         "1 2 4 30 down 1000"},
        {"Re: 0\nIm: 0\nZoom: 1\nRotateAngle: 30\nImagPointsUp: 1", "0 0 4 -30 up 1000"},
        {"Re: 0\rIm: 0\rZoom: 1\rRotate: 0.5\rRatio: 360.0\r", "0 0 4 -28.64789 down 1000"},
        {"Re: 0\nIm: 0\nZoom: 1\nUseHybridFormula: 1\nHybridFormula: "
         "0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0",
         "0 0 4 0 down 1000"},
        {"program = \"fraktaler-3\"", "0 0 4 0 up 1024"},
        {"[location]\nreal = \"\"\"\n-0.12\\\n34\\\n\"\"\"\nzoom = \"2e3\"\n[transform]\nrotate = "
         "20.0",
         "-0.1234 0 0.002 20 up 1024"},
        {"program = \"fraktaler-3\"\ntransform.reflect = true\ntransform.rotate = "
         "20\nbailout.iterations = "
         "9\n[[formula]]\n[[formula]]\nopcodes = \"sqr add\"\n[[formula]]\npower = 2\nabs_x = "
         "false",
         "0 0 4 -20 down 9"},
        {"real = \"2.5e-1\"\nimag = \"-1\"\nzoom = \"8E2\"\niterations = 5\nrotate = 15",
         "0.25 -1 0.005 15 down 5"},
        {";(julia #t)\n(formula 'mandel)(text \"a \\\" ( \\\\\")\n(angle 7)\n(view 0.1 -0.2 ; "
         "why\n 3E-5 2E-5)",
         "0.1 -0.2 2e-05 -7 down 170"},
        {"A { reset type=mandel corners=-2.5/1.5/-1.5/1.5 }", "-0.5 0 3 0 up 150"},
        {"A { center-mag=-0.51\n 23/0.1\n/2.0\n0e\n+03 maxiter=12\n00 reset}",
         "-0.5123 0.1 0.001 0 up 1200"},
        {"Try type=mandel center-mag=0.25/0/8 maxiter=90", "0.25 0 0.25 0 up 90"},
        {"My best\n\nreal = \"1\"\nimag = \"\u22122\"\nzoom = \"4\"", "1 -2 1 0 down 1000"},
        {"(from a friend)\nRe: 1\nIm: 2\nZoom: 4\nFractalType: 0", "1 2 1 0 down 1000"},
        {"A { center-mag=-0.5/0.12\\\n   34/4e400/1/25 params=0/0 maxiter = 60}",
         "-0.5 0.1234 5e-401 -25 up 60"},
        {"A\n{ ; flipped\n CENTER-MAG=0/0/1/-1 }", "0 0 2 180 down 150"},
        {"comment { b }\nA {corners=-1.00000000000000000000000004/-1/0/3e-26}",
         "-1.00000000000000000000000002 1.5e-26 3e-26 0 up 150"},
        {"A { corners=-2/2/1.5/-1.5 }", "0 0 3 0 down 150"},
        {"A { corners=-1.5/1.5/2/-2/1.5/-2 }", "0 0 3 90 up 150"},
        {"{\"view\": {\"center\": [\"1\", \"2\"], \"span\": \"3\", \"angle\": 4}}",
         "1 2 3 4 up 1000"},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        CHECK(read_text(cases[i][0]), "%s: %s", cases[i][0], error.message);
        assert_string_equal(summary(), cases[i][1]);
        assert_string_equal(location.warning.message, "");
        assert_true(location.has_view && !location.has_palette);
    }
}

TEST(a_file_lacks_what_its_format_has_no_default_for)
{
    static const struct {
        const char *text;
        bool lacks_span, lacks_limit;
    } cases[] = {
        {"Re: 1\nIm: 1\nFractalType: 0", true, true},
        {"Re: 1\nIm: 1\nZoom: 1\nIterations: 9\nFractalType: 0", false, false},
        {"real = \"1\"\nimag = \"1\"", true, true},
        {"{\"view\": {\"center\": [\"1\", \"2\"], \"span\": \"3\"}}", false, true},
        {"program = \"fraktaler-3\"", false, false},
        {"(view 0 0 1 1)", false, false},
        {"A { center-mag=0/0/1 }", false, false},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        OK(read_text(cases[i].text));
        CHECK(location.lacks_span == cases[i].lacks_span &&
                  location.lacks_limit == cases[i].lacks_limit,
              "%s", cases[i].text);
    }
}

TEST(what_is_not_honoured_opens_with_a_warning)
{
    static const char *const cases[][2] = {
        {"Ratio: 400\nRe: 0\nIm: 0\nZoom: 1", "not stretched as line 1"},
        {"Power: 2\nStretchAmount: 0.5\nRe: 0\nIm: 0", "not stretched as line 2"},
        {"location.real = \"0\"\ntransform.stretch_amount = 30.0", "not stretched"},
        {"location.real = \"0\"\ntransform.exponential_map = true", "exponential_map"},
        {"A { center-mag=0/0/1/1.5 }", "not stretched"},
        {"A { center-mag=0/0/1/1/0/10 }", "not skewed"},
        {"A { corners=-1/1/-1/1 }", "not stretched"},
        {"A { corners=-2/2/-1.5/1.5/-1.5/-1.5 }", "not skewed"},
        {"{\"view\": {\"center\": [\"1\", \"2\"], \"span\": \"3\"}, \"palette\": \"new\"}",
         "'new'"},
        {"Re: 0\nIm: 0\nIterations: 10000000000", "lowered to 4000000000"},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        OK(read_text(cases[i][0]));
        CHECK(strstr(location.warning.message, cases[i][1]), "%s: '%s'", cases[i][0],
              location.warning.message);
    }
    assert_int_equal(location.view.iterations, MR_MAX_ITERATIONS);
}

static void check_refusals(const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        CHECK(!read_text(cases[i][0]) && strstr(error.message, cases[i][1]), "%s: got '%s'",
              cases[i][0], error.message);
    }
}

TEST(other_formulas_are_refused_by_name)
{
    static const char *const cases[][2] = {
        {"FractalType: 1", "Burning Ship"},
        {"FractalType: 40", "FractalType is 40"},
        {"Power: 3", "Power is 3"},
        {"SeedI: 0.1", "SeedI"},
        {"UseHybridFormula: 1\nHybridFormula: 0/1|1,1,0,0,2,1,0;0,0,0,0,0,0,0;0", "hybrid"},
        {"[[formula]]\n[[formula]]\nneg_y = true", "line 3: neg_y"},
        {"[[formula]]\npower = 3", "power is 3"},
        {"[[formula]]\nopcodes = \"sqr add sqr\"", "opcodes"},
        {"real = \"0\"\nfractal_type = \"burning_ship\"", "burning_ship"},
        {"real = \"0\"\nformula = \"tricorn\"", "tricorn"},
        {"(formula 'newton)", "newton"},
        {"(usrform \"sin(z)+c\")(formula 'user)", "sin(z)+c"},
        {"(julia yes)", "#t or #f"},
        {"(julia #t)(juliaseed 1)", "2 numbers"},
        {"(julia #t)(plane 1)", "plane"},
        {"(plane 2)", "plane"},
        {"(perturbation 0 0.5)", "perturbed"},
        {"A { type=julia4 }", "julia4"},
        {"A { type=julia params=0/2e6 }", "params"},
        {"A { type=formula formulaname=Goblet }", "Goblet"},
        {"A { params=0/0.1 }", "perturbed"},
        {"A { invert=1/0/0 }", "inverted"},
    };
    check_refusals(cases, MR_COUNT(cases));
}

TEST(faults_are_named_with_their_line)
{
    static const char *const cases[][2] = {
        {"Re: 0.5\r\n\r\nIm: 0,25", "line 3: Im: '0,25' is not a number (the decimal sign"},
        {"Zoom: 0", "line 1: Zoom: 0 gives a span"},
        {"Zoom: 1e100001", "1e-100000"},
        {"Iterations: 5.000", "ambiguous"},
        {"Iterations: 5,000", "ambiguous"},
        {"Re: 0.123\n456\nIm: 0", "line 2: '456'"},
        {"Re: 1\nRe: 2", "line 2: Re has another value on line 1"},
        {"Colors: 1,2,3,4,", "whole colours"},
        {"\nreal = \"0,5\"", "line 2: real: '0,5'"},
        {"real = \"0\"\nrotate = 1,5", "line 2"},
        {"location.real = 0.5", "in quotes"},
        {"real = \"0\"\niterations = 5.000", "ambiguous"},
        {"[package]\nname = \"a\"", "no location"},
        {"(initstate)\n(view 0,5 0 1 1)", "line 2: view: '0,5'"},
        {"(view 0 0 1)", "needs 4 numbers"},
        {"(initstate)\n(view 0 0 1 1", "line 2: the parentheses"},
        {"(initstate)", "no (view"},
        {"A {\n colors=a\\\n b\n center-mag=0,5/0/1 }", "line 4: center-mag: '0,5'"},
        {"A { corners=0/1/1/1 }", "height"},
        {"A { corners=0/1/0/0.7", "no closing brace"},
        {"1 2 3\n4 5 257", "line 2: 257"},
        {"1 2 3\nl2 5 6\n7 8 9", "line 2: this is no colour, yet line 3"},
        {"GIMP Palette\nName: None", "no colours"},
        {"1 2 3\n4 5", "line 2: a colour needs three"},
        {"{\"view\": {\"span\": \"1\",\n\"center\": [\"0,5\", \"0\"]}}",
         "line 2: \"center\": '0,5'"},
        {"{\"schema\": 2}", "schema"},
        {"{\"view\": {\"formula\": 1}}", "formula"},
        {"{}", "no \"view\""},
        {"Dear friend", "no location or palette"},
        {" \n", "empty"},
    };
    check_refusals(cases, MR_COUNT(cases));
}

TEST(a_text_with_no_centre_is_refused_by_name)
{
    static const char *const cases[][2] = {
        {"Re: 1\nZoom: 1", "no Im"},
        {"Im: 1\nZoom: 1\nFractalType: 0", "no Re"},
        {"Zoom: 1\nImagPointsUp: 1", "no Re"},
        {"imag = \"1\"\nfractal_power = 2", "no real"},
        {"A { reset type=mandel centre-mag=0/0/1 }", "'A' has no centre"},
        {"Ship { x = 0.5, y = 0.5: z = abs(z)^2 + pixel, |z| < 4 }", "'Ship' has no centre"},
        {"Alps { 3d=overlay center-mag=0/0/1 }", "landscape"},
        {"U {\nmapping:\n center=0.1/0.2 magn=9\n}", ".upr"},
        {"[location]\nzoom = \"9\"\n[bailout]\niterations = 9", "no location"},
        {"program = \"fraktaler-3\"\n[location]\nre = \"1\"", "no key location.re"},
        {"[[location]]\nreal = \"1\"\nimag = \"0\"\n[[location]]\nreal = \"2\"", "several"},
        {"(view 0 0 1 1)\n(usleep 500)\n(view 0 0 2 2)", ".xaf"},
        {"app=Fractadyne\ncenter_re=0.1\ncenter_im=0.2", ".fdn"},
        {"\xFF\xD8\xFF\xE1", "JPEG"},
    };
    check_refusals(cases, MR_COUNT(cases));
}

TEST(palettes_are_read_from_each_format)
{
    static const char *const cases[][2] = {
        {"Dawn, by me\n256 0 0\n0;128;0\n\n2 colours\n(c) 1994, 5 6\n1994", "0: ff0000 8000"},
        {"GIMP Palette\nName: x=1, y=2\nColumns: 2\n#\n  1 2   3\t4 Blue\n", "0: 10203"},
        {"palette = [1, 2, 3,\n 4, 5, 6, 1, 2, 3]", "0: 10203 40506"},
        {"A { type=julia colors=z000_0<2>00z }", "ff0000: 9200 6155 31aa ff"},
        {"A { inside=2 colors=000`a\\\n  b9\n Az }", "2428ff: 969a9e 2428ff"},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        OK(mr_location_file_read_bytes(&location, cases[i][0], strlen(cases[i][0]),
                                       (struct mr_location_request){.only_palette = true}, &error));
        char line[100];
        char *end = line + sprintf(line, "%x:", location.palette.inside);
        for (size_t k = 0; k < MR_MIN(location.palette.stop_count, (size_t)9); k++) {
            end += sprintf(end, " %x", location.palette.stops[k]);
        }
        assert_string_equal(line, cases[i][1]);
        assert_string_equal(location.colour_warning.message, "");
    }
}

TEST(colouring_that_is_not_honoured_is_named)
{
    static const char *const cases[][2] = {
        {"Re: 0\nIm: 0\nZoom: 1\nColorMethod: 7\nSlopes: 1", "ColorMethod (7, line 4), Slopes"},
        {"A { center-mag=0/0/1 outside=atan inside=bof60 }", "outside (atan, line 1), inside"},
        {"A { center-mag=0/0/1 colors=@sky.map }", "sky.map"},
        {"A { center-mag=0/0/1 colors=000z0 }", "'z0' is not a colour"},
        {"A { center-mag=0/0/1 colors=000<255>zzz }", "more than 256"},
        {"(palette 1 5 0)(outcoloring 0)(incoloring 2)(view 0 0 1 1)", "line 1), incoloring"},
        {"location.real = \"0\"\ncolour.shader = \"vec3\"", "colour.shader"},
        {"real = \"0\"\nimag = \"0\"\nzoom = \"1\"\ncoloring_type = \"stripe\"", "stripe"},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        OK(read_text(cases[i][0]));
        CHECK(strstr(location.colour_warning.message, cases[i][1]), "%s: '%s'", cases[i][0],
              location.colour_warning.message);
        assert_true(location.has_view && !location.has_palette && !*location.warning.message);
    }
}

TEST(julia_sets_open_with_their_constant)
{
    static const struct {
        const char *text, *view;
        struct mr_julia julia;
    } cases[] = {
        {"(formula 'mandel)(juliaseed -0.8 0.156)(julia #t)(perturbation 1 1)(view 0.5 0 1 1)",
         "0.5 0 1 0 down 170",
         {-0.8, 0.156, true}},
        {"https://xaos.app?(julia+%23t)(view+0+0+2+2)", "0 0 2 0 down 170", {0, 0, true}},
        {"(juliaseed 1 2)(view 0 0 2 2)", "0 0 2 0 down 170", {0, 0, false}},
        {"(julia #t)(juliaseed 1 2)(formula 'mandel)(view 0 0 2 2)",
         "0 0 2 0 down 170",
         {0, 0, false}},
        {"A { type=julia center-mag=0.5/0/4 params=-0.75/1e-007 }",
         "0.5 0 0.5 0 up 150",
         {-0.75, 1e-7, true}},
        {"A { TYPE=Juliafp maxiter=9 }", "0 0 3 0 up 9", {0.3, 0.6, true}},
        {"type=julia params=-1", "0 0 3 0 up 150", {-1, 0, true}},
        {"{\"view\": {\"center\": [\"1\", \"2\"], \"span\": \"3\", \"julia\": [\"0\", \"0\"]}}",
         "1 2 3 0 up 1000",
         {0, 0, true}},
    };
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        CHECK(read_text(cases[i].text), "%s: %s", cases[i].text, error.message);
        assert_string_equal(summary(), cases[i].view);
        assert_true(mr_julia_equal(location.view.julia, cases[i].julia));
    }
    REFUSED(
        read_text("{\"view\": {\"center\": [\"1\", \"2\"], \"span\": \"3\", \"julia\": [0, 1]}}"),
        "in quotes");
}

TEST(an_entry_is_chosen_by_name_or_they_are_listed)
{
    const char *text = "One { maxiter=1 }\nfrm:F { z=0: z=z*z }\nTwo { type=lambda }\n"
                       "Three {maxiter=3 center-mag=0/0/1}";
    OK(read_entry(text, "three"));
    assert_int_equal(location.view.iterations, 3);
    REFUSED(read_entry(text, NULL), "3 entries");
    assert_string_equal(location.entries,
                        "One\nTwo                      (lambda: cannot be drawn)\nThree\n");
    REFUSED(read_entry(text, "Four"), "no entry 'Four'");
    REFUSED(read_entry("Re: 1", "One"), "only a .par");
}

TEST(palettes_come_with_their_channels_in_order)
{
    static struct mr_colour_table table;
    const struct mr_palette *palette = &location.palette;
    OK(read_text("255 0 0 red\n\n  0\t128 0\n0,0,255;blue\n1 2 3\n\x1A"));
    assert_true(location.has_palette && !location.has_view && palette->stop_count == 4);
    mr_palette_table(palette, &table);
    assert_memory_equal(&table.colours[0], "\xFF\0\0\xFF", 4);
    assert_memory_equal(&table.colours[MR_CYCLE_LENGTH / 4], "\0\x80\0\xFF", 4);

    const char *text =
        "FractalType: 1\nColors: 255,0,0,1,2,3,\nInteriorColor: 4,5,6,\nColorOffset: 512";
    OK(mr_location_file_read_bytes(&location, text, strlen(text),
                                   (struct mr_location_request){.only_palette = true}, &error));
    mr_palette_table(palette, &table);
    assert_memory_equal(&table.colours[0], "\3\2\1\xFF", 4);
    assert_memory_equal(&table.colours[MR_CYCLE_LENGTH / 2], "\0\0\xFF\xFF", 4);
    assert_memory_equal(&table.colours[MR_CYCLE_LENGTH], "\6\5\4\xFF", 4);
}

/* Written as the view prints it, so that it can be looked for. */
static void random_coordinate(char *text, uint32_t digits)
{
    text += sprintf(text, "%s%u.", test_between(0, 1) ? "-" : "", test_between(0, 1));
    for (uint32_t i = 0; i < digits; i++) {
        *text++ = (char)('0' + test_between(i == 0 || i + 1 == digits, 9));
    }
    *text = '\0';
}

static void random_palette(struct mr_palette *palette)
{
    OK(mr_palette_built_in(palette, test_between(0, (uint32_t)mr_palette_count() - 1), &error));
    if (test_between(0, 1)) {
        mr_palette_begin(palette);
        palette->inside = test_between(0, 0xFFFFFF);
        for (uint32_t left = test_between(1, MR_MAX_STOPS); left > 0; left--) {
            OK(mr_palette_add_stop(palette, test_between(0, 0xFFFFFF), &error));
        }
    }
    palette->shift = test_between(0, 1023) / 1024.0;
    palette->stretch = exp2(test_uniform(-6, 10));
}

TEST(random_locations_survive_every_format)
{
    static char re[5100];
    static char im[5100];
    static struct mr_palette palette;
    for (uint32_t round = 0; round < 300; round++) {
        uint32_t depth = round == 0 ? 5000 : test_between(0, round % 2 ? 5000 : 30);
        char span[40];
        snprintf(span, sizeof span, "%.17fe-%u", test_uniform(1, 10), depth);
        random_coordinate(re, depth + test_between(1, 40));
        random_coordinate(im, depth + test_between(1, 40));
        struct mr_view view;
        test_view(&view, re, im, span);
        view.angle_degrees = test_uniform(-720, 720);
        view.mirror = test_between(0, 1);
        view.iterations = test_between(1, round % 3 ? MR_MAX_ITERATIONS : 999);
        view.bailout = test_uniform(2, 1e6);
        random_palette(&palette);
        for (enum mr_location_format format = 0; format <= MR_LOCATION_F3; format++) {
            char *text = mr_location_writer_text(format, &view, &palette);
            assert_true(strstr(text, re) && strstr(text, im));
            OK(read_text(text));
            CHECK(mr_view_equal(&view, &location.view) && !location.warning.message[0], "%s", text);
            struct mr_palette *again = &location.palette;
            if (format == MR_LOCATION_KFR) { /* it holds colours, and no name for them */
                again->index = palette.index;
            }
            assert_true(format == MR_LOCATION_F3 || mr_palette_equal(&palette, again));
            free(text);
        }
        mr_view_destroy(&view);
    }
}

/* Writing drops the zeros, and the place must not move by that. */
TEST(a_short_centre_is_exact_at_any_depth)
{
    MPFR_DECL_INIT(miss, 1000);
    static const char *const texts[] = {
        "Re: -1.7\nIm: 0\nZoom: 1e200",
        "Re: -1.70000000000000000000000000000000\nIm: 0\nZoom: 1e200"};
    for (size_t i = 0; i < MR_COUNT(texts); i++) {
        OK(read_text(texts[i]));
        assert_string_equal(summary(), "-1.7 0 4e-200 0 down 1000");
        mpfr_set_str(miss, "-1.7", 10, MPFR_RNDN);
        mpfr_sub(miss, miss, location.view.re, MPFR_RNDN);
        NEAR(mpfr_get_d(miss, MPFR_RNDN), 0, 1e-215);
    }
    struct mr_view zoomed;
    test_view(&zoomed, "-1.7", "0", "1");
    mr_view_zoom(&zoomed, (struct mr_size){2, 2}, 1, 1, 2.5e199);
    assert_true(mpfr_equal_p(zoomed.re, location.view.re));
    mr_view_destroy(&zoomed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_gives_its_authors_view),
        cmocka_unit_test(a_file_lacks_what_its_format_has_no_default_for),
        cmocka_unit_test(what_is_not_honoured_opens_with_a_warning),
        cmocka_unit_test(other_formulas_are_refused_by_name),
        cmocka_unit_test(faults_are_named_with_their_line),
        cmocka_unit_test(a_text_with_no_centre_is_refused_by_name),
        cmocka_unit_test(palettes_are_read_from_each_format),
        cmocka_unit_test(colouring_that_is_not_honoured_is_named),
        cmocka_unit_test(julia_sets_open_with_their_constant),
        cmocka_unit_test(an_entry_is_chosen_by_name_or_they_are_listed),
        cmocka_unit_test(palettes_come_with_their_channels_in_order),
        cmocka_unit_test(random_locations_survive_every_format),
        cmocka_unit_test(a_short_centre_is_exact_at_any_depth),
    };
    mr_location_init(&location);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_location_destroy(&location);
    return failures;
}
