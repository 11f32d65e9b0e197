/* Coordinates in the forms that people post. The texts are model-written. */
#include "render/formats/location_file.h"
#include "tests/support/support.h"

static struct mr_location location;

static bool read_text(const char *text)
{
    return mr_location_file_read_bytes(&location, text, strlen(text),
                                       (struct mr_location_request){0}, &error);
}

/* "RE IM SPAN LIMIT", with a ? for what it lacks. */
static const char *summary(void)
{
    static char line[300];
    g_auto(mr_view_text) text = mr_view_text_of(&location.view);
    char span[32] = "?";
    char limit[16] = "?";
    if (!location.lacks_span) {
        mpfr_snprintf(span, sizeof span, "%.9Rg", location.view.span);
    }
    if (!location.lacks_limit) {
        snprintf(limit, sizeof limit, "%u", location.view.iterations);
    }
    snprintf(line, sizeof line, "%s %s %s %s", text.re, text.im, span, limit);
    return line;
}

static void check_views(const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        CHECK(read_text(cases[i][0]), "%s: %s", cases[i][0], error.message);
        CHECK(strcmp(summary(), cases[i][1]) == 0, "%s: got %s", cases[i][0], summary());
        CHECK(!*location.warning.message, "%s: %s", cases[i][0], location.warning.message);
    }
}

TEST(pairs_and_complex_numbers)
{
    static const char *const texts[] = {
        "-1.25,0.047",
        "-1.25 0.047",
        "-1.25;\t+.047\n",
        "-1.25\n0.047",
        "(-1.25, 4.7e-2)",
        "[\n  \"-1.25\",\n  \"0.047\"\n]",
        "(-1.25+0.047j)",
        "c = complex(-1.25, 0.047)  # period 12",
        "cx, cy = mpf('-1.25'), mpf('0.047')",
        "(x, y) = (-1.25, 0.047)",
        "re,im\n-1.25,0.047",
        "-1.25 + 0.047 i",
        "-1.25 + i*0.047",
        "-1.25+i0.047",
        "0.047i - 1.25",
        "\u22121.25\u2026 + 0.047\u2026\U0001D456",
        "$c \\approx -1.25 + 4.7 \\times 10^{-2}\\,i$",
        "&minus;1.25 + 4.7&times;10<sup>&minus;2</sup><i>i</i>",
        "&ndash;1.25, 0.047",
        "&#8722;1.25 + 0.047\\mathrm{i}",
        "example.org/#%E2%88%921.25,0.047",
        "Complex[-1.25, 4.7*^-2]",
        "Part 1, 2 of May 5, 2019 (1920x1080, 3:45)\nWe dive to -1.25 + 0.047i.",
        "Deep zoom: -1.25, 0.047",
        "```text\n-1.25, 0.047\n```",
        "Complex { re: -1.25, im: 0.047 }",
        "r = -1.25, i = 0.047",
        "Re -1.25 Im 0.047",
        "2) -1.25, 0.047",
        "<re>-1.25</re><im>0.047</im>",
        "\x1B[1mre\x1B[0m=-1.25 im=\x1B[32m0.047\x1B[0m",
        "Re: 3 more finds\nreal = -1.25\nimag = 0.047\npalette = [(0, 0, 0)]\nColors: 3, all blue",
        "x_min = -2.0\nx_max = 0.5\nx_center = -1.25\ny_center = 0.047",
    };
    for (size_t i = 0; i < MR_COUNT(texts); i++) {
        check_views(&(const char *const[2]){texts[i], "-1.25 0.047 ? ?"}, 1);
        assert_false(location.view.mirror);
    }
}

