"""Molecules as labelled graphs, through RDKit: `pip install graphkiln[chem]`.

A node's label is its element and charge, such as "C", "N+" or "Fe+2". An edge's is "single",
"double" or "triple", in a Kekulé form. Hydrogens are implicit, and stereochemistry is left out.
"""

import re
from typing import Any

import numpy as np

from graphkiln.graph import Graph
from graphkiln.inputs import as_graph
from graphkiln.v1.model_pb2 import Model

try:
    from rdkit import Chem, rdBase
except ImportError as error:
    raise ImportError("graphkiln.chem needs RDKit; install graphkiln[chem]") from error

BOND_COSTS = {"single": 1, "double": 2, "triple": 3}

# The most bonds, counted by BOND_COSTS, that RDKit accepts at each atom.
VALENCES = {
    "H": 1,
    **{"B": 3, "B-": 4},
    **{"C": 4, "C+": 3, "C-": 3},
    **{"N": 3, "N+": 4, "N-": 2},
    **{"O": 2, "O+": 3, "O-": 1},
    **{"F": 1, "F-": 0},
    "Si": 4,
    **{"P": 5, "P+": 4, "P-": 6},
    **{"S": 6, "S+": 5, "S-": 5},
    **{"Cl": 1, "Cl-": 0},
    "Se": 6,
    **{"Br": 1, "Br-": 0},
    "I": 5,
}

_BONDS = {name: Chem.BondType.names[name.upper()] for name in BOND_COSTS}
_BOND_LABELS = {kind: name for name, kind in _BONDS.items()}
_ELEMENTS = {Chem.GetPeriodicTable().GetElementSymbol(z): z for z in range(1, 119)}
_ATOM_LABEL = re.compile(r"([A-Za-z]+)(?:([+-])(\d?))?")


def valence_options(model: Model) -> dict[str, Any]:
    """The options that keep `generate` to valid molecules, for what `Client.model` returned."""
    labels = model.manifest.graphrnn.attributes
    if unknown := [label for label in labels.node_labels if label not in VALENCES]:
        raise ValueError(f"chem.VALENCES has no entry for {unknown[0]!r}; add one")
    return {
        "valence": {label: VALENCES[label] for label in labels.node_labels},
        "edge_cost": {label: BOND_COSTS[label] for label in labels.edge_labels},
    }


def _atom_label(atom: Any) -> str:
    if atom.GetNumRadicalElectrons() or atom.GetIsotope() or not atom.GetAtomicNum():
        raise ValueError(
            f"the atom {atom.GetSmarts()} is a radical, an isotope or a wildcard, which an element "
            "and a charge can't describe"
        )
    charge = atom.GetFormalCharge()
    return str(atom.GetSymbol() + {0: "", 1: "+", -1: "-"}.get(charge, f"{charge:+}"))


def from_mol(mol: Any, *, label: Any = None, reward: float | None = None) -> Graph:
    """The graph of an RDKit molecule, with a class or a reward if one is given."""
    mol = Chem.RemoveHs(mol) if mol.GetNumHeavyAtoms() < mol.GetNumAtoms() else Chem.Mol(mol)
    Chem.Kekulize(mol, clearAromaticFlags=True)
    # By index, which takes half the time of RDKit's iterators.
    atoms = list(map(mol.GetAtomWithIdx, range(mol.GetNumAtoms())))
    bonds = list(map(mol.GetBondWithIdx, range(mol.GetNumBonds())))
    ends = [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in bonds]
    try:
        orders = [_BOND_LABELS[bond.GetBondType()] for bond in bonds]
    except KeyError as kind:
        raise ValueError(f"a bond is {kind}, but must be single, double or triple") from None
    return Graph(
        len(atoms),
        np.array(ends, np.int64).reshape(-1, 2),
        labels=list(map(_atom_label, atoms)),
        edge_labels=orders,
        label=label,
        reward=reward,
    )


def from_smiles(smiles: str, *, label: Any = None, reward: float | None = None) -> Graph:
    """Raises ValueError unless RDKit reads it, and a graph can hold it."""
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles.strip())
    try:
        if mol is None or not mol.GetNumAtoms():
            raise ValueError("RDKit reads no valid molecule in it")
        return from_mol(mol, label=label, reward=reward)
    except ValueError as error:
        raise ValueError(f"SMILES {smiles!r}: {error}") from None


def _atom(label: Any) -> Any:
    match = _ATOM_LABEL.fullmatch(str(label))
    if match is None or match[1] not in _ELEMENTS:
        raise ValueError(f"a node's label is {label!r}, but must be an element such as C or N+")
    atom = Chem.Atom(_ELEMENTS[match[1]])
    if match[2]:
        atom.SetFormalCharge(int(match[2] + (match[3] or "1")))
    return atom


def to_mol(graph: Any) -> Any:
    """The sanitised molecule of any kind of graph, or None if RDKit finds it invalid.

    Nothing is repaired, and a graph in several pieces gives a molecule in several fragments.
    """
    graph = graph if isinstance(graph, Graph) else as_graph(graph)
    if graph.labels is None or (graph.edge_labels is None and len(graph.edges)):
        raise ValueError("a molecule needs labels on its nodes and edges, as from_smiles gives")
    mol = Chem.RWMol()
    for label in graph.labels:
        mol.AddAtom(_atom(label))
    for at, (source, target) in enumerate(graph.edges.tolist()):
        if (order := graph.edge_labels[at]) not in _BONDS:
            raise ValueError(f"an edge's label is {order!r}, but must be single, double or triple")
        if source == target or mol.GetBondBetweenAtoms(source, target):
            return None
        mol.AddBond(source, target, _BONDS[order])
    with rdBase.BlockLogs():
        failed = Chem.SanitizeMol(mol, catchErrors=True)
    return None if failed else mol.GetMol()


def to_smiles(graph: Any) -> str | None:
    """Canonical SMILES, or None if the molecule is invalid."""
    mol = to_mol(graph)
    return None if mol is None else str(Chem.MolToSmiles(mol))
