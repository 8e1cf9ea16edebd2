/* Lesson 13: shipping a model.
 *
 * A trained model spends four bytes on each weight, runs only where Gradus does, and translates the
 * same sentence as slowly the hundredth time as the first. */
#include <glib/gstdio.h>
#include <time.h>

#include "examples/course/translation.h"
#include "nn/nn.h"

static void train_a_model(void)
{
    nn_settings settings = lesson_settings();
    settings.attention = "general";
    settings.query = "current";
    settings.embed = 64;
    settings.hidden = 192;
    settings.lr = 0.004;
    settings.epochs = 2;
    g_autoptr(nn_translator) translator = new_translator(settings);
    train(translator, "model");
}

/* ---- Fewer bits ---- */

/* Rounds each column of a matrix to whole multiples of its own scale, from -limit to limit times.
 * With 8 bits the limit is 127. */
static void round_columns(ag_tensor *matrix, int bits)
{
    const int rows = ag_size(matrix, 0), columns = ag_size(matrix, 1);
    const int limit = (1 << (bits - 1)) - 1;
    for (int j = 0; j < columns; j++) {
        double largest = 1e-30;
        for (int i = 0; i < rows; i++)
            largest = fmax(largest, fabs(matrix->data[i * columns + j]));
        double scale = largest / limit;
        for (int i = 0; i < rows; i++) {
            double whole = rint(matrix->data[i * columns + j] / scale); /* a file stores this */
            matrix->data[i * columns + j] = whole * scale;
        }
    }
}

static void rounding(void)
{
    const ag_real column[] = {0.731, -0.052, 0.004, -0.318, 0.127};
    const int choices[] = {8, 4, 2};
    bool close = true;
    printf("%7s", "float");
    for (int i = 0; i < COUNT(column); i++)
        printf("%9.4f", column[i]);
    for (int c = 0; c < COUNT(choices); c++) {
        ag_tensor *matrix = ag_constant(AG_SHAPE(COUNT(column), 1), column);
        round_columns(matrix, choices[c]);
        printf("\n%2d bits", choices[c]);
        for (int i = 0; i < COUNT(column); i++) {
            printf("%9.4f", matrix->data[i] + 0.0);
            close &=
                choices[c] != 8 || fabs((double)matrix->data[i] - column[i]) <= column[0] / 254;
        }
    }
    putchar('\n');
    claim(close, "At 8 bits no weight moves by more than 1/254 of the largest.");
}

static double bleu_with_bits(int bits)
{
    g_autoptr(nn_translator) translator = load("model");
    const nn_parameters *parameters = &translator->model->parameters;
    nn_parameters_freeze(parameters, false); /* a loaded model is not meant to be written to */
    for (int p = 0; p < parameters->count; p++)
        if (parameters->tensors[p]->shape.rank == 2)
            round_columns(parameters->tensors[p], CLAMP(bits, 2, 24));
    return test_bleu(translator);
}

static void how_few_bits(void)
{
    const float bits[] = {2, 3, 4, 6, 8, 16};
    float bleu[COUNT(bits)];
    for (int i = 0; i < COUNT(bits); i++)
        bleu[i] = bleu_with_bits(bits[i]);
    nn_chart_series series = {NULL, bleu, bits, COUNT(bits)};
    draw_charts("bits",
                &(nn_chart){"What rounding costs", "bits for a weight", "test BLEU", &series,
                            .series_count = 1},
                1);
    claim(fabsf(bleu[4] - bleu[5]) < 2 && bleu[0] < bleu[5] / 2,
          "BLEU is %.1f with 16 bits, and within 2 points of that with 8: %.1f. With 2 bits it is "
          "%.1f.",
          bleu[5], bleu[4], bleu[0]);
}

static double kilobytes(const char *path)
{
    GStatBuf file;
    return g_stat(path, &file) == 0 ? file.st_size / 1e3 : 0;
}

/* Processor time for a sentence, when they come one at a time. */
static double microseconds_each(const nn_translator *translator)
{
    const nn_corpus *test = test_pairs();
    clock_t start = clock();
    for (int i = 0; i < test->count; i++)
        g_free(nn_translate(translator, test->pairs[i].source, 1, NULL));
    return 1e6 * (clock() - start) / CLOCKS_PER_SEC / test->count;
}

