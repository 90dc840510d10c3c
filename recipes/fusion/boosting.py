"""Gradient-boosted trees, fitted by LightGBM and kept as plain arrays."""

import lightgbm
import numpy as np

from clausula.learning.forest import LEAF, Forest

SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.06,
    "num_leaves": 24,
    "max_depth": 8,
    "min_data_in_leaf": 40,
    "extra_trees": True,
    "feature_fraction": 0.35,
    "lambda_l2": 20,
    "max_bin": 63,
    "boost_from_average": False,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 1,
    "verbose": -1,
}


def boost(table, ends, weights, offsets, *, rounds: int, rising: list[bool]) -> Forest:
    """Trees that add to `offsets`. Their sum never falls as a `rising` column grows."""
    data = lightgbm.Dataset(table, ends, weight=weights, init_score=offsets)
    booster = lightgbm.train(SETTINGS | {"monotone_constraints": list(map(int, rising))}, data, rounds)
    nodes = []

    def add(node) -> int:
        number = len(nodes)
        nodes.append((LEAF, 0.0, 0, 0, False, node.get("leaf_value", 0.0)))
        if "split_feature" in node:
            # Where a column had no missing values in training, LightGBM reads one as zero.
            missing_left = node["default_left"] if node["missing_type"] == "NaN" else node["threshold"] >= 0
            children = add(node["left_child"]), add(node["right_child"])
            nodes[number] = (node["split_feature"], node["threshold"], *children, missing_left, 0.0)
        return number

    roots = [add(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    forest = Forest(*map(np.array, zip(*nodes, strict=True)), np.array(roots))
    assert np.allclose(forest.sum(table[:2000]), booster.predict(table[:2000], raw_score=True))
    return forest
