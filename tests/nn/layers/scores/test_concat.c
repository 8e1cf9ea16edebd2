#include "tests/support/tensors.h"

TEST(it_computes_its_equation)
{
    enum { QUERY = 3, STATE = 4 };
    nn_parameters parameters = {0};
    nn_attention attention =
        nn_attention_new(&parameters, "concat", nn_score_named("concat"), QUERY, STATE);
    assert_start(&parameters, "concat/query", AG_SHAPE(QUERY, QUERY), QUERY + STATE);
    assert_start(&parameters, "concat/key", AG_SHAPE(STATE, QUERY), QUERY + STATE);
    assert_start(&parameters, "concat/bias", AG_SHAPE(QUERY), QUERY + STATE);
    assert_start(&parameters, "concat/vector", AG_SHAPE(QUERY, 1), QUERY);
    ag_tensor *h = nn_random_variable(AG_SHAPE(1, QUERY)),
              *s = nn_random_variable(AG_SHAPE(5, STATE));
    nn_memory memory = nn_attention_memory(&attention, nn_pack(ag_unsqueeze(s, 0), (int[]){5}));
    ag_tensor *got = ag_transpose(nn_attention_scores(&attention, h, memory.keys), 0, 1);
    ag_tensor **w = parameters.tensors, *asked = ag_matmul(h, w[0]), *keys = ag_matmul(s, w[1]);
    ag_tensor *sum = ag_add(ag_add(asked, keys), w[2]);
    ck_assert_msg(!nn_same_values(got, ag_matmul(sum, w[3])),
                  "the tanh is missing, so the weights ignore the query: softmax cancels what is "
                  "added to all scores alike");
    ck_assert_msg(!nn_same_values(got, ag_matmul(ag_tanh(ag_add(asked, keys)), w[3])),
                  "the bias is never added to the keys");
    assert_same(got, ag_matmul(ag_tanh(sum), w[3]),
                "the concat score is v · tanh(h W_query + s W_key + b), with query and key added "
                "inside one tanh");
    nn_parameters_free(&parameters);
}
