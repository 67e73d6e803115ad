"""Write synthetic data of a benchmark's exact size in the xlsa17 layout, for timing only.

Usage: shapes.py NAME[dFEATURES][xTIMES] FOLDER

CUBd384 is CUB with 384 features. AWA2x10 has ten times the rows, and keeps its features
in a .npy file, as MAT v5 holds at most 4 GB a variable; AWA2x1 is the one to set beside it.
"""

import os
import re
import sys

import numpy as np
from scipy import io

CHUNK = 8192  # rows made at a time
# attributes; train, val and unseen classes; trainval, test_seen and test_unseen images
SHAPES = {
    "CUB": (312, 100, 50, 50, 7057, 1764, 2967),
    "AWA1": (85, 27, 13, 10, 19832, 4958, 5685),
    "AWA2": (85, 27, 13, 10, 23527, 5882, 7913),
    "APY": (64, 15, 5, 12, 5932, 1483, 7924),
    "SUN": (102, 580, 65, 72, 10320, 2580, 1440),
    "ROWS200": (32, 12, 4, 4, 128, 32, 40),
    "CLASSES1000": (300, 640, 160, 200, 16000, 4000, 4000),
}


def main() -> None:
    name, folder = sys.argv[1:]
    shape = re.fullmatch(rf"({'|'.join(SHAPES)})(?:d(\d+))?(?:x(\d+))?", name)
    if shape is None:
        sys.exit(f"{name} is not a shape. Choose from {', '.join(SHAPES)}, as in CUB, CUBd384 or AWA2x10.")
    m, train, val, unseen, *counts = SHAPES[shape[1]]
    features = int(shape[2] or 2048)
    n_trainval, n_seen, n_unseen = (count * int(shape[3] or 1) for count in counts)
    rng = np.random.default_rng(1)
    seen, classes = train + val, train + val + unseen
    att = 1 / (1 + np.exp(1 - rng.normal(size=(classes, 16)) @ rng.normal(size=(16, m)) / 2))
    att /= np.linalg.norm(att, axis=1, keepdims=True)
    y = np.r_[np.arange(n_trainval) % seen, np.arange(n_seen) % seen, seen + np.arange(n_unseen) % unseen]

    # Non-negative features with a decaying spectrum, whose class means follow the attributes in part.
    latent = 256
    means = (att - att.mean(0)) @ rng.normal(size=(m, latent)) + 0.25 * rng.normal(size=(classes, latent))
    mixing = rng.normal(size=(latent, features)) / np.arange(1, latent + 1)[:, None] ** 0.5 / 5
    codes = means[y] + 2 * rng.normal(size=(len(y), latent))
    x = np.empty((len(y), features), np.float32)
    for start in range(0, len(y), CHUNK):
        clean = codes[start : start + CHUNK] @ mixing
        x[start : start + CHUNK] = np.maximum(clean + 0.3 * rng.normal(size=clean.shape) + 0.2, 0)

    place = rng.permutation(len(y))  # row i is stored as column place[i]
    order = np.argsort(place)
    trainval, test_seen, test_unseen = np.split(place + 1, [n_trainval, n_trainval + n_seen])
    is_val = y[:n_trainval] >= train
    lists = dict(trainval=trainval, train=trainval[~is_val], val=trainval[is_val], test_seen=test_seen, test_unseen=test_unseen)
    names = np.array([[f"class {c + 1}"] for c in range(classes)], dtype=object)
    os.makedirs(folder, exist_ok=True)
    if shape[3]:
        np.save(f"{folder}/features.npy", x[order])
        np.save(f"{folder}/labels.npy", y[order] + 1)
    else:
        io.savemat(f"{folder}/res101.mat", {"features": x[order].T.astype(float), "labels": y[order, None] + 1.0}, do_compression=True)
    splits = {f"{k}_loc": v[:, None].astype(float) for k, v in lists.items()}
    io.savemat(f"{folder}/att_splits.mat", {"att": att.T, "allclasses_names": names, **splits}, do_compression=True)


if __name__ == "__main__":
    main()
