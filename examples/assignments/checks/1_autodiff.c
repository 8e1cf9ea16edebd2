/* The checks of assignment 1. Each computes the same on the student's tape and on Gradus's. */
#include <sys/resource.h>

#include "examples/assignments/1_autodiff/my_engine.h"
#include "examples/assignments/checks/corpus.h"

/* One matrix, on both tapes. */
typedef struct {
    my_matrix *yours;
    ag_tensor *gradus;
} twin;

static double *numbers_of(const ag_tensor *x)
{
    double *numbers = ag_scratch(ag_count(x) * sizeof *numbers);
    for (size_t i = 0; i < ag_count(x); i++)
        numbers[i] = ag_value(x, i);
    return numbers;
}

static ag_tensor *tensor_of(int rows, int columns, const double numbers[])
{
    ag_tensor *x = ag_variable(AG_SHAPE(rows, columns), NULL);
    for (int i = 0; i < rows * columns; i++)
        x->data[i] = numbers[i];
    return x;
}

static ag_tensor *values_of(const my_matrix *x)
{
    EXPECT(x && my_values(x) && my_gradient(x), "Every matrix needs values and a gradient.",
           "A matrix, or one of its arrays, is NULL");
    return tensor_of(my_rows(x), my_columns(x), my_values(x));
}

static ag_tensor *gradient_of(const my_matrix *x)
{
    return tensor_of(my_rows(x), my_columns(x), my_gradient(x));
}

static twin twin_of(ag_tensor *x)
{
    return (twin){my_matrix_new(ag_size(x, 0), ag_size(x, 1), numbers_of(x)), x};
}

static twin random_twin(int rows, int columns)
{
    return twin_of(check_random_tensor(AG_SHAPE(rows, columns)));
}

static void backward_both(twin loss)
{
    my_backward(loss.yours);
    ag_backward(loss.gradus);
}

static void expect_gradient(const char *what, twin x, const char *hint)
{
    expect_same(what, gradient_of(x.yours), ag_constant(x.gradus->shape, x.gradus->grad), hint);
}

/* ---- The ops, on both tapes. Those of one input ignore b. ---- */

static twin sum(twin a, [[maybe_unused]] twin b)
{
    return (twin){my_sum(a.yours), ag_reshape(ag_sum(a.gradus), AG_SHAPE(1, 1))};
}

static twin add(twin a, twin b)
{
    return (twin){my_add(a.yours, b.yours), ag_add(a.gradus, b.gradus)};
}

static twin multiply(twin a, twin b)
{
    return (twin){my_multiply(a.yours, b.yours), ag_mul(a.gradus, b.gradus)};
}

static twin product(twin a, twin b)
{
    return (twin){my_product(a.yours, b.yours), ag_matmul(a.gradus, b.gradus)};
}

static twin squash(twin a, [[maybe_unused]] twin b)
{
    return (twin){my_tanh(a.yours), ag_tanh(a.gradus)};
}

static int *random_labels(int rows, int classes)
{
    int *labels = ag_scratch(rows * sizeof *labels);
    for (int i = 0; i < rows; i++)
        labels[i] = check_random(0, classes - 1);
    return labels;
}

static twin cross_entropy(twin a, [[maybe_unused]] twin b)
{
    const int rows = ag_size(a.gradus, 0), *labels = random_labels(rows, ag_size(a.gradus, 1));
    ag_tensor *mean = ag_mean(ag_cross_entropy(a.gradus, ag_ids(rows, labels)));
    return (twin){my_cross_entropy(a.yours, labels), ag_reshape(mean, AG_SHAPE(1, 1))};
}

static twin total(twin a)
{
    return sum(a, a);
}

/* An op is tried in three ever harder places, so that the first failure tells the cause. */
typedef enum { ALONE, UNDER_A_WEIGHT, BESIDE_ANOTHER_USE } place;

typedef struct {
    const char *name;
    twin (*apply)(twin a, twin b);
    int shape[4]; /* the rows and columns of a, and those of b if there is one */
    const char *forward_hint, *backward_hint;
} trial;

