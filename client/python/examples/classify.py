"""Learns the two sides of Zachary's karate club, and places a member who joins later."""

import networkx as nx
import pandas as pd

import graphkiln

club = nx.karate_club_graph()
members = pd.DataFrame(
    {"meets_instructor": club.has_edge(0, m), "meets_officer": club.has_edge(33, m)} for m in club
)

kiln = graphkiln.Client()
kiln.put_dataset("club", graphkiln.as_graph(club, features=members, labels="club", weights=False))
model = kiln.train("graphsage", "sides", "club", dim=16, steps=100, seed=1)
print(kiln.embed(model, "club").to_pandas().head())

newcomer = graphkiln.as_graph(
    [("Ada", 32), ("Ada", 33)], features=pd.DataFrame([[False, True]], ["Ada"], members.columns)
)
print("a newcomer joins", kiln.classify(model, "club", additions=newcomer, ids=["Ada"])["Ada"])