/* The library stores the bytes, and multiplies them as bytes. */
static void with_int8(void)
{
    GError *error = NULL;
    g_autoptr(nn_translator) rounded = load("model");
    nn_model_quantize(rounded->model);
    nn_translator_save(rounded, lesson_path("int8", "safetensors"), &error);
    exit_on(error);

    const char *const names[] = {"model", "int8"};
    double size[2], bleu[2];
    ag_set_threads(1);
    printf("%-6s %10s %6s %14s\n", "", "file", "BLEU", "a sentence");
    for (int i = 0; i < 2; i++) {
        g_autoptr(nn_translator) translator = load(names[i]);
        size[i] = kilobytes(lesson_path(names[i], "safetensors"));
        bleu[i] = test_bleu(translator);
        microseconds_each(translator); /* the first time round prepares the products */
        printf("%-6s %7.0f kB %6.1f %11.0f µs\n", i ? "int8" : "float", size[i], bleu[i],
               microseconds_each(translator));
    }
    claim(
        size[0] > 3.3 * size[1] && bleu[1] > bleu[0] - 2,
        "The file is %.1f times smaller, and BLEU falls by less than 2 points: it moves by %+.1f.",
        size[0] / size[1], bleu[1] - bleu[0]);
}

/* ---- Elsewhere ---- */

static void exporting(void)
{
    g_autoptr(nn_translator) translator = load("model");

    /* An export is the tape of one step, written down. */
    const nn_model *model = translator->model;
    nn_decoding decoding =
        model->encode(model, nn_pack_sentences(1, &(nn_sentence){(int[]){NN_EOS}, 1}));
    const ag_tensor *before = ag_tape_last();
    model->step(model, ag_ids(1, (int[]){NN_SOS}), &decoding);
    printf("One step of the decoder:");
    int ops = 0;
    for (const ag_tensor *y = before->next; y; y = y->next)
        printf("%s %s", ops++ % 10 ? "" : "\n ", y->op->name);
    printf("\n\n");

    GError *error = NULL;
    g_autofree char *folder = g_strdup(lesson_path("model", "export"));
    nn_translator_export(translator, folder, &error);
    exit_on(error);
    g_autofree char *encoder = g_build_filename(folder, "encoder.onnx", NULL);
    g_autofree char *decoder = g_build_filename(folder, "decoder.onnx", NULL);
    printf("%s  %.0f kB\n%s  %.0f kB\n", encoder, kilobytes(encoder), decoder, kilobytes(decoder));
    double weights = nn_parameters_size(&model->parameters) * sizeof(float) / 1e3;
    claim(fabs((kilobytes(encoder) + kilobytes(decoder)) / weights - 1) < 0.1,
          "The two files are the weights, %.0f kB, and a short list of ops.", weights);
}

/* ---- Not twice ---- */

enum { REQUESTS = 3000 };

/* Which of `count` sentences is asked for. The n-th commonest comes about 1/n as often as the
 * first. */
static int next_request(ag_random *random, int count)
{
    return (int)pow(count + 1, ag_random_uniform(random)) - 1;
}

/* A least-recently-used cache as a list, newest first. Returns whether the key was in it. */
static bool use(int list[], int *count, int room, int key)
{
    int place = 0;
    while (place < *count && list[place] != key)
        place++;
    bool hit = place < *count;
    if (!hit) /* take a new place or, if there is none, that of the oldest */
        place = *count < room ? (*count)++ : room - 1;
    memmove(list + 1, list, place * sizeof *list);
    list[0] = key;
    return hit;
}

static void caching(void)
{
    g_autoptr(nn_translator) translator = load("int8");
    g_autoptr(nn_items) sentences = nn_corpus_items(test_pairs());
    bool agree = true;
    double share[3];
    printf("%d requests for %d different sentences:\n", REQUESTS, sentences->count);
    for (int i = 0, room = 10; i < COUNT(share); i++, room *= 5) {
        g_autoptr(nn_cache) cache = nn_cache_new(translator, room, 1 << 20);
        g_autofree int *list = g_new(int, room);
        int count = 0, hits = 0;
        ag_random random = {lesson_seed()};
        for (int request = 0; request < REQUESTS; request++) {
            int key = next_request(&random, sentences->count);
            hits += use(list, &count, room, key);
            nn_translation translation;
            nn_cache_translate(cache, 1, &sentences->items[key].source, nn_search_with_beam(1),
                               &translation);
            nn_translation_clear(&translation);
        }
        agree &= (int)nn_cache_count(cache).hits == hits;
        share[i] = (double)hits / REQUESTS;
        printf("  room for %3d: %2.0f%% need no search\n", room, 100 * share[i]);
    }
    claim(agree, "The library's cache has exactly the hits of our list.");
    claim(share[1] > 0.4, "Room for a tenth of the sentences answers %.0f%% of the requests.",
          100 * share[1]);
}

int main(int argc, char **argv)
{
    const lesson_part parts[] = {PART(train_a_model), PART(rounding),  PART(how_few_bits),
                                 PART(with_int8),     PART(exporting), PART(caching)};
    return lesson_run(argc, argv, parts, COUNT(parts));
}
