// Why the winner of a beam search won: each finished translation, with the terms of its score.

// The nodes from a first token to that one.
function pathTo(nodes, index) {
  return index < 0 ? [] : [...pathTo(nodes, nodes[index].parent), nodes[index]];
}

// What the score adds to the log probability for each token, in this view.
function termsOf(view) {
  const terms = {
    coverage: "The coverage penalty counts against source tokens that got too little attention.",
    review: "The review rewards the share of the source that the words account for.",
  };
  return Object.entries(terms).filter(([term]) => view.ranking.some((result) => result[term]));
}

function dividedByLength(view) {
  return view.lengthPenalty === 1 ? ["÷ length"] : ["÷ length", html("sup", {}, view.lengthPenalty)];
}

function explainScore(view) {
  const reason = view.lengthPenalty
    ? "Each token lowers the log probability, so the length penalty divides it by the length."
    : "With a length penalty of 0, short translations have the advantage.";
  const terms = termsOf(view);
  return [
    "The best score wins, which need not be the likeliest translation: ",
    html("b", {}, "score = log probability ", ...dividedByLength(view)),
    html("b", {}, ...terms.map(([term]) => ` + ${term}`)),
    `. ${reason} `,
    terms.map(([, meaning]) => meaning).join(" "),
  ];
}

// A table of `results`, best first.
function rankingTable(view, results) {
  const terms = termsOf(view).map(([term]) => term);
  const row = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, ...[cell].flat())));
  const rows = results.map((result) => {
    const path = pathTo(view.beam, result.node);
    const words = html("bdi", { lang: "zh" }, path.map((node) => node.text).join(" "));
    const cut = html("small", {}, ` (the review cut out ${result.tokensCut} repeated tokens)`);
    return row("td", [
      result.tokensCut ? [words, cut] : words,
      signed(path.at(-1).logProbability),
      path.length,
      signed(result.byLength),
      ...terms.map((term) => signed(result[term], "+")),
      signed(result.score),
    ]);
  });
  const names = ["translation", "log prob.", "length", dividedByLength(view), ...terms, "score"];
  const [head, body] = [html("thead", {}, row("th", names)), html("tbody", {}, ...rows)];
  return html("div", { class: "scroll" }, html("table", { class: "ranking" }, head, body));
}
