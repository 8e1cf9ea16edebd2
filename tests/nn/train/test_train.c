#include "tests/nn/train/training.h"

#include <math.h>

#include "nn/train/step.h"

TEST(the_seed_decides_every_byte_of_the_model)
{
    ag_set_threads(2);
    nn_settings settings = small_settings();
    settings.epochs = 1;
    settings.batch = 16; /* enough for a worker on each thread */
    g_autoptr(training) first = trained(settings, "first");
    ck_assert_int_eq(first->trainer->workers.count, ag_get_threads());
    g_autoptr(training) again = trained(settings, "again");
    ck_assert(same_file(first, again));
    settings.seed++;
    g_autoptr(training) other = trained(settings, "other");
    ck_assert_double_gt(largest_difference(first->translator, other->translator), 0.1);
}

TEST(validation_does_not_disturb_training)
{
    nn_settings settings = small_settings();
    settings.average = 0.5;
    g_autoptr(training) validated = trained(settings, "validated");
    ck_assert_double_lt(validated->losses[9], validated->losses[3]);

    g_autoptr(training) bare = training_new(settings, "bare");
    nn_trainer *t = bare->trainer;
    for (; t->progress.step < t->progress.steps; t->progress.step++) {
        double loss = nn_train_step(t);
        if (t->progress.epoch_step == 0) /* where the epoch's mean is of one step */
            ck_assert_double_eq_tol(loss, validated->losses[t->progress.step + 1], 1e-12);
    }
}

TEST(the_mean_of_the_weights_is_what_is_saved)
{
    nn_settings settings = small_settings();
    settings.epochs = 1;
    double sum = 0;
    for (settings.max_steps = 1; settings.max_steps <= 3; settings.max_steps++) {
        g_autoptr(training) plain = trained(settings, "plain");
        sum += plain->translator->model->parameters.tensors[1]->data[0];
    }
    settings.average = 1;
    g_autoptr(training) averaged = trained(settings, "averaged");
    g_autoptr(nn_translator) saved = nn_translator_load(averaged->path, NULL);
    ck_assert_double_eq_tol(saved->model->parameters.tensors[1]->data[0], sum / 3, 1e-6);
    ck_assert_double_eq(largest_difference(saved, averaged->translator), 0);
}

TEST(scheduled_sampling_starts_as_teacher_forcing_and_leaves_it)
{
    nn_settings settings = small_settings();
    settings.dropout = 0;
    g_autoptr(training) taught = trained(settings, "taught");
    settings.teacher_forcing = 0;
    g_autoptr(training) free_running = trained(settings, "free");
    settings.sampling = "sigmoid";
    g_autoptr(training) scheduled = trained(settings, "scheduled");
    ck_assert_double_eq_tol(scheduled->losses[1], taught->losses[1], 1e-5);
    ck_assert_double_ne_tol(free_running->losses[1], taught->losses[1], 1e-4);
    ck_assert_double_ne_tol(scheduled->losses[9], taught->losses[9], 1e-3);
}

TEST(a_batch_in_pieces_on_two_threads_gives_the_same_training)
{
    nn_settings settings = small_settings();
    settings.dropout = 0;
    settings.optimizer = "sgd";
    settings.lr = 0.5;
    settings.epochs = 1;
    settings.batch = 16;
    ag_set_threads(1);
    g_autoptr(training) whole = trained(settings, "whole");
    ag_set_threads(2);
    g_autoptr(training) pieces = training_new(settings, "pieces");
    pieces->trainer->workers.most_cost = 40;
    ck_assert(nn_trainer_run(pieces->trainer, NULL));
    ck_assert_double_eq_tol(pieces->losses[2], whole->losses[2], 1e-5);
    double difference = largest_difference(pieces->translator, whole->translator);
    ck_assert_msg(0 < difference && difference < 1e-5, "only rounding may differ: %g", difference);
}

static void make_best_unbeatable(training *t)
{
    t->trainer->best.best = 101;
}

TEST(a_plateau_halves_the_rate_then_stops_early_and_keeps_the_best)
{
    nn_settings settings = small_settings();
    settings.epochs = 20;
    settings.patience = 1;
    settings.stop_after = 5;
    g_autoptr(training) t = training_new(settings, "model");
    t->meddle_after = STEPS_IN_AN_EPOCH + 1;
    t->meddle = make_best_unbeatable;
    ck_assert(nn_trainer_run(t->trainer, NULL));
    ck_assert_int_eq(t->trainer->progress.epoch, 6);
    const double shares[] = {1, 1, 1, 0.5, 0.5, 0.25};
    for (int epoch = 1; epoch <= 6; epoch++)
        ck_assert_double_eq(t->rates[epoch * STEPS_IN_AN_EPOCH], settings.lr * shares[epoch - 1]);

    settings.epochs = 1;
    g_autoptr(training) one_epoch = trained(settings, "one");
    ck_assert_int_eq(t->translator->epoch, 1);
    ck_assert_double_eq(largest_difference(t->translator, one_epoch->translator), 0);
}

static void spoil_a_weight(training *t)
{
    const nn_parameters *parameters = &t->translator->model->parameters;
    parameters->tensors[parameters->count - 1]->data[0] = NAN;
}

TEST(divergence_names_the_op_and_keeps_the_last_good_model)
{
    nn_settings settings = small_settings();
    g_autoptr(training) t = training_new(settings, "model");
    t->meddle_after = STEPS_IN_AN_EPOCH + 1;
    t->meddle = spoil_a_weight;
    g_autoptr(GError) error = NULL;
    ck_assert(!nn_trainer_run(t->trainer, &error));
    assert_contains(error->message, "diverged at step 5: the forward of ");
    assert_contains(error->message, " in decoder/");
    assert_contains(error->message, "keeps epoch 1");

    settings.epochs = 1;
    g_autoptr(training) one_epoch = trained(settings, "one");
    g_autoptr(nn_translator) saved = nn_translator_load(t->path, NULL);
    ck_assert_double_eq(largest_difference(saved, one_epoch->translator), 0);
    ck_assert_double_eq(largest_difference(t->translator, saved), 0);
}

TEST(a_first_step_that_fails_blames_the_model_and_not_the_rate)
{
    g_autoptr(training) t = training_new(small_settings(), "model");
    spoil_a_weight(t);
    g_autoptr(GError) error = NULL;
    ck_assert(!nn_trainer_run(t->trainer, &error));
    assert_contains(error->message, " in decoder/");
    assert_contains(error->message, "make check");
    ck_assert_ptr_null(strstr(error->message, "--lr"));
}

TEST(a_model_that_validates_as_nan_is_not_saved)
{
    g_autoptr(training) t = training_new(small_settings(), "model");
    t->meddle_after = STEPS_IN_AN_EPOCH;
    t->meddle = spoil_a_weight;
    g_autoptr(GError) error = NULL;
    ck_assert(!nn_trainer_run(t->trainer, &error));
    assert_contains(error->message, "the validation loss is ");
    ck_assert(!g_file_test(t->path, G_FILE_TEST_EXISTS));
}
