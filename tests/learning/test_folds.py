import numpy as np

from clausula.learning.folds import assign_folds


def test_groups_are_dealt_out_whole():
    assert assign_folds(np.array([0, 0, 1, 2, 2, 3, 0]), 3).tolist() == [0, 0, 1, 2, 2, 0, 0]


def test_too_few_groups_are_cut_into_runs_that_keep_pieces_whole():
    groups = np.array([0, 0, 0, 0, 1, 1])
    assert assign_folds(groups, 3).tolist() == [0, 0, 1, 1, 2, 2]
    assert assign_folds(groups, 3, pieces=np.array([0, 0, 0, 1, 2, 2])).tolist() == [0, 0, 0, 1, 2, 2]
