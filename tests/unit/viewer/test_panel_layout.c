/* Rows, cells and paragraphs of a panel, against positions worked out by hand. */
#include "app/ui/panel.h"
#include "tests/support/support.h"

static struct mr_draw_list list;

static struct mr_panel empty_panel(double width, double height)
{
    mr_draw_clear(&list);
    return mr_panel_in(&list, (struct mr_box){10, 20, width, height});
}

TEST(columns_share_a_row_and_rows_follow_each_other)
{
    static const struct mr_column columns[] = {MR_LEFT(50), MR_LEFT(-30), MR_RIGHT(MR_REST)};
    struct mr_panel panel = empty_panel(200, 100);
    mr_panel_row(&panel, 30, columns);
    mr_panel_gap(&panel, 5);
    struct mr_row row = mr_panel_row(&panel, 20, columns);
    struct mr_box middle = mr_row_cell(&row, 1);
    NEAR(middle.x, 60, 0);
    NEAR(middle.y, 55, 0);
    NEAR(middle.width, 120, 0);
    NEAR(mr_panel_room(&panel), 45, 0);
    mr_row_text(&row, 2, MR_FONT_BODY, MR_INK, "%d", 7);
    NEAR(list.items[0].box.x, 210, 0);
}

TEST(a_panel_goes_on_below_its_longest_column)
{
    static const struct mr_column halves[] = {MR_LEFT(70), MR_LEFT(MR_REST)};
    struct mr_panel panel = empty_panel(140, MR_REST);
    struct mr_panel left = mr_panel_column(&panel, halves, 0);
    struct mr_panel right = mr_panel_column(&panel, halves, 1);
    mr_panel_note(&left, MR_INK, "ten across makes three");
    mr_panel_note(&right, MR_INK, "one");
    mr_panel_join(&panel, &left);
    mr_panel_join(&panel, &right);
    assert_int_equal(list.count, 4);
    NEAR(list.items[3].box.x, 80, 0);
    NEAR(panel.y, 20 + 3 * 16, 0);
}

TEST(text_is_cut_to_its_room_and_is_always_utf8)
{
    struct mr_panel panel = empty_panel(42, 2 * 16);
    struct mr_row row = mr_panel_line(&panel, MR_FONT_SMALL, NULL);
    mr_row_text(&row, MR_LEFT_END, MR_FONT_SMALL, MR_INK, "a\x82%s", "cdefgh");
    assert_string_equal(list.items[0].text, "a\uFFFDcde…");
    mr_panel_note(&panel, MR_INK, "\x82 two three");
    assert_int_equal(list.count, 2);
    assert_string_equal(list.items[1].text, "\uFFFD two…");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_share_a_row_and_rows_follow_each_other),
        cmocka_unit_test(a_panel_goes_on_below_its_longest_column),
        cmocka_unit_test(text_is_cut_to_its_room_and_is_always_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