static void try_in(place where, trial op)
{
    my_tape_reset();
    const bool has_b = op.shape[2] > 0;
    twin a = random_twin(op.shape[0], op.shape[1]);
    twin b = has_b ? random_twin(op.shape[2], op.shape[3]) : a;
    g_autofree char *call =
        g_strdup_printf("%s of %s%s%s", op.name, ag_shape_text(a.gradus->shape).text,
                        has_b ? " and " : "", has_b ? ag_shape_text(b.gradus->shape).text : "");
    twin y = op.apply(a, b);
    expect_shape(call, values_of(y.yours), y.gradus->shape, op.forward_hint);
    expect_same(call, values_of(y.yours), y.gradus, op.forward_hint);

    if (where == UNDER_A_WEIGHT)
        y = multiply(y, random_twin(my_rows(y.yours), my_columns(y.yours)));
    if (where == BESIDE_ANOTHER_USE)
        y = add(total(y), add(total(a), total(b)));
    backward_both(total(y));
    const char *hints[] = {
        [ALONE] = op.backward_hint,
        [UNDER_A_WEIGHT] = "It is right while every gradient that arrives from above is 1. The "
                           "result's own gradient is left out, or the wrong element of it is used.",
        [BESIDE_ANOTHER_USE] = "It is right until the input is also used somewhere else. This "
                               "op's backward wipes out the share that the other use has left."};
    for (int input = 0; input <= has_b; input++) {
        g_autofree char *what = g_strdup_printf("the gradient that %s gives its %sinput", call,
                                                !has_b  ? ""
                                                : input ? "second "
                                                        : "first ");
        expect_gradient(what, input ? b : a, hints[where]);
    }
}

static void try_everywhere(trial op)
{
    for (place where = ALONE; where <= BESIDE_ANOTHER_USE; where++)
        try_in(where, op);
}

/* ---- The parts ---- */

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#if defined AG_DEBUG
    return 0; /* the sanitizer holds freed memory back */
#elif defined __APPLE__
    return usage.ru_maxrss / 1e6;
#else
    return usage.ru_maxrss / 1e3;
#endif
}

static void check_tape(void)
{
    double numbers[] = {1, 2, 3, 4, 5, 6};
    ag_tensor *wanted = tensor_of(2, 3, numbers);
    my_matrix *copy = my_matrix_new(2, 3, numbers);
    expect_same("a new matrix", values_of(copy), wanted, "Not all of the numbers are copied.");
    numbers[0] = 9;
    expect_same("a matrix, after the array that it was made from has changed", values_of(copy),
                wanted, "The matrix points to its caller's array, and has no numbers of its own.");

    for (int round = 0; round < 20; round++) {
        twin x = random_twin(3, 4), y = total(x);
        expect_gradient("the gradient of a new matrix", x, "Memory from malloc is not zeros.");
        expect_same("my_sum of [3, 4]", values_of(y.yours), y.gradus,
                    "The sum does not start from 0, or it leaves some elements out.");
        backward_both(y);
        expect_gradient("the gradient of the loss itself", y,
                        "The chain rule has nothing to start from. What is d loss / d loss?");
        expect_gradient("the gradient that my_sum gives its input", x,
                        "The backward of the sum does not run, or does not reach every element.");
        my_tape_reset();
    }

    const int lengths[] = {2, 10000};
    for (int i = 0; i < 2; i++) {
        twin x = random_twin(2, 2), y = x;
        for (int link = 0; link < lengths[i]; link++)
            y = total(y);
        twin later = random_twin(2, 2);
        total(later);
        backward_both(y);
        expect_gradient("the gradient of a matrix that does not lead to the loss", later,
                        "The loss need not be the last matrix on the tape.");
        expect_gradient(i ? "the gradient through 10,000 sums" : "the gradient through two sums", x,
                        i ? "The tape has a fixed size, or its entries move when it grows."
                          : "A matrix passes its gradient on before it has received it. In which "
                            "direction do you walk the tape?");
        my_tape_reset();
    }

    const double *large = numbers_of(ag_constant(AG_SHAPE(200, 200), NULL));
    const double before = peak_megabytes();
    for (int round = 0; round < 400; round++) {
        my_backward(my_sum(my_matrix_new(200, 200, large)));
        my_tape_reset();
        EXPECT(peak_megabytes() < before + 50, "my_tape_reset leaves some arrays unfreed.",
               "Memory has grown by 50 MB in %d steps that each end with a reset", round);
    }
}