TEST(labels_bring_zoom_and_limit)
{
    static const char *const cases[][2] = {
        {"RE=0.25 IM=-0.5 ZOOM=8", "0.25 -0.5 0.5 ?"},
        {"Mandelbrot Zoom 2 (4K, 60fps)\n\nReal:\n0.25\nImaginary: - 0.5\n\nZoom: 2E+300\n"
         "Max. iterations: 1,500,000\nSize: 3840x2160\nMusic at 12:30",
         "0.25 -0.5 2e-300 1500000"},
        {"The real part is 0.25 and the imaginary part is -0.5, at a magnification of 2 million.",
         "0.25 -0.5 2e-06 ?"},
        {"Coordinates of the center: Re(c) = -.123,456,789,01, Im(c) = .222,333\n"
         "Horizontal diameter of the image: .000,002,5",
         "-0.12345678901 0.222333 1.40625e-06 ?"},
        {"X = 0.25\nY = 0.5\nR = 5E-4", "0.25 0.5 0.001 ?"},
        {"0.25 - 0.5 i @ 1e-9", "0.25 -0.5 2e-09 ?"},
        {"**Re:** `0.25` **Im:** `0.5` **Zoom:** 10**3", "0.25 0.5 0.004 ?"},
        {"| Re | 0.25 |\n| Im | 0.5 |\n| Zoom | 2^12 |", "0.25 0.5 0.0009765625 ?"},
        {"{\"centerX\": 0.25, \"centerY\": \"0.5\", \"zoom\": 1e3, \"maxIter\": 77, "
         "\"width\": 800, \"height\": 600}",
         "0.25 0.5 0.004 77"},
        {"{\"center\": [\"0.25\", \"0.5\"], \"span\": \"1e-400\"}", "0.25 0.5 1e-400 ?"},
        {"https://example.org/v2/?re=0.25&im=%2D0.5&zoom=4e%2B7&iter=90#top", "0.25 -0.5 1e-07 90"},
        {"example.org/#center=0.25%2C0.5&amp;zoom=1_000", "0.25 0.5 0.004 ?"},
        {"--center 0.25,0.5 --span 1e-3 --iterations 40", "0.25 0.5 0.001 40"},
        {"0.25, 0.5, zoom 1 000 000x, 2500 iterations", "0.25 0.5 4e-06 2500"},
        {"x: 0.25, y: 0.5, zoom: 4\u00B710\u00B9\u2070, log2 zoom: 35", "0.25 0.5 1e-10 ?"},
        {"[location]\nx = \"0.25\"\ny = \"0.5\"\nzoom = \"8\"", "0.25 0.5 0.5 ?"},
        {"-0.123 456 78, 0.12345 67890 12", "-0.12345678 0.123456789012 ? ?"},
        {"0.25 + 0.5i, 1e5x", "0.25 0.5 4e-05 ?"},
        {"0.25, 0.5 at 800 zoom", "0.25 0.5 0.005 ?"},
        {"0.25, 0.5 iterations 2k", "0.25 0.5 ? 2000"},
        {"x=0.25 y=0.5 Zoom: x1000, Iterations: 50,000.", "0.25 0.5 0.004 50000"},
        {"x=0.25 y=0.5\nMagnification:\n2^10\n1.024E3", "0.25 0.5 0.00390625 ?"},
        {"Re = 0.12345678901234567890\n1234\nIm = 0.5", "0.123456789012345678901234 0.5 ? ?"},
        {"Re = 0.1234 5678 9\nIm = 0.5", "0.123456789 0.5 ? ?"},
        {"x=0.25 y=0.5 depth=4e9", "0.25 0.5 1e-09 ?"},
        {"x=0.25 y=0.5 span=10 angle=30\u00B0", "0.25 0.5 10 ?"},
        {"x=0.25 y=0.5 half height = 0.1", "0.25 0.5 0.2 ?"},
        {"x=0.25 y=0.5 width=8 height=6 zoom=8", "0.25 0.5 0.5 ?"},
        {"0,1", "0 1 ? ?"},
        {"0.125 0", "0.125 0 ? ?"},
        {"0.125,100", "0.125 100 ? ?"},
        {"Re = 0.12\\\n 34\nIm = 0.5\u200B6\u00AD7", "0.1234 0.567 ? ?"},
    };
    check_views(cases, MR_COUNT(cases));
}

