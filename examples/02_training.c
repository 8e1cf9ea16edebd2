/* Lesson 2: tensors, layers and the training loop.
 *
 * Lesson 1 spent a node on each number, and had one neuron. A tensor holds a whole batch of
 * examples in one node, and a matrix product runs a whole layer of neurons on it.
 *
 * The task: is a point of the square inside the circle? */
#include "examples/course/lesson.h"

enum { BATCH = 64, HIDDEN = 16, OUTSIDE = 0, INSIDE = 1 };

/* ---- Tensors ---- */

static void tensors(void)
{
    ag_tensor *x = ag_constant(AG_SHAPE(4, 2), (ag_real[]){1, 0, 0, 1, 1, 1, 2, -1});
    ag_tensor *weight = ag_variable(AG_SHAPE(2, 3), (ag_real[]){1, 2, 3, 10, 20, 30});
    ag_tensor *bias = ag_variable(AG_SHAPE(3), (ag_real[]){0.5, 0.5, 0.5});
    ag_tensor *y = ag_add(ag_matmul(x, weight), bias); /* [4, 2] x [2, 3] + [3] gives [4, 3] */
    ag_backward(ag_sum(y));

    ag_print(ag_name(y, "x W + b"));
    ag_print_gradient(ag_name(bias, "b"));
    claim(ag_gradient(bias, 0) == 4,
          "The bias was added to four rows, so it gets a share of the gradient from each.");
}

/* ---- The loss. Its gradient by the logits is the softmax, less 1 at the right answer. ---- */

static void gradient_of_the_loss(void)
{
    enum { ANSWERS = 3, RIGHT = 1 };
    ag_tensor *logits = ag_variable(AG_SHAPE(1, ANSWERS), (ag_real[]){2, 1, -1});
    ag_tensor *p = ag_softmax(logits, 1);
    ag_tensor *loss = ag_scale(ag_log(ag_slice(p, 1, RIGHT, RIGHT + 1)), -1); /* -ln p_right */
    ag_backward(ag_sum(loss));

    double gap = 0;
    printf("answer   logit       p   formula      tape\n");
    for (int k = 0; k < ANSWERS; k++) {
        double formula = ag_value(p, k) - (k == RIGHT);
        printf("%-6s %7.3f %7.3f %9.3f %9.3f\n", k == RIGHT ? "right" : "wrong",
               ag_value(logits, k), ag_value(p, k), formula, ag_gradient(logits, k));
        gap += fabs(formula - ag_gradient(logits, k));
    }
    claim(gap < 1e-5, "The formula gives the same gradient as the tape.");
}

/* ---- The data and the loop ---- */

typedef struct {
    ag_tensor *points;  /* [count, 2] */
    ag_tensor *answers; /* [count]: INSIDE or OUTSIDE, about equally often */
} examples;

static examples draw_examples(int count)
{
    examples batch = {ag_fill_uniform(ag_constant(AG_SHAPE(count, 2), NULL), 1),
                      ag_constant(AG_SHAPE(count), NULL)};
    for (int i = 0; i < count; i++) {
        const ag_real *point = batch.points->data + 2 * i;
        batch.answers->data[i] = hypot(point[0], point[1]) < 0.8 ? INSIDE : OUTSIDE;
    }
    return batch;
}

typedef struct {
    nn_parameters parameters;
    nn_linear first, second;
    ag_tensor *(*bend)(ag_tensor *x); /* between the two layers; or NULL */
} network;

/* points [count, 2] give a score for each of the two answers, [count, 2]. */
static ag_tensor *scores(const network *net, ag_tensor *points)
{
    ag_tensor *hidden = nn_linear_forward(&net->first, points); /* [count, HIDDEN] */
    return nn_linear_forward(&net->second, net->bend ? net->bend(hidden) : hidden);
}