static void check_elements(void)
{
    const int rows = check_random(2, 4), columns = check_random(5, 7);
    const char *forward = "Each element comes from the two at the same place in the inputs.";
    const trial ops[] = {{"my_multiply",
                          multiply,
                          {rows, columns, rows, columns},
                          forward,
                          "If one factor moves a little, what decides how far the product moves?"},
                         {"my_add",
                          add,
                          {rows, columns, rows, columns},
                          forward,
                          "If either input moves a little, the sum moves just as far."},
                         {"my_sum", sum, {rows, columns}, "See part 1.", "See part 1."}};
    for (place where = ALONE; where <= BESIDE_ANOTHER_USE; where++)
        for (size_t i = 0; i < G_N_ELEMENTS(ops); i++)
            try_in(where, ops[i]);

    my_tape_reset();
    twin x = random_twin(rows, columns), y = multiply(x, x);
    for (int i = 0; i < 3; i++)
        y = add(y, y);
    backward_both(total(y));
    expect_gradient("the gradient of x, where y = x * x, and then y = y + y three times", x,
                    "A matrix that is used twice must collect both shares, and then pass its "
                    "gradient on exactly once.");
}

static void check_broadcasting(void)
{
    const int n = check_random(2, 4), m = check_random(5, 7);
    const int shapes[][4] = {{n, m, 1, m}, {n, m, n, 1}, {n, m, 1, 1}, {1, m, n, m},
                             {n, 1, n, m}, {1, 1, n, m}, {n, 1, 1, m}, {1, m, n, 1}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(shapes); i++) {
        const int *shape = shapes[i / 2];
        try_everywhere((trial){
            i % 2 ? "my_multiply" : "my_add",
            i % 2 ? multiply : add,
            {shape[0], shape[1], shape[2], shape[3]},
            "One of these inputs is not repeated along its axis of size 1. Either input may have "
            "such an axis, in its rows, its columns or both.",
            "An element that is repeated has several uses, and its gradient does not get a share "
            "from each of them, or gets it from the wrong place."});
    }
}

static void check_product(void)
{
    const int n = check_random(2, 3), k = check_random(4, 5), m = check_random(6, 7);
    const int shapes[][4] = {{k, k, k, k}, {n, k, k, m}, {m, k, k, n}, {1, k, k, 1}};
    const char *sizes = "It is right for square matrices, so n, k and m are mixed up in a loop's "
                        "limit or in the length of a row.";
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        try_everywhere((trial){
            "my_product",
            product,
            {shapes[i][0], shapes[i][1], shapes[i][2], shapes[i][3]},
            i ? sizes
              : "An element is a whole row of a times a whole column of b, added up from 0.",
            i ? sizes
              : "Some terms are missing or overwrite one another, or a row and a column have "
                "changed places. Which elements of the result does this element go into, and "
                "multiplied by what?"});
    try_everywhere((trial){"my_tanh",
                           squash,
                           {n, m},
                           "Each element is the tanh of the input's.",
                           "The slope is wrong. Is your formula for it written in terms of the "
                           "input or of the result, and which of them do you put in?"});
}

static void check_cross_entropy(void)
{
    const int rows = check_random(3, 4), classes = check_random(5, 7);
    try_everywhere((trial){"my_cross_entropy",
                           cross_entropy,
                           {1, classes},
                           "This is one row, so the fault is in the softmax, the logarithm, the "
                           "sign or the choice of the label's column.",
                           "Every class gets a gradient through the softmax's sum, and the "
                           "label's class gets one more term."});
    const char *mean = "It is right for one row. With several, each has its own softmax and its "
                       "own label, and the loss is their mean, in backward as in forward.";
    try_everywhere((trial){"my_cross_entropy", cross_entropy, {rows, classes}, mean, mean});

    for (int round = 0; round < 10; round++) {
        my_tape_reset();
        twin logits = twin_of(tensor_of(2, 3, (double[]){0, 1000, 999, -1000, -2000, -1001}));
        twin loss = cross_entropy(logits, logits);
        const char *hint = "A double cannot hold e^1000, and it rounds e^-1000 to 0. Neither may "
                           "come up on the way, in any row.";
        expect_same("the loss of logits near ±1000", values_of(loss.yours), loss.gradus, hint);
        backward_both(loss);
        expect_gradient("the gradient of logits near ±1000", logits, hint);
    }
}