TEST(prose_round_a_place_is_no_arithmetic)
{
    static const char *const texts[] = {
        "Seahorse valley / -1.25, 0.047",
        "-1.25 + 0.047i - nice",
        "- (-1.25, 0.047)",
        "*-1.25, 0.047* is good",
        "**Centre:** **-1.25**, **0.047**",
        "Re: -1.25 / Im: 0.047",
        "-1.25/0.047",
        "-1.25 / 0.047",
        "https://example.org/v2/-1.25,0.047",
        "x = -1.25 % real part\ny = 0.047 % imaginary part",
        "x = -1.25; // real\ny = 0.047; /* imaginary */",
        "-1.25, 0.047 turns out well",
        "\uFF08-1.25\uFF0C0.047\uFF09\u3002",
        "\u00E2\u02C6\u20191.25 + 0.047i",
        "Rendered by Julia Smith at -1.25 + 0.047i",
        "Double Julia, Re: -1.25 Im: 0.047",
        "x = -1.25; y = 0.047; z = pow(z, 2) + c",
        "Julia morphing at -1.25 + 0.047i",
        "Double Julia, in the Mandelbrot set: -1.25, 0.047",
        "?re=-1.25&im=0.047&julia=false&formula=mandelbrot&e=2",
        "Formula: z^2 + c\nx = -1.25, y = 0.047",
        "Formula: f(z) = z**2 + c\nx = -1.25, y = 0.047",
        "x0 = -1.25, y0 = 0.047",
        "x = -1.25, y = 0.047, size = 800, level 3",
    };
    for (size_t i = 0; i < MR_COUNT(texts); i++) {
        check_views(&(const char *const[2]){texts[i], "-1.25 0.047 ? ?"}, 1);
    }
}

TEST(bounds_give_their_middle_and_height)
{
    static const char *const texts[] = {
        "xmin=-2.0, xmax=1.0, ymin=-0.5, ymax=1.5, zoom=1",
        "x0, x1, y0, y1 = -2, 1, -0.5, 1.5",
        "x0,y0,x1,y1=-2,-0.5,1,1.5",
        "x_0 = -2\nx_1 = 1\ny_0 = 1.5\ny_1 = -0.5",
        "(x1, y1) = (-2.0, -0.5)\n(x2, y2) = (1.0, 1.5)",
        "xa = -2.0; xb = 1.0; ya = -0.5; yb = 1.5",
        "{\"minX\": -2, \"maxX\": 1, \"minY\": -0.5, \"maxY\": 1.5, \"width\": 800}",
        "RE_START = -2\nRE_END = 1\nIM_START = -0.5\nIM_END = 1.5",
        "const double MinRe = -2.0, MaxRe = 1.0, MinIm = -0.5, MaxIm = 1.5;",
        "Real minimum: -2\nReal maximum: 1\nImaginary minimum: -5 x 10^-1\nImaginary maximum: 1.5",
        "viewXMin=-2 viewXMax=1 viewYMin=-0.5 viewYMax=1.5",
        "x0=-2 x1=1 y0=-0.5 y1=1.5",
        "rmin, rmax = -2, 1\nimin, imax = -0.5, 1.5",
        "left=-2 right=1 top=1.5 bottom=-0.5",
        "xmin,xmax,ymin,ymax\n-2,1,-0.5,1.5",
        "?xmin=-2&xmax=1&ymin=-0.5&ymax=1.5",
        "--xmin -2 --xmax 1 --ymin -0.5 --ymax 1.5",
        "x = [-2.0, 1.0]\ny = [-0.5, 1.5]",
        "x=[-2,1] y=[-0.5,1.5]",
        "x \u2208 [-2, 1], y \u2208 [-0.5, 1.5]",
        "Re(c) in [-2, 1] and Im(c) in [-0.5, 1.5]",
        "plot(xlim=c(-2,1), ylim=c(-0.5,1.5), res=1920L)",
        "x_range = -2, 1\ny_range = -0.5, 1.5",
        "x = np.linspace(-2, 1, 800)\ny = np.linspace(-0.5, 1.5, 600)\nz = complex(0, 0)",
        "imshow(m, extent=[-2, 1, -0.5, 1.5])",
        "x = -2 to 1, y = -0.5 to 1.5",
        "real part from -2 to 1, imaginary part from -0.5 to 1.5",
        "Re: -2..1\nIm: -0.5 .. 1.5",
        "-2 < x < 1, -0.5 \u2264 y \u2264 1.5",
        "xmin, xmax, ymin, ymax = -2, 1, -0.5, 1.5\nwidth, height = 6, 4\nx = 0.0\ny = 0.0",
    };
    for (size_t i = 0; i < MR_COUNT(texts); i++) {
        check_views(&(const char *const[2]){texts[i], "-0.5 0.5 2 ?"}, 1);
        assert_false(location.view.mirror);
    }
    static const char *const cases[][2] = {
        {"xmin=-1.000000000000000000000000000004 xmax=-1 ymin=0 ymax=3e-30 maxiter=70",
         "-1.000000000000000000000000000002 1.5e-30 3e-30 70"},
        {"xmin=-2 xmax=1 ymin=-1 ymax=1\ncenter = (0.25, 0.5), zoom = 8", "0.25 0.5 0.5 ?"},
    };
    check_views(cases, MR_COUNT(cases));
}

