/* What a program can do to a translator between the library's calls must give right results. */
#include "tests/nn/train/training.h"

#include "nn/train/checkpoint_file.h"
#include "tests/nn/translator/forge.h"

static const char *path_of(const char *name)
{
    g_autofree char *path = g_build_filename(test_folder(), name, NULL);
    return g_intern_string(path);
}

static bool train(training *t, nn_translator *translator, GError **error)
{
    return nn_train(translator, t->train, t->valid, path_of("again"), t->listeners, error);
}

static double loss_of(const nn_translator *translator, const nn_corpus *corpus)
{
    g_autoptr(nn_evaluation) evaluation = nn_evaluate(translator, corpus, nn_search_with_beam(1));
    return evaluation->loss;
}

TEST(translating_leaves_a_programs_gradients_alone)
{
    g_autoptr(training) t = training_new(small_settings(), "model");
    ag_tensor *x = ag_variable(AG_SCALAR, (ag_real[]){3});
    ag_backward(ag_mul(x, x));
    g_free(nn_translate(t->translator, "我喜欢猫。", 3, NULL));
    ck_assert_double_eq(ag_gradient(x, 0), 6);
}

TEST(bytes_that_are_not_text_are_an_error)
{
    g_autoptr(training) t = training_new(small_settings(), "model");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_translate(t->translator, "\xce\xd2\xff", 1, &error));
    assert_contains(error->message, "UTF-8");
    g_clear_error(&error);
    ck_assert_ptr_null(nn_read(t->translator, "", "\xff", NULL, nn_search_with_beam(1), &error));
    assert_contains(error->message, "UTF-8");
}

TEST(a_frozen_parameter_stays_and_a_loaded_model_learns)
{
    ag_set_threads(2);
    nn_settings settings = small_settings();
    settings.batch = 16;
    settings.weight_decay = settings.average = 0.5;
    g_autoptr(training) t = trained(settings, "model");
    g_autoptr(nn_translator) loaded = nn_translator_load(t->path, NULL);
    const nn_parameters *now = &loaded->model->parameters,
                        *then = &t->translator->model->parameters;
    ag_freeze(now->tensors[0], true);
    ck_assert(train(t, loaded, NULL));
    for (int i = 0; i < now->count; i++) {
        size_t bytes = ag_count(now->tensors[i]) * sizeof(ag_real);
        bool stayed = memcmp(now->tensors[i]->data, then->tensors[i]->data, bytes) == 0;
        ck_assert_msg(stayed == (i == 0), "%s %s", now->tensors[i]->name,
                      stayed ? "stayed" : "moved");
    }

    g_autoptr(GError) error = NULL;
    nn_parameters_freeze(now, true);
    ck_assert(!train(t, loaded, &error));
    assert_contains(error->message, "frozen");
}

TEST(restoring_gives_what_loading_gives)
{
    nn_settings settings = small_settings();
    settings.embed = settings.hidden = 96; /* large enough for its weights to be packed */
    settings.epochs = 1;
    g_autoptr(training) first = trained(settings, "first");
    settings.seed++;
    g_autoptr(training) second = trained(settings, "second");
    g_autoptr(nn_translator) fresh = nn_translator_load(second->path, NULL);
    for (int quantized = 0; quantized < 2; quantized++) {
        g_autoptr(nn_translator) used = nn_translator_load(first->path, NULL);
        if (quantized)
            nn_model_quantize(used->model);
        ck_assert_double_ne(loss_of(used, first->train), loss_of(fresh, first->train));
        ck_assert(nn_translator_restore(used, second->path, NULL));
        ck_assert_double_eq(loss_of(used, first->train), loss_of(fresh, first->train));
    }
}

TEST(a_programs_own_model_trains_alike_on_any_threads_and_is_not_mistaken_for_a_stock_one)
{
    nn_settings settings = small_settings();
    settings.batch = 16;
    settings.dropout = 0;
    settings.tie = true;
    double losses[2];
    for (int threads = 1; threads <= 2; threads++) {
        ag_set_threads(threads);
        g_autoptr(training) t = training_new(settings, "stock");
        g_autoptr(nn_translator) own = nn_translator_new(t->train, settings, NULL);
        nn_model_free(own->model);
        own->model = nn_seq2seq_new((nn_seq2seq_config){
            nn_vocab_size(own->vocab[NN_SOURCE]), nn_vocab_size(own->vocab[NN_TARGET]),
            settings.embed, settings.hidden, 1, nn_cell_named("lstm"), nn_score_named("concat"),
            .tie = true, .normalize = true});
        ck_assert(train(t, own, NULL));
        losses[threads - 1] = t->losses[2];
    }
    ck_assert_double_eq_tol(losses[0], losses[1], 1e-5);

    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_translator_load(path_of("again"), &error));
    assert_contains(error->message, "built by the code of a program");
}

TEST(a_checkpoint_without_one_of_its_counters_is_refused)
{
    g_autoptr(training) t = training_new(small_settings(), "model");
    ck_assert(nn_checkpoint_save(t->trainer, path_of("checkpoint"), NULL));
    g_autoptr(GBytes) file = bytes_of_file(path_of("checkpoint"));
    size_t size, start = 0;
    const char *bytes = g_bytes_get_data(file, &size);
    json_t *header = forge_header(bytes, size, &start),
           *metadata = json_object_get(header, "__metadata__");
    g_autoptr(GString) state = g_string_new(json_string_value(json_object_get(metadata, "state")));
    ck_assert_int_eq(g_string_replace(state, "optimizer.steps", "something else", 0), 1);
    json_object_set_new(metadata, "state", json_string(state->str));
    g_autoptr(GString) forged = forge_model(header, bytes + start, size - start);

    g_autoptr(GError) error = NULL;
    ck_assert(
        !nn_checkpoint_load(t->trainer, test_file("forged", forged->str, forged->len), &error));
    assert_contains(error->message, "optimizer.steps is missing");
}