enum { W1, B1, W2, B2, WEIGHTS };

static my_classifier random_classifier(int features, int hidden, int classes, double spread)
{
    const int sizes[] = {features * hidden, hidden, hidden * classes, classes};
    double *arrays[WEIGHTS];
    for (int i = 0; i < WEIGHTS; i++)
        arrays[i] = numbers_of(ag_scale(check_random_tensor(AG_SHAPE(sizes[i])), spread));
    return (my_classifier){features,   hidden,     classes,   arrays[W1],
                           arrays[B1], arrays[W2], arrays[B2]};
}

static void copy_weights(const my_classifier *c, ag_tensor *weights[WEIGHTS])
{
    weights[W1] = tensor_of(c->features, c->hidden, c->w1);
    weights[B1] = tensor_of(1, c->hidden, c->b1);
    weights[W2] = tensor_of(c->hidden, c->classes, c->w2);
    weights[B2] = tensor_of(1, c->classes, c->b2);
}

static ag_tensor *logits_of(ag_tensor *x, ag_tensor *const weights[WEIGHTS])
{
    ag_tensor *hidden = ag_tanh(nn_linear_forward(&(nn_linear){"1", weights[W1], weights[B1]}, x));
    return nn_linear_forward(&(nn_linear){"2", weights[W2], weights[B2]}, hidden);
}

/* Takes a step with the student's engine, and holds it against Gradus's gradients. */
static void expect_step(my_classifier *classifier, int rows, const double inputs[],
                        const int labels[], double rate)
{
    ag_tensor *before[WEIGHTS], *after[WEIGHTS];
    copy_weights(classifier, before);
    ag_tensor *logits = logits_of(tensor_of(rows, classifier->features, inputs), before);
    ag_tensor *loss = ag_mean(ag_cross_entropy(logits, ag_ids(rows, labels)));
    ag_backward(loss);
    expect_near("the loss that my_descend returns",
                my_descend(classifier, rows, inputs, labels, rate), ag_value(loss, 0),
                "A bias or the tanh is missing or out of place, or the loss is read after its "
                "matrix has been freed.");
    copy_weights(classifier, after);
    const char *names[] = {"w1 after a step", "b1 after a step", "w2 after a step",
                           "b2 after a step"};
    for (int i = 0; i < WEIGHTS; i++) {
        ag_tensor *step = ag_scale(ag_constant(before[i]->shape, before[i]->grad), rate);
        expect_same(names[i], after[i], ag_sub(before[i], step),
                    !check_differ(after[i], before[i])
                        ? "The classifier's own array has not moved. The tape has only a copy."
                    : check_agree(after[i], ag_add(before[i], step))
                        ? "The step goes uphill."
                        : "The step is not the rate times this array's gradient.");
    }
}

static void check_descent(void)
{
    const int rows = check_random(2, 3), features = check_random(4, 5), classes = 6;
    my_classifier small = random_classifier(features, check_random(7, 9), classes, 0.5);
    for (int step = 0; step < 3; step++)
        expect_step(&small, rows, numbers_of(check_random_tensor(AG_SHAPE(rows, features))),
                    random_labels(rows, classes), 0.3);

    my_classifier large = random_classifier(200, 200, 2, 0.1);
    const double *input = numbers_of(check_random_tensor(AG_SHAPE(200)));
    const double before = peak_megabytes();
    for (int step = 0; step < 200; step++) {
        my_descend(&large, 1, input, random_labels(1, 2), 0.01);
        EXPECT(peak_megabytes() < before + 50, "The matrices of earlier steps stay on the tape.",
               "Memory has grown by 50 MB in %d steps", step);
    }
}

/* ---- From the tokens that a source holds, guess the first word of its translation ---- */

enum { FEATURES = 200, CLASSES = 8, BATCH = 32, EPOCHS = 5, MARK = 75 };

typedef struct {
    int rows, *labels;
    double *inputs; /* [rows, FEATURES]: 1 if the sentence has that token, one of the commonest */
} examples;

