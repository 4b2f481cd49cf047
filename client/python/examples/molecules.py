"""Learns small molecules from SMILES, and makes new ones. It needs graphkiln[chem]."""

from itertools import product

import graphkiln
from graphkiln import chem

heads = ["C", "N#C", "OC", "NC(=O)", "[O-][N+](=O)", "FC(F)"]
middles = ["C", "CC", "C=C", "C(C)", "c1ccc(cc1)", "C1CC1"]
tails = ["C", "O", "N", "C=O", "C(=O)O", "OC"]
molecules = [chem.from_smiles("".join(parts)) for parts in product(heads, middles, tails)]

kiln = graphkiln.Client()
model = kiln.train("graphrnn", "molecules", molecules, steps=300)
limits = chem.valence_options(kiln.model(model))
samples = kiln.generate(model, 100, into=chem.to_smiles, connected=True, **limits)

print(samples[:5])
print(sum(smiles is not None for smiles in samples), "of", len(samples), "are valid")
