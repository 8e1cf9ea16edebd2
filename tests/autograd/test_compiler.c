/* At -O2, GCC 16.2 concludes that `inner` below always gets 1, unless -fno-ipa-bit-cp is given. */
#include "tests/support/test.h"

static volatile int seen;

[[gnu::noinline]] static void inner(int width)
{
    seen = width;
}

[[gnu::noinline]] static void middle(int width)
{
    inner(width > 1 ? width : 1);
}

[[gnu::noinline]] static void outer(int width)
{
    middle(width);
}

TEST(the_larger_of_two_numbers_survives_the_optimizer)
{
    middle(1);
    middle(5);
    outer(1);
    outer(5);
    outer(20);
    ck_assert_msg(seen == 20, "the compiler turned 20 into %d: it needs -fno-ipa-bit-cp", seen);
}
