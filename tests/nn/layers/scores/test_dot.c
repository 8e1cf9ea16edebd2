#include "tests/support/tensors.h"

TEST(it_computes_its_equation)
{
    enum { QUERY = 4, STATE = 4 };
    nn_parameters parameters = {0};
    nn_attention attention =
        nn_attention_new(&parameters, "dot", nn_score_named("dot"), QUERY, STATE);
    ag_tensor *h = nn_random_variable(AG_SHAPE(1, QUERY)),
              *s = nn_random_variable(AG_SHAPE(5, STATE));
    nn_memory memory = nn_attention_memory(&attention, nn_pack(ag_unsqueeze(s, 0), (int[]){5}));
    ag_tensor *got = ag_transpose(nn_attention_scores(&attention, h, memory.keys), 0, 1);
    assert_same(got, ag_matmul(s, ag_transpose(h, 0, 1)),
                "the dot score is h · s, without a scale");
    nn_parameters_free(&parameters);
}
