"""C4.5 against Weka's J48, and the check of splits against scikit-learn's entropy tree."""

import random
import re
import shutil
import subprocess
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pytest

from refml import C45Classifier, ID3Classifier, read_table
from refml.estimators.inputs.samples import Samples
from refml.estimators.inputs.targets import Target
from refml.numerics.optimality.splits import GivenNode, check_splits

WEKA = Path("/usr/share/java/weka.jar")
EXAMPLES = Path("/usr/share/doc/weka/examples")
needs_weka = pytest.mark.skipif(
    not (WEKA.exists() and shutil.which("javac")), reason="needs Debian's weka and a JDK"
)

# J48 takes values within 1e-5 of each other as equal, which changes its tree for these two.
FINELY_SPACED = ["glass", "segment-challenge"]
AS_GIVEN = [
    *("breast-cancer", "contact-lenses", "credit-g", "diabetes", "ionosphere", "iris", "iris.2D"),
    *("labor", "segment-test", "soybean", "unbalanced", "vote", "weather.nominal"),
    "weather.numeric",
]
RANDOM_TABLES = 600

# Each line of input is "training file, query file, options". One JVM serves them all.
DRIVER = """
import java.io.*;
import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.core.Instances;

public class Driver {
    static Instances read(String path) throws IOException {
        Instances rows = new Instances(new StringReader(
            java.nio.file.Files.readString(java.nio.file.Path.of(path))));
        rows.setClassIndex(rows.numAttributes() - 1);
        return rows;
    }

    public static void main(String[] unused) throws Exception {
        for (String job : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
            String[] words = job.split(" ");
            J48 tree = new J48();
            tree.setOptions(Arrays.copyOfRange(words, 2, words.length));
            tree.buildClassifier(read(words[0]));
            System.out.println(tree + "PROBABILITIES");
            Instances queries = read(words[1]);
            for (int i = 0; i < queries.numInstances(); i++) {
                System.out.println(Arrays.toString(tree.distributionForInstance(queries.instance(i))));
            }
            System.out.println("END");
        }
    }
}
"""


@dataclass
class Job:
    X: Samples
    y: Target
    queries: list
    params: dict
    scale: int = 1  # by which J48's numbers are multiplied

    def arff(self, rows, labels):
        """The table with its values and classes replaced by their indices."""
        declared = self.X.categories or {}
        orders = [*(declared.get(j) for j in range(self.X.width)), self.y.order]

        def kind(order):
            return "{" + ",".join(f"v{k}" for k in range(len(order))) + "}" if order else "numeric"

        def cell(value, order):
            if value is None or value != value:
                return "?"
            return f"v{order.index(value)}" if order else str(Decimal(str(value)) * self.scale)

        header = [f"@attribute x{j} {kind(order)}" for j, order in enumerate(orders)]
        data = [",".join(map(cell, [*row, c], orders)) for row, c in zip(rows, labels)]
        return "\n".join(["@relation table", *header, "@data", *data])

    def options(self):
        params = C45Classifier(**self.params)
        return f"-M {params.min_cases} " + (f"-C {params.confidence}" if params.prune else "-U")


def run_j48(jobs, folder):
    """For each job, J48's printed tree and its probabilities for the queries."""
    (folder / "Driver.java").write_text(DRIVER)
    lines = []
    for k, job in enumerate(jobs):
        (folder / f"{k}.arff").write_text(job.arff(job.X, job.y))
        (folder / f"{k}q.arff").write_text(job.arff(job.queries, [None] * len(job.queries)))
        lines.append(f"{k}.arff {k}q.arff {job.options()}")
    command = ["java", "-cp", WEKA, "Driver.java"]
    output = subprocess.check_output(command, cwd=folder, input="\n".join(lines), text=True)
    answers = [answer.split("PROBABILITIES\n") for answer in output.split("END\n")[:-1]]
    assert len(answers) == len(jobs)
    return [
        (tree, [list(map(float, line[1:-1].split(","))) for line in table.splitlines()])
        for tree, table in answers
    ]


def printed_lines(output):
    """Each line of a tree as J48 prints it: test, threshold, class, weight and errors."""
    body = re.search(r"-{18}\n(.*?)\nNumber of Leaves", output, re.S)[1]
    for line in filter(None, body.splitlines()):
        leaf = re.fullmatch(r"(.*): (.*) \(([\d.]+)/?([\d.]*)\)", line)
        test = leaf[1] if leaf else line
        cut = re.fullmatch(r"(.* (?:<=|>)) ([-\d.E]+)", test) if " = " not in test else None
        yield (
            *((cut[1], float(cut[2])) if cut else (test, None)),
            *((leaf[2], float(leaf[3]), float(leaf[4] or 0)) if leaf else (None, None, None)),
        )


def our_lines(tree, columns, categories, classes, scale):
    """The same of our tree, to within what J48's printing rounds away."""
    nodes = tree.tree_

    def leaf(node, parent):
        if node.children:
            return None, None, None
        weights = node.weights if node.weight else parent.weights
        label = next(c for c, w in zip(classes, weights) if w > max(weights) - 1e-6)
        amounts = node.weight, node.weight - max(node.weights)
        return label, *(pytest.approx(amount, abs=0.005001) for amount in amounts)

    def below(node, depth):
        for k, child in enumerate(nodes[i] for i in node.children):
            name = "|   " * depth + columns[node.column]
            if node.threshold is None:
                test = f"{name} = {categories[node.column][k]}", None
            else:
                threshold = pytest.approx(node.threshold * scale, rel=1e-14, abs=5.001e-7)
                test = f"{name} {'>' if k else '<='}", threshold
            yield *test, *leaf(child, node)
            yield from below(child, depth + 1)

    return list(below(nodes[0], 0)) or [("", None, *leaf(nodes[0], nodes[0]))]


