"""BlogCatalog's labels, from the vectors that default options give."""

from tests.benchmarks.link_support import blogcatalog_f1, blogcatalog_vectors
from tests.support.harness import print_table, public_data, server


def run() -> None:
    edges = public_data("blogcatalog/edges.csv")
    rows = []
    with server() as running:
        for family in ["node2vec", "graphgan"]:
            running.run("train", family, "m", "--edges", edges, "--seed", 1)
            rows.append([family, *blogcatalog_f1(blogcatalog_vectors(running, "m"))])
    print_table(["BlogCatalog", "Micro F1", "Macro F1"], rows)
