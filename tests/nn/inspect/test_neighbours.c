#include "nn/inspect/neighbours.h"

#include <math.h>

#include "tests/nn/translator/tiny.h"

TEST(neighbours_are_ranked_by_angle_whatever_their_length)
{
    const char *const tables[] = {"encoder/embedding/table", "decoder/embedding/table"};
    for (nn_side side = NN_SOURCE; side <= NN_TARGET; side++) {
        g_autoptr(nn_translator) translator = tiny_translator(tiny_settings("gru", "dot"));
        ag_tensor *table = tiny_parameter(translator, tables[side]);
        memset(table->data, 0, ag_count(table) * sizeof(ag_real));
        const ag_real rows[][4] = {[NN_EOS] = {1}, [4] = {2}, {-1}, {30, 40}, {0.01F}};
        memcpy(table->data, rows, sizeof rows);

        g_autoptr(GArray) found = nn_neighbours(translator, side, 4, 100);
        const nn_neighbour expected[] = {{7, 1}, {6, 0.6F}, {5, -1}};
        ck_assert_int_eq(found->len, 3);
        for (int i = 0; i < 3; i++) {
            ck_assert_int_eq(g_array_index(found, nn_neighbour, i).id, expected[i].id);
            ck_assert_float_eq_tol(g_array_index(found, nn_neighbour, i).similarity,
                                   expected[i].similarity, 1e-6);
        }
    }
}
