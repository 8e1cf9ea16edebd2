#include "tests/examples/cli/command.h"
#include "tests/support/tensors.h"

#include "nn/nn.h"

/* An untrained model, wide enough for its weights to outweigh its header. */
static nn_translator *save_model(const char *preset, const char *name)
{
    g_autoptr(nn_corpus) corpus = nn_corpus_new("pairs");
    nn_corpus_add(corpus, "我喜欢猫。", "I like small black cats.", 1);
    nn_settings settings = nn_preset(preset);
    settings.embed = settings.hidden = 128;
    settings.layers = settings.min_count = 1;
    nn_translator *translator = nn_translator_new(corpus, settings, NULL);
    g_autofree char *path = g_build_filename(test_folder(), name, NULL);
    ck_assert(nn_translator_save(translator, path, NULL));
    return translator;
}

static ag_tensor *first_logits(const nn_model *model, int batch)
{
    const nn_sentence sentences[] = {{(int[]){4, NN_EOS}, 2}, {(int[]){5, 6, 7, NN_EOS}, 4}};
    nn_sequences packed = nn_pack_sentences(batch, sentences);
    int row = nn_row(packed.packing, 0, 1);
    return ag_slice(nn_model_predict(model, packed, packed, 1).logits, 0, row, row + 1);
}

static double largest_difference(ag_tensor *a, ag_tensor *b)
{
    return nn_largest(ag_sub(a, b));
}

TEST(every_preset_shrinks_and_keeps_its_logits_alone_and_in_a_batch)
{
    ag_set_threads(1);
    ag_set_mode(AG_NO_GRAD);
    for (const char *const *preset = nn_preset_names; *preset; preset++) {
        g_autoptr(nn_translator) original = save_model(*preset, "model");
        command_output("gradus quantize model --out small --force && "
                       "test $(($(wc -c < model) * 10 / $(wc -c < small))) -ge 35");
        g_autofree char *path = g_build_filename(test_folder(), "small", NULL);
        g_autoptr(nn_translator) loaded = nn_translator_load(path, NULL);
        ag_tensor *exact = first_logits(original->model, 1),
                  *alone = first_logits(loaded->model, 1);
        ck_assert_double_lt(largest_difference(alone, exact), 0.1);
        ck_assert_double_gt(largest_difference(alone, exact), 1e-5);
        ck_assert_double_lt(largest_difference(alone, first_logits(loaded->model, 2)), 5e-3);
        nn_model_quantize(original->model);
        ck_assert_double_eq(largest_difference(alone, first_logits(original->model, 1)), 0);
        ag_tape_reset();
    }
}

TEST(nothing_is_overwritten_or_rounded_twice)
{
    nn_translator_free(save_model("classic", "model"));
    assert_contains(command_output("gradus quantize model --out small && gradus info small"),
                    "int8");
    assert_command_fails("gradus quantize model --out small", 1, "--force");
    assert_command_fails("gradus quantize model --out model --force", 1, "overwrite an input");
    assert_command_fails("gradus quantize small --out smaller", 1, "int8 already");
    assert_contains(command_output("gradus gradients small 我 cats"), "decoder/output");
}
