#include "nn/train/checkpoint_file.h"
#include "nn/train/checkpoints.h"
#include "tests/nn/train/training.h"

static void interrupt(training *t)
{
    nn_checkpoints_interrupt(t->trainer->checkpoints);
}

/* Resumes if it can, and runs to the end or to that step. */
static training *train_until(nn_settings settings, long step)
{
    training *t = training_new(settings, "model");
    g_autoptr(nn_checkpoints) checkpoints = nn_checkpoints_open(t->path, true, false, NULL);
    ck_assert(checkpoints && nn_checkpoints_attach(checkpoints, t->trainer, NULL));
    t->meddle_after = step;
    t->meddle = interrupt;
    g_autoptr(GError) error = NULL;
    ck_assert_int_eq(nn_trainer_run(t->trainer, &error), step == 0);
    ck_assert(step == 0 || g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_INTR));
    return t;
}

static void assert_resumes_exactly(nn_settings settings)
{
    g_autoptr(training) whole = trained(settings, "whole");
    const long stops[] = {1, 3, 5, 8, 0}; /* within epochs, between them, and at the end */
    for (int i = 0; i < 5; i++) {
        g_autoptr(training) piece = train_until(settings, stops[i]);
        long first = i ? stops[i - 1] + 1 : 1;
        ck_assert_double_eq(piece->losses[first - 1], 0);
        for (long step = first; step <= piece->trainer->progress.step; step++) {
            ck_assert_double_eq(piece->losses[step], whole->losses[step]);
            ck_assert_double_eq(piece->rates[step], whole->rates[step]);
        }
        ck_assert(stops[i] || same_file(piece, whole));
    }
}

TEST(resuming_gives_the_same_bytes_with_adam_decay_sampling_and_averaging)
{
    nn_settings settings = small_settings();
    settings.schedule = "decay";
    settings.sampling = "linear";
    settings.teacher_forcing = 0.5;
    settings.average = 0.6;
    assert_resumes_exactly(settings);
}

TEST(resuming_gives_the_same_bytes_with_muon_word_dropout_and_varied_pairs)
{
    nn_settings settings = small_settings();
    settings.optimizer = "muon";
    settings.prose = true;
    settings.swap = settings.word_dropout = 0.3;
    settings.max_steps = 9;
    assert_resumes_exactly(settings);
}

TEST(resuming_gives_the_same_bytes_on_a_plateau)
{
    nn_settings settings = small_settings();
    settings.optimizer = "sgd";
    settings.lr = 1e-12; /* nothing improves, so the rate halves and epoch 1 stays the best */
    settings.patience = 0;
    assert_resumes_exactly(settings);
}

TEST(resuming_is_exact_on_two_threads_and_possible_on_another_number)
{
    nn_settings settings = small_settings();
    settings.batch = 16; /* enough for a lane on each thread */
    settings.epochs = 5;
    ag_set_threads(2);
    assert_resumes_exactly(settings);
    ag_set_threads(1);
    g_autoptr(training) again = train_until(settings, 0);
    ck_assert_int_eq(again->trainer->progress.step, 10);
    ck_assert_double_eq(again->losses[8], 0);
}

static void assert_refused(training *t, const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert(!nn_checkpoint_load(t->trainer, path, &error));
    assert_contains(error->message, path);
    assert_contains(error->message, cause);
}

TEST(a_change_is_refused_by_name)
{
    nn_settings settings = small_settings();
    g_autoptr(training) t = train_until(settings, 2);
    g_autofree char *path = nn_path_beside_model(t->path, "checkpoint.safetensors");
    t->valid->pairs[1].target[0] ^= 1;
    assert_refused(t, path, "the validation corpus has changed");
    t->train->pairs[21].target[0] ^= 1;
    assert_refused(t, path, "the training corpus has changed");
    t->translator->settings.lr = 0.5;
    t->translator->settings.cell = "gru";
    assert_refused(t, path, "--cell was \"lstm\" and is now \"gru\"; --lr was 0.02 and is now 0.5");
}

TEST(a_damaged_newer_or_foreign_checkpoint_is_refused)
{
    g_autoptr(training) t = train_until(small_settings(), 4);
    assert_refused(t, t->path, "not a Gradus checkpoint");
    g_autofree char *path = nn_path_beside_model(t->path, "checkpoint.safetensors");
    gsize size = 0;
    g_autofree char *bytes = g_bytes_unref_to_data(bytes_of_file(path), &size);
    assert_refused(t, test_file("cut", bytes, size - 1), "cut short");
    bytes[size - 2] ^= 1;
    assert_refused(t, test_file("damaged", bytes, size), "checksum");
    strstr(bytes + 8, "\"version\":\"2")[11] = '9';
    assert_refused(t, test_file("newer", bytes, size), "format version 9");
}

static void assert_cannot_open(const char *path, bool resume, bool replace, const char *cause)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(nn_checkpoints_open(path, resume, replace, &error));
    assert_contains(error->message, cause);
}

TEST(nothing_is_written_over_unasked_or_by_two_trainings)
{
    const char *path = test_file("model", "someone's model", -1);
    assert_cannot_open(path, false, false, "exists: choose another --out, or add --force");
    assert_cannot_open(path, true, false, "its training has ended");
    test_file("model.checkpoint.safetensors", "", -1);
    assert_cannot_open(path, false, false, "unfinished training: add --resume");

    nn_checkpoints *first = nn_checkpoints_open(path, false, true, NULL);
    assert_cannot_open(path, true, true, "another training is writing it");
    assert_cannot_open(path, true, true, "another training is writing it");
    nn_checkpoints_close(first);
    g_autoptr(nn_checkpoints) second = nn_checkpoints_open(path, true, false, NULL);
    ck_assert_ptr_nonnull(second);
}

TEST(resuming_needs_the_best_model_so_far)
{
    training_free(train_until(small_settings(), 4));
    g_autoptr(training) t = training_new(small_settings(), "model");
    remove(t->path);
    g_autoptr(nn_checkpoints) checkpoints = nn_checkpoints_open(t->path, true, false, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert(!nn_checkpoints_attach(checkpoints, t->trainer, &error));
    assert_contains(error->message, "which held epoch 1, is gone");
}
