#define MR_FP32
#include "tests/support/deep_move_body.h"

void test_move_in_floats(const struct mr_deep_tables *tables, struct test_move *move)
{
    make_move(tables, move);
}