TEST(a_width_follows_the_pictures_shape)
{
    static const char *const widths[] = {"width = 0.032", "span_x: 0.032", "x span 0.032",
                                         "half-width: 0.016",
                                         "Horizontal diameter: 0.032, height: 600"};
    char text[100];
    for (size_t i = 0; i < MR_COUNT(widths); i++) {
        snprintf(text, sizeof text, "x = 0.25, y = 0.5, %s", widths[i]);
        check_views(&(const char *const[2]){text, "0.25 0.5 0.018 ?"}, 1);
        mr_location_fit_width(&location, (struct mr_size){0, 0});
        mr_location_fit_width(&location, (struct mr_size){300, 600});
        assert_string_equal(summary(), "0.25 0.5 0.064 ?");
    }
    OK(read_text("x = 0.25, y = 0.5, width = 0.032, height = 0.01"));
    mr_location_fit_width(&location, (struct mr_size){300, 600});
    assert_string_equal(summary(), "0.25 0.5 0.01 ?");
}

TEST(links_and_clipboards_of_other_explorers)
{
    static const char *const cases[][2] = {
        {"https://xaos.app?(maxiter 90)(view 0.25 -0.5 3E-04 2E-04)", "0.25 -0.5 0.0002 90"},
        {"[look](https://xaos.app/?%28initstate%29%0A%28view+0.25%20-0.5+1E+00+1E+00%29) now",
         "0.25 -0.5 1 170"},
        {"See https://mandelbrot.site/?re=0.25&im=-0.5&z=10&i=90&e=2&c=ink.",
         "0.25 -0.5 0.0329589844 90"},
        {"example.org/#zoom=0.4%2C0.2&lookAt=0.25,-0.5&iterations=90&superSamples=1",
         "0.25 -0.5 0.2 90"},
        {"ZoomFactor = 7\nReuseIters = 5\nminX = HighPrecision{ \"-2\" };\n"
         "SetNumIterations<IterTypeFull>(90);\nCenter X: \"0.2\n5\"\nCenter Y: \"-0.5\"\n"
         "zoomFactor \"8e+10\"",
         "0.25 -0.5 5e-11 90"},
    };
    check_views(cases, MR_COUNT(cases));
    for (size_t i = 0; i < MR_COUNT(cases); i++) {
        mr_location_destroy(&location);
        mr_location_init(&location);
        OK(mr_location_file_read_coordinates(&location, cases[i][0], &error));
        assert_string_equal(summary(), cases[i][1]);
    }
}

