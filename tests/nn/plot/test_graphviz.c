#include "nn/plot/graph.h"
#include "tests/nn/plot/pictures.h"

static const char dot[] = "digraph { x -> tanh; x [style=filled, fillcolor=\"#123456\"] }";

TEST(the_extension_chooses_the_format)
{
    ck_assert(nn_graph_write(dot, in_folder("-V `x` 图.PNG"), NULL));
    g_autoptr(cairo_surface_t) picture = read_picture("-V `x` 图.PNG");
    ck_assert_int_gt(find_colour(picture, 0x123456).count, 500);

    ck_assert(nn_graph_write(dot, in_folder("tape.svg"), NULL));
    g_autofree char *svg = read_text("tape.svg");
    ck_assert_ptr_nonnull(strstr(svg, ">tanh</text>"));

    GError *error = NULL;
    ck_assert(!nn_graph_write(dot, in_folder("tape.jpg"), &error));
    assert_error_says(&error, ".png, .svg, .pdf or .dot");
}

TEST(without_graphviz_only_the_text_can_be_written)
{
    g_setenv("PATH", test_folder(), TRUE);
    ck_assert(nn_graph_write(dot, in_folder("only.dot"), NULL));
    g_autofree char *text = read_text("only.dot");
    ck_assert(g_str_has_prefix(text, dot)); /* the seal follows */
    GError *error = NULL;
    ck_assert(!nn_graph_write(dot, in_folder("tape.png"), &error));
    ck_assert(nn_plot_lacks_package(error));
    assert_error_says(&error, "apt install graphviz");
    ck_assert(!exists("tape.png") && !exists("tape.dot"));
}

TEST(a_broken_graph_leaves_the_old_picture)
{
    ck_assert(g_file_set_contents(in_folder("tape.svg"), "old", -1, NULL));
    GError *error = NULL;
    ck_assert(!nn_graph_write("digraph { ->", in_folder("tape.svg"), &error));
    ck_assert(!nn_plot_lacks_package(error));
    assert_error_says(&error, "syntax error in line 1");
    g_autofree char *text = read_text("tape.svg");
    ck_assert_str_eq(text, "old");
}