/* Stochastic gradient descent. Every training loop, however large its model, is this one. */
static void descend(const network *net, int steps, ag_real rate)
{
    for (int step = 0; step < steps; step++) {
        /* 1. Forget the last step. Random numbers depend on the step's number. */
        ag_tape_reset();
        ag_set_step(step);

        examples batch = draw_examples(BATCH);         /* 2. Take some examples. */
        ag_tensor *logits = scores(net, batch.points); /* 3. Forward, to the loss. */
        ag_tensor *loss = ag_mean(ag_cross_entropy(logits, batch.answers));
        ag_backward(loss); /* 4. Backward. */

        for (int p = 0; p < net->parameters.count; p++) { /* 5. Step downhill. */
            ag_tensor *parameter = net->parameters.tensors[p];
            for (size_t i = 0; i < ag_count(parameter); i++) {
                parameter->data[i] -= rate * parameter->grad[i];
                parameter->grad[i] = 0; /* backward adds, so start the next step from nothing */
            }
        }
        if (step == 0 || (step + 1) % 1000 == 0)
            printf("step %4d   loss %.3f\n", step + 1, ag_value(loss, 0));
    }
}

/* Prints # where the network says "inside". */
static void print_map(const network *net)
{
    for (int row = 0; row < 11; row++)
        for (int column = 0; column < 23; column++) {
            ag_real point[] = {column / 11.0 - 1, 1 - row / 5.0};
            ag_tensor *said = ag_argmax(scores(net, ag_constant(AG_SHAPE(1, 2), point)));
            printf("%s%s", said->data[0] == INSIDE ? "#" : ".", column == 22 ? "\n" : "");
        }
}

/* Trains a network, and returns the share of new points that it gets right. */
static double try_network(ag_tensor *(*bend)(ag_tensor *x), int steps, ag_real rate)
{
    network net = {.bend = bend};
    net.first = nn_linear_new(&net.parameters, "first", 2, HIDDEN);
    net.second = nn_linear_new(&net.parameters, "second", HIDDEN, 2);
    descend(&net, steps, rate);
    print_map(&net);
    examples unseen = draw_examples(2000);
    double right = accuracy(scores(&net, unseen.points), unseen.answers);
    ag_tape_reset();
    nn_parameters_free(&net.parameters);
    return right;
}

static void straight_lines(void)
{
    double right = try_network(NULL, 3000, 0.5);
    claim(right < 0.7,
          "%.0f%% right. Two linear layers act as one, which can only draw a straight line.",
          100 * right);
}

/* ---- An op of our own, to bend with: softplus, y = ln(1 + e^x), whose slope is 1 - e^-y ---- */

static void softplus_forward(ag_tensor *y)
{
    const ag_tensor *x = y->inputs[0];
    for (size_t i = 0; i < ag_count(y); i++) /* the same value, but e^x cannot overflow */
        y->data[i] = fmax(x->data[i], 0) + log1p(exp(-fabs(x->data[i])));
}

static void softplus_backward(ag_tensor *y)
{
    ag_tensor *x = y->inputs[0];
    for (size_t i = 0; i < ag_count(y); i++)
        x->grad[i] += y->grad[i] * (1 - exp(-y->data[i]));
}

static ag_tensor *softplus(ag_tensor *x)
{
    static const ag_op op = {"softplus", softplus_forward, .backward = softplus_backward};
    return ag_apply(&op, x->shape, 1, &x, (ag_attributes){0});
}

/* The same with the commonest mistake: the gradient from above is left out. */
static void careless_backward(ag_tensor *y)
{
    for (size_t i = 0; i < ag_count(y); i++)
        y->inputs[0]->grad[i] += 1 - exp(-y->data[i]);
}

static void check_the_gradient(void)
{
    static const ag_op careless = {"careless", softplus_forward, .backward = careless_backward};
    ag_tensor *x = ag_fill_normal(ag_variable(AG_SHAPE(2, 3), NULL), 1);
    ag_verdict good = ag_check_gradients(softplus(x));
    ag_verdict bad = ag_check_gradients(ag_apply(&careless, x->shape, 1, &x, (ag_attributes){0}));
    printf("%s\n\n%s\n\n", good.message, bad.message);
    claim(
        good.ok && bad.cause == AG_UPSTREAM_IGNORED,
        "Nudging is too slow to train with, but it passes the right op and catches the wrong one.");
}

static void with_a_bend(void)
{
    double right = try_network(softplus, 3000, 0.5);
    claim(right > 0.9, "%.0f%% right. With a bend between them, the same layers draw a circle.",
          100 * right);
}

int main(int argc, char **argv)
{
    const lesson_part parts[] = {PART(tensors), PART(gradient_of_the_loss), PART(straight_lines),
                                 PART(check_the_gradient), PART(with_a_bend)};
    return lesson_run(argc, argv, parts, COUNT(parts));
}