static void check_refusals(const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        CHECK(!read_text(cases[i][0]), "%s: got %s", cases[i][0], summary());
        CHECK(strstr(error.message, cases[i][1]), "%s: got '%s'", cases[i][0], error.message);
    }
}

TEST(a_number_is_not_taken_out_of_its_expression)
{
    static const char *const cases[][2] = {
        {"-3/4 + 0.1i", "'-3/4'"},
        {"-3 / 4 + 0.1i", "'-3 / 4'"},
        {"-3\u20444 + 0.1i", "'-3/4'"},
        {"0.25, 1/10", "'1/10'"},
        {"0.25 + 0.5i/2", "'+ 0.5i/2'"},
        {"(0.25 + 0.5i) / 2", "/ 2'"},
        {"(0.25 + 0.5i)^2", "^2'"},
        {"pi/4 + 0.1i", "'pi/4'"},
        {"\u03C0/4 + 0.1i", "/4'"},
        {"0.25 * -0.5", "'0.25 * -0.5'"},
        {"cos(0.5) + 0.1i", "'cos(0.5'"},
        {"\u221A2 + 0.1i", "\u221A2'"},
        {"minus 0.75 + 0.1i", "'minus 0.75'"},
        {"0.25 + 0.5i + offset", "+ offset'"},
        {"x = 0.25 - w/2, y = 0.5", "'0.25 - w'"},
        {"x = 0.25, y = 0.5, zoom = 2 \u00CE 10^3", "10^3'"},
        {"x = 0.25*scale, y = 0.5", "'0.25*scale'"},
        {"x = (1/4), y = 0.5", "'1/4'"},
        {"x = -(0.25), y = 0.5", "before the bracket"},
        {"x = 0.25, y = 0.5\u03C0", "'0.5\u03C0'"},
        {"x = 0.25, y = 1\u00BD", "'1\u00BD'"},
        {"x = 0.25, y = 1.5\u0435-5", "'1.5\u0435'"},
        {"x = 0x1p-2, y = 0.5", "'0x1p-2"},
        {"x = 0.4 (hex), y = 0.8 (hex)", "'0.4 (hex)'"},
        {"x=0.25 y=0.5 zoom = 200 %", "'200 %'"},
        {"x=0.25 y=0.5 zoom: 40 doublings", "'40 doublings'"},
        {"x=0.25 y=0.5 span = 1e-9 per pixel", "'1e-9 per'"},
        {"x=0.25 y=0.5 angle = 0.25 turns", "'0.25 turns'"},
        {"x=0.25 y=0.1127 2000", "two numbers"},
        {"xmin=-3/4 xmax=1 ymin=0 ymax=1", "-3/4'"},
        {"(?0.25, 0.5)", "may be a minus"},
        {"\u30FC0.25 + 0.5i", "may be a minus"},
    };
    check_refusals(cases, MR_COUNT(cases));
}

TEST(another_formula_is_refused_by_name)
{
    static const char *const cases[][2] = {
        {"type: julia\nx=0.25 y=0.5", "'julia'"},
        {"x = 0.25; y = 0.5; z = pow(z, 3) + c", "pow(z, 3) + c'"},
        {"x = 0.25; y = 0.5; z = np.conj(z)**2 + c", "conj(z)"},
        {"x = 0.25; y = 0.5; z = z**n + c", "z**n + c'"},
        {"x = 0.25; y = 0.5; zoom = 5 Mio", "'5 Mio'"},
        {"The Julia set of 0.25 + 0.5i", "'Julia'"},
        {"Burning Ship, a Mandelbrot variant: -1.75, -0.03", "'Burning Ship'"},
        {"mandelbrot.example/?julia=1&re=0.25&im=0.5", "'julia'"},
        {"?re=0.25&im=0.5&fractal=feather", "'feather'"},
        {"?re=0.25&im=0.5&formula=z%5E3%2Bc", "'z^3'"},
        {"z\u2074 + c at 0.25 + 0.5i", "'z^4'"},
        {"x=0.25 y=0.5 power=3", "another power"},
        {"?re=0.25&im=0.5&p=3", "'p=3'"},
        {"?re=0.25&im=0.5&e=3", "e is 3"},
        {"mandelbrot.site/?re=0.25&im=0.5&z=2&e=4", "e is 4"},
        {"https://xaos.app?(formula 'newton)(view 0 0 1 1)", "newton"},
    };
    check_refusals(cases, MR_COUNT(cases));
}

