"""Trains a generator on NetworkX graphs, draws new ones, and measures how alike they are."""

import networkx as nx

import graphkiln

graphs = [nx.barabasi_albert_graph(20 + seed % 10, 2, seed) for seed in range(200)]
training, held_out = graphs[:150], graphs[150:]

kiln = graphkiln.Client()
model = kiln.train("graphrnn", "hubs", training, steps=300)
samples = kiln.generate(model, 100, seed=1)

print(samples[0])
print(kiln.evaluate(held_out, samples, training=training))
print(kiln.score(model, [held_out[0], nx.complete_graph(20)]))