/* The ids of the words that begin the most translations. */
static void find_classes(const check_corpus *corpus, int words[CLASSES])
{
    const int vocabulary = nn_vocab_size(corpus->translator->vocab[NN_TARGET]);
    g_autofree int *counts = g_new0(int, vocabulary);
    for (int i = 0; i < corpus->training_ids->count; i++)
        counts[corpus->training_ids->examples[i].target.ids[0]]++;
    for (int label = 0; label < CLASSES; label++) {
        words[label] = 0;
        for (int id = 0; id < vocabulary; id++)
            words[label] = counts[id] > counts[words[label]] ? id : words[label];
        counts[words[label]] = -1;
    }
}

static examples examples_of(const nn_dataset *pairs, const int words[CLASSES])
{
    examples all = {0, ag_scratch(pairs->count * sizeof(int)),
                    numbers_of(ag_constant(AG_SHAPE(pairs->count, FEATURES), NULL))};
    g_autoptr(nn_batches) shuffled = nn_batches_new(pairs, 1, 1, 1);
    for (int i = 0, one; i < pairs->count; i++) {
        const nn_example *pair = nn_batches_examples(shuffled, i, &one);
        int label = 0;
        while (label < CLASSES && words[label] != pair->target.ids[0])
            label++;
        if (label == CLASSES)
            continue;
        for (int t = 0; t < pair->source.length; t++)
            if (pair->source.ids[t] < FEATURES)
                all.inputs[all.rows * FEATURES + pair->source.ids[t]] = 1;
        all.labels[all.rows++] = label;
    }
    EXPECT(all.rows > 0, "The corpus is too small.", "No translation begins with a common word");
    return all;
}

static double accuracy(const my_classifier *classifier, examples test)
{
    ag_tensor *weights[WEIGHTS];
    copy_weights(classifier, weights);
    ag_tensor *best = ag_argmax(logits_of(tensor_of(test.rows, FEATURES, test.inputs), weights));
    int right = 0;
    for (int i = 0; i < test.rows; i++)
        right += (int)ag_value(best, i) == test.labels[i];
    return 100.0 * right / test.rows;
}

static void check_classifier(void)
{
    my_tape_reset();
    const check_corpus corpus = check_corpus_new(check_settings());
    int words[CLASSES];
    find_classes(&corpus, words);
    printf("  Which of these words begins the translation?");
    for (int label = 0; label < CLASSES; label++)
        printf(" %s", nn_vocab_token(corpus.translator->vocab[NN_TARGET], words[label]));
    const examples training = examples_of(corpus.training_ids, words);
    const examples test = examples_of(corpus.test_ids, words);
    my_classifier classifier = random_classifier(FEATURES, 16, CLASSES, 0.1);
    printf("\n  Before training, %.1f%% of the guesses are right.\n", accuracy(&classifier, test));

    for (int epoch = 1; epoch <= EPOCHS; epoch++) {
        double loss = 0;
        for (int first = 0; first < training.rows; first += BATCH) {
            const int rows = MIN(BATCH, training.rows - first);
            loss += rows * my_descend(&classifier, rows, training.inputs + first * FEATURES,
                                      training.labels + first, 0.5);
        }
        printf("  In epoch %d, the loss is %.3f.\n", epoch, loss / training.rows);
    }
    const double reached = accuracy(&classifier, test);
    expect_mark("accuracy on new sentences, in percent,", reached, reached >= MARK, MARK,
                "Single steps were right in part 6, so something is left over from one step to "
                "the next, or fails for larger matrices.");
    expect_step(&classifier, MIN(BATCH, test.rows), test.inputs, test.labels, 1);
    printf("  The trained classifier's gradients agree with Gradus's.\n");
}

const check_part check_parts[] = {
    {"the tape", 20, .check = check_tape},
    {"adding and multiplying", 15, .check = check_elements},
    {"broadcasting", 15, .check = check_broadcasting},
    {"the matrix product and tanh", 15, .check = check_product},
    {"the cross-entropy", 15, .check = check_cross_entropy},
    {"a step of gradient descent", 10, .check = check_descent},
    {"training a classifier", 10, .check = check_classifier, .trains = true},
    {0}};