TEST(what_could_mean_two_things_is_refused)
{
    static const char *const cases[][2] = {
        {"-0,75 + 0,1i", "decimal sign"},
        {"Re = -0,75; Im = 0,1", "decimal sign"},
        {"0.25 - 0.5", "no location"},
        {"(0.25, 0.5, 1e-5)", "label any other"},
        {"0.25, 0.5\n0.3, 0.6", "lines 1 and 2"},
        {"x=0.1 y=0.2\nx=0.3 y=0.4", "several places"},
        {"-0,75", "comma"},
        {"0.25 \u00B1 0.01, 0.5 \u00B1 0.01", "\u00B1 0.01'"},
        {"top left: 0.25 + 0.5i", "a corner"},
        {"from 0.25 + 0.5i to 0.3 + 0.6i", "several"},
        {"0.25 + 0.5i, zoom: E50", "'zoom: E50'"},
        {"0.25 + 0.5i, zoom level 12", "'zoom level 12'"},
        {"0.25 + 0.5i, angle 30\u00B0 clockwise", "clockwise"},
        {"-0,1", "comma"},
        {"1,05", "comma"},
        {"x = -0.75 to -0.74, y = 0.1", "no range for Im"},
        {"x0=0.1 x1=0.2 x2=0.3 y0=0 y1=1", "several ranges for Re"},
        {"x0=0.1 y0=0.2\nx0=0.3 y0=0.4", "several"},
        {"x=0.25 y=0.5 scale=0.001", "a scale of 0.001"},
        {"x=0.25 y=0.5 size: 0.5", "a size of 0.5"},
        {"x=0.25 y=0.5 depth=5000000", "a depth of 5000000"},
        {"x=0.25 y=0.5 zoom=0.001", "a zoom of 0.001"},
        {"Location:\n\tRe: 0.4\n\tIm: 0.8\n\tSize: 2", "Imagina"},
        {"xaos.app?(view 0 0 1 1)\nxaos.app?(view 1 0 1 1)", "several links"},
        {"x=0.25 y=0.5 zoom: 1 to 1e100", "is a range"},
        {"c = -(0.75 + 0.1i)", "before the bracket"},
        {"x=0.25 y=1.5 e -5", "not a number"},
        {"x=0.25 y=0.5 iterations: 2 M", "'2 M' is not a number"},
        {"x=0.25 y=0.5 zoom 3 googol", "not a number"},
        {"x=0.25 y=0.5 angle=0.5\u03C0", "not a number"},
        {"Im, Re = 0.25, 0.5", "two numbers"},
        {"Re - 0.25, Im - 0.5", "may be a minus"},
        {"x=0.25 y=0.5 zoom=2.5 x 108", "'2.5 x 108' is not a number"},
        {"x=0 y=1 zoom=3,000", "'3,000' is not a number"},
        {"x=0.25 y=0.5 zoom=1.5 E 10", "not a number"},
        {"x=0.25 y=0.5 zoom=4 / 1e-5", "not a number"},
        {"x=0.25 y=0.5 zoom=2 sextillion", "not a number"},
        {"x=0.25 y=0.5 max_iter=1 << 20", "not a number"},
        {"c = 0.25", "nor has it coordinates"},
        {"x=1/4 y=0.5", "'1/4' is not a number"},
        {"x=0.25...19 y=0.5", "not a number"},
        {"x=0.25 y=0.5 angle=1.2 rad", "not a number"},
        {"Spot: 0.25 + 0.5\n678i", "3 numbers"},
    };
    check_refusals(cases, MR_COUNT(cases));
}