def assert_agrees(job, answer):
    text, probabilities = answer
    tree = C45Classifier(**job.params).fit(job.X, job.y)
    columns, values = [f"x{j}" for j in range(job.X.width)], [f"v{k}" for k in range(100)]
    ours = our_lines(tree, columns, [values] * len(columns), values, job.scale)
    assert list(printed_lines(text)) == ours
    for p, expected in zip(tree.predict_proba(job.queries), probabilities, strict=True):
        assert p == pytest.approx(expected, abs=1e-9)


def example(name):
    return read_table(EXAMPLES / f"{name}.arff").split()


def with_holes(rows, chance, rng):
    return [[None if rng.random() < chance else cell for cell in row] for row in rows]


@needs_weka
@pytest.mark.parametrize("name", AS_GIVEN)
def test_stored_trees(name, reference_data):
    X, y = example(name)
    stored = (reference_data / "j48" / f"{name}.txt").read_text()
    tree = C45Classifier().fit(X, y)
    assert list(printed_lines(stored)) == our_lines(tree, X.columns, tree.categories_, y.order, 1)
    right = int(re.search(r"Correctly Classified Instances +(\d+)", stored)[1])
    assert tree.score(X, y) == pytest.approx(right / len(y))


@needs_weka
def test_trees_and_probabilities_on_wekas_examples(tmp_path):
    jobs = []
    for name in AS_GIVEN + FINELY_SPACED:
        X, y = example(name)
        queries = [*X.rows[:200], *with_holes(X.rows[:200], 0.3, random.Random(0))]
        jobs.append(Job(X, y, queries, {}, 10**9 if name in FINELY_SPACED else 1))
    for job, answer in zip(jobs, run_j48(jobs, tmp_path)):
        assert_agrees(job, answer)


def random_job(seed):
    """Noisy classes, missing values, many-valued columns, and values and classes never seen."""
    rng = random.Random(seed)
    n, classes = rng.choice([6, 10, 20, 40, 80, 160, 300]), "abcd"[: rng.randint(2, 4)]
    arities = [rng.choice([0, 0, 0, 2, 2, 3, 4, 6, 12]) for _ in range(rng.randint(1, 6))]
    spans = [arity or rng.choice([3, 10, 1000]) for arity in arities]
    pulls = [
        [rng.random() if a else k / span for k in range(span)] for a, span in zip(arities, spans)
    ]
    noise, holes = rng.choice([0, 0.1, 0.3]), rng.choice([0, 0.05, 0.2, 0.4])

    def draw():
        codes = [rng.randrange(span) for span in spans]
        score = int(2 * sum(pull[k] for pull, k in zip(pulls[:3], codes)))
        label = rng.choice(classes) if rng.random() < noise else classes[score % len(classes)]
        return [f"n{k}" if arity else k / 10 - 1 for arity, k in zip(arities, codes)], label

    rows, labels = zip(*(draw() for _ in range(n + 30)))
    labels = [None if i and seed % 5 == 0 and rng.random() < 0.1 else labels[i] for i in range(n)]
    declared = {j: [f"n{k}" for k in range(a + (j == 1))] for j, a in enumerate(arities) if a}
    X = Samples(with_holes(rows[:n], holes, rng), categories=declared)
    y = Target(labels, order=rng.sample(classes + "z" * (seed % 2), len(classes) + seed % 2))
    others = [{"prune": False}, {"min_cases": 1}, {"min_cases": 5}, {"confidence": 0.0625}]
    params = rng.choice([*others, {"confidence": 0.5}]) if seed % 3 == 0 else {}
    return Job(X, y, with_holes(rows[n:], 0.2, rng), params)


@needs_weka
def test_random_tables(tmp_path):
    jobs = [random_job(seed) for seed in range(RANDOM_TABLES)]
    answers = run_j48(jobs, tmp_path)
    assert sum("|" in text for text, _ in answers) > RANDOM_TABLES / 3
    for job, answer in zip(jobs, answers):
        assert_agrees(job, answer)


def claims_of(tree):
    """A scikit-learn tree, described plainly."""
    return [
        GivenNode(weights) if left < 0 else GivenNode(weights, column, threshold, (left, right))
        for weights, column, threshold, left, right in zip(
            (tree.value[:, 0] * tree.weighted_n_node_samples[:, None]).tolist(),
            tree.feature.tolist(),
            tree.threshold.tolist(),
            tree.children_left.tolist(),
            tree.children_right.tolist(),
        )
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_check_passes_an_entropy_tree_and_not_a_gini_tree(seed):
    from sklearn.datasets import make_classification
    from sklearn.tree import DecisionTreeClassifier

    X, y = make_classification(300, 6, n_informative=4, n_classes=3, random_state=seed)
    X, s = (X * 8).round(), [1 + i % 3 / 2 for i in range(300)]

    def check(criterion):
        peer = DecisionTreeClassifier(criterion=criterion, random_state=seed).fit(X, y, s)
        return check_splits(claims_of(peer.tree_), X.tolist(), y.tolist(), s), peer.tree_

    report, peer = check("entropy")
    assert report.shortfall < 1e-12
    assert report.weight_error < 1e-12
    assert not report.unfinished
    assert check("gini")[0].shortfall > 1e-3
    root = ID3Classifier().fit(X, y, s).tree_[0]
    assert (root.column, root.threshold) == (peer.feature[0], peer.threshold[0])


def test_scikit_learn_can_bag_trees_over_missing_values():
    from sklearn.datasets import load_iris
    from sklearn.ensemble import BaggingClassifier

    X, y = load_iris(return_X_y=True)
    X[::7, 2] = float("nan")
    assert BaggingClassifier(C45Classifier(), random_state=0).fit(X, y).score(X, y) > 0.9
