import networkx as nx
import pytest
from rdkit import Chem

import graphkiln
from graphkiln import chem
from graphkiln.v1.model_pb2 import Model
from tests.support.harness import NoDataError, public_data


def test_labels_carry_charges_and_kekule_bonds():
    graph = chem.from_smiles("O=[N+]([O-])c1ccc[nH]1\n", reward=2)
    assert graph.labels == ["O", "N+", "O-", "C", "C", "C", "C", "N"]
    assert sorted(graph.edge_labels) == ["double"] * 3 + ["single"] * 5
    assert graph.reward == 2


@pytest.mark.parametrize("smiles", ["C", "N#CC=O", "[Mg+2].[Cl-].[Cl-]", "CS(C)(=O)=O", "c1ccncc1"])
def test_a_molecule_comes_back_through_networkx(smiles):
    graph = graphkiln.to_networkx(chem.from_smiles(smiles))
    assert chem.to_smiles(graph) == Chem.CanonSmiles(smiles)


def test_explicit_hydrogens_become_implicit():
    assert chem.from_mol(Chem.AddHs(Chem.MolFromSmiles("CO"))).labels == ["C", "O"]


def test_qm9_comes_back():
    try:
        lines = public_data("qm9/qm9_smiles_test.txt").read_text().split()
    except NoDataError as error:
        pytest.skip(str(error))
    for smiles in lines[::10]:
        assert chem.to_smiles(chem.from_smiles(smiles)) == Chem.CanonSmiles(smiles)


@pytest.mark.parametrize(("label", "valence"), chem.VALENCES.items())
def test_each_valence_is_the_most_that_rdkit_accepts(label, valence):
    def star(arms):
        graph = nx.star_graph(arms)
        labels = [label] + ["C"] * arms
        return graphkiln.as_graph(graph, labels=labels, edge_labels=["single"] * arms)

    assert all(chem.to_mol(star(arms)) is not None for arms in range(valence + 1))
    assert chem.to_smiles(star(valence + 1)) is None


def test_valence_options_cover_a_models_own_labels():
    labels = {"node_labels": ["C", "N+"], "edge_labels": ["double"]}
    options = chem.valence_options(Model(manifest={"graphrnn": {"attributes": labels}}))
    assert options == {"valence": {"C": 4, "N+": 4}, "edge_cost": {"double": 2}}


@pytest.mark.parametrize(
    "smiles", ["", "C(", "C(C)(C)(C)(C)C", "[CH3]", "[13CH4]", "*C", "N->[Cu+2]"]
)
def test_what_a_graph_cannot_hold_is_refused(smiles):
    with pytest.raises(ValueError, match="SMILES"):
        chem.from_smiles(smiles)
