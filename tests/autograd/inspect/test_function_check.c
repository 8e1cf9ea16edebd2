/* The check that runs the code again, on values that leave the tape. */
#include "tests/support/tensors.h"

typedef enum { STAYS, COPIED, READ, SCALED, WRITTEN, NO_GRAD, DETACHED } way;

static ag_tensor *x;

/* x tanh(x), where the tanh reaches the product in that way. */
static ag_tensor *gated(const void *how)
{
    ag_enter("mine");
    ag_mode mode = ag_set_mode(*(way *)how == NO_GRAD ? AG_NO_GRAD : ag_get_mode());
    ag_tensor *gate = ag_name(ag_tanh(x), "gate");
    ag_set_mode(mode);
    ag_tensor *y = NULL;
    switch (*(way *)how) {
    case COPIED:
        y = ag_mul(x, ag_constant(gate->shape, gate->data));
        break;
    case READ:
        y = ag_mul(x, ag_scalar(ag_value(gate, 0)));
        break;
    case SCALED:
        y = ag_scale(x, ag_value(gate, 0));
        break;
    case WRITTEN:
        y = ag_scale(x, 1);
        y->data[1] *= ag_value(gate, 1);
        break;
    default:
        y = ag_mul(x, *(way *)how == DETACHED ? ag_detach(gate) : gate);
    }
    ag_leave();
    return y;
}

static ag_verdict check(way how)
{
    ag_tape_reset();
    x = VARIABLE(AG_SHAPE(3), 0.4, -0.7, 0.9);
    return ag_check_function(gated, &how, 0, NULL);
}

TEST(it_names_each_way_off_the_tape)
{
    const char *const words[] = {[COPIED] = "the numbers of mine/gate [3] were copied by hand",
                                 [READ] = "mine/gate [3] were read, as with ag_value, and put",
                                 [SCALED] = "handed as a plain number to mine/scale",
                                 [WRITTEN] = "written by hand into mine/scale",
                                 [NO_GRAD] = "AG_NO_GRAD during mine/gate"};
    for (way how = COPIED; how <= NO_GRAD; how++) {
        ag_verdict verdict = check(how);
        ck_assert_msg(!verdict.ok && verdict.cause == AG_LEFT_THE_TAPE, "%s", verdict.message);
        assert_contains(verdict.message, words[how]);
    }
}

TEST(it_tells_a_deliberate_detach_from_those)
{
    ag_verdict plain = check(STAYS), detached = check(DETACHED);
    ck_assert(plain.ok && !plain.detached);
    ck_assert_msg(detached.ok, "%s", detached.message);
    ck_assert_str_eq(detached.detached, "mine");
}

TEST(the_check_of_a_tape_alone_says_what_it_cannot_see)
{
    x = VARIABLE(AG_SHAPE(3), 0.4, -0.7, 0.9);
    ag_verdict verdict = ag_check_gradients(gated(&(way){COPIED}));
    assert_contains(verdict.message, "a value that left the tape would not show");
    ck_assert_ptr_null(strstr(verdict.message, "are right"));
}
