/* What the page does in a browser is tested in tests/browser/. */
#include "nn/plot/explorer.h"
#include "tests/nn/plot/pictures.h"

#include <jansson.h>
#include <math.h>

static const char *const tokens[] = {"</script><!--", "书", "\xff"};
static const nn_plot_pair pair = {
    .source = tokens, .source_count = 3, .target = tokens, .target_count = 2};

static bool write_views(const nn_explorer_view *views, int count, GError **error)
{
    nn_explorer explorer = {.views = views, .view_count = count};
    return nn_explorer_write(&explorer, in_folder("page.html"), error);
}

TEST(the_page_carries_its_data_as_json_that_no_label_can_end)
{
    nn_explorer_view view = {.pair = pair, .attention = (float[]){0, 0, NAN, 0.25F, 0, 0}};
    ck_assert(write_views(&view, 1, NULL));
    g_autofree char *page = read_text("page.html");
    g_auto(GStrv) halves = g_strsplit(page, "type=\"application/json\">", 2);
    ck_assert_ptr_nonnull(halves[1]);
    json_t *root = json_loadb(halves[1], strcspn(halves[1], "<"), 0, NULL);
    ck_assert_ptr_nonnull(root);
    const char *label = NULL;
    double weight = 0;
    ck_assert_int_eq(json_unpack(root, "{s[{s[{s[{ss}] s[[FFn][F]]}]}]}", "sentences", "views",
                                 "source", "text", &label, "attention", &weight, &weight, &weight),
                     0);
    ck_assert_str_eq(label, tokens[0]);
    ck_assert_double_eq(weight, 0.25);
    json_decref(root);
}

TEST(bad_views_are_refused)
{
    GError *error = NULL;
    nn_explorer_view views[] = {{.model = "a", .pair = pair}, {.model = "a", .pair = pair}};
    ck_assert(!write_views(views, 0, &error));
    assert_error_says(&error, "at least one view");
    ck_assert(!write_views(views, 2, &error));
    assert_error_says(&error, "both \"a\" at epoch 0");
    views[0].beam = &(nn_explorer_node){.parent = 0, .token = "loop"};
    views[0].beam_count = 1;
    ck_assert(!write_views(views, 1, &error));
    assert_error_says(&error, "not an earlier node");
    views[0].beam_count = 0;
    views[0].ranking = &(nn_explorer_result){.node = 0};
    views[0].ranking_count = 1;
    ck_assert(!write_views(views, 1, &error));
    assert_error_says(&error, "no node of the beam");
    ck_assert(!exists("page.html"));
}