#define PICK(list) (list)[test_between(0, MR_COUNT(list) - 1)]

/* The same number plainly, and dressed up. */
static void random_part(char *plain, char *dressed)
{
    static const char *const minuses[] = {"-", "\u2212", "\u2013"};
    static const char *const gaps[] = {"", " ", "\u2009", "\u00A0", "\u200B", "_"};
    bool negative = test_between(0, 1);
    uint32_t whole = test_between(0, 1);
    uint32_t group = test_between(0, 1) ? 3 : 5;
    const char *gap = PICK(gaps);
    plain += sprintf(plain, "%s%u.", negative ? "-" : "", whole);
    dressed += sprintf(dressed, "%s%u.", negative ? PICK(minuses) : "", whole);
    for (uint32_t i = 0, digits = test_between(10, 60); i < digits; i++) {
        uint32_t digit = test_between(0, 9);
        plain += sprintf(plain, "%u", digit);
        dressed += sprintf(dressed, "%s%u", i && i % group == 0 ? gap : "", digit);
    }
}

TEST(random_dress_changes_no_digit)
{
    static const char *const labels[][2] = {{"Re = ", "Im = "}, {"real: ", "imag: "},
                                            {"X=", "Y="},       {"Center X: ", "Center Y: "},
                                            {"", ""},           {"\"cr\": ", "\"ci\": "}};
    static const char *const separators[] = {", ", "; ", "\n", "\r\n", ",\u00A0", "\t"};
    static const char *const powers[] = {"e", "E+", " x 10^", "\u00D710^", "*10**"};
    static const char *const titles[] = {"", "Find no. 7 (2021)\n\n", "\uFEFF"};
    for (int round = 0; round < 2000; round++) {
        char plain[2][80];
        char dressed[2][200];
        char text[600];
        char span[32];
        random_part(plain[0], dressed[0]);
        random_part(plain[1], dressed[1]);
        const char *const *label = PICK(labels);
        const char *separator = PICK(separators);
        uint32_t depth = test_between(1, 2000);
        snprintf(text, sizeof text, "%s%s%s%s%s%s%sZoom: 2.5%s%u", PICK(titles), label[0],
                 dressed[0], separator, label[1], dressed[1], separator, PICK(powers), depth);
        snprintf(span, sizeof span, "1.6e-%u", depth);
        struct mr_view wanted;
        test_view(&wanted, plain[0], plain[1], span);
        CHECK(read_text(text), "%s: %s", text, error.message);
        CHECK(mr_view_equal(&wanted, &location.view), "%s: got %s", text, summary());
        mr_view_destroy(&wanted);
    }
}

TEST(the_summary_says_what_was_understood)
{
    OK(read_text("x = 0.25, y = -0.5, zoom = 3e500, iterations = 70"));
    assert_string_equal(mr_location_summarize(&location).text,
                        "0.25 - 0.5i, zoom 3e+500, 70 iterations");
    OK(read_text("-1 0.5"));
    assert_string_equal(mr_location_summarize(&location).text,
                        "-1 + 0.5i, no zoom given, so the span stays");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_and_complex_numbers),
        cmocka_unit_test(labels_bring_zoom_and_limit),
        cmocka_unit_test(prose_round_a_place_is_no_arithmetic),
        cmocka_unit_test(bounds_give_their_middle_and_height),
        cmocka_unit_test(a_width_follows_the_pictures_shape),
        cmocka_unit_test(links_and_clipboards_of_other_explorers),
        cmocka_unit_test(a_number_is_not_taken_out_of_its_expression),
        cmocka_unit_test(another_formula_is_refused_by_name),
        cmocka_unit_test(what_could_mean_two_things_is_refused),
        cmocka_unit_test(random_dress_changes_no_digit),
        cmocka_unit_test(the_summary_says_what_was_understood),
    };
    mr_location_init(&location);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mr_location_destroy(&location);
    return failures;
}
