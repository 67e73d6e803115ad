"""The five linear GZSL classifiers in tuned NumPy: the speed baseline and a numerical oracle.

Usage: baseline.py DATA METHOD [key=value ...]

DATA is a folder that shapes.py wrote, or any in the xlsa17 layout. ESZSL and SAE search the validation
grid unless their regularisers are given.
Prints the uncalibrated per-class top-1 and the seconds spent, under the keys that gzsl uses.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import io, linalg

BLOCK = 64  # images per block of exact sequential SGD

type Settings = dict[str, float | str]
type Setting = float | tuple[float, float] | None
type Scorer = Callable[[np.ndarray], np.ndarray]
type Fit = tuple[Setting, Scorer]
type Moments = tuple[np.ndarray, np.ndarray, np.ndarray]
type Solver = Callable[[Moments, Sequence[Setting]], Iterator[Fit]]


@dataclass
class Data:
    x: np.ndarray  # images by features
    y: np.ndarray
    att: np.ndarray  # classes by attributes
    rows: dict[str, np.ndarray]


def load(folder: str) -> Data:
    if os.path.exists(f"{folder}/features.npy"):
        res = {"features": np.load(f"{folder}/features.npy").T, "labels": np.load(f"{folder}/labels.npy")}
    else:
        res = io.loadmat(f"{folder}/res101.mat", variable_names=["features", "labels"])
    splits = io.loadmat(f"{folder}/att_splits.mat")
    y = res["labels"].ravel().astype(int) - 1
    rows = {k[:-4]: v.ravel().astype(int) - 1 for k, v in splits.items() if k.endswith("_loc")}
    for part in ("train", "val"):  # the 2018 files list test images here
        rows[part] = rows["trainval"][np.isin(y[rows["trainval"]], y[rows[part]])]
    return Data(np.ascontiguousarray(res["features"].T, np.float32), y, splits["att"].T.astype(float), rows)


def unit(m: np.ndarray) -> np.ndarray:
    return m / np.maximum(np.linalg.norm(m, axis=1, keepdims=True), 1e-30)


def top1(scores: np.ndarray, y: np.ndarray, candidates: np.ndarray) -> float:
    hit = candidates[scores[:, candidates].argmax(1)] == y
    return float(np.mean([hit[y == c].mean() for c in np.unique(y)]))


def moments(d: Data, part: str) -> Moments:
    """The feature Gram matrix, per-class feature sums and class counts of one part."""
    x, y = d.x[d.rows[part]], d.y[d.rows[part]]
    onehot = np.eye(len(d.att), dtype=np.float32)[y]
    return (x.T @ x).astype(float), (onehot.T @ x).astype(float), onehot.sum(0).astype(float)


def select(d: Data, candidates: Iterable[Fit]) -> Setting:
    """The first (setting, scorer) pair with the best top-1 among the validation classes."""
    x, y = d.x[d.rows["val"]], d.y[d.rows["val"]]
    return max(candidates, key=lambda c: top1(c[1](x), y, np.unique(y)))[0]


def tuned(d: Data, solve: Solver, grid: Sequence[Setting], given: Setting) -> Fit:
    """Pick a setting on train and val unless one is given, then solve on trainval."""
    if given is None:
        train = moments(d, "train")
        given = select(d, solve(train, grid))
        whole = tuple(a + b for a, b in zip(train, moments(d, "val")))
    else:
        whole = moments(d, "trainval")
    return next(solve(whole, [given]))


def eszsl(d: Data, p: Settings) -> Fit:
    def solve(stats: Moments, grid: Sequence[Setting]) -> Iterator[Fit]:
        gram, sums, counts = stats
        a = d.att[counts > 0]
        left, right = {}, {}
        for g, l in grid:
            if g not in left:
                left[g] = linalg.cho_solve(linalg.cho_factor(gram + 10.0**g * np.eye(len(gram))), sums.T @ d.att)
            if l not in right:
                right[l] = np.linalg.solve(a.T @ a + 10.0**l * np.eye(a.shape[1]), d.att.T)
            w = left[g] @ right[l]
            yield (g, l), lambda x, w=w.astype(np.float32): x @ w

    grid = [(g, l) for g in range(-3, 4) for l in range(-3, 4)]
    return tuned(d, solve, grid, (p["gamma"], p["lambda"]) if "gamma" in p else None)


def sae(d: Data, p: Settings) -> Fit:
    d.x = unit(d.x)

    def solve(stats: Moments, grid: Sequence[Setting]) -> Iterator[Fit]:
        gram, sums, counts = stats
        q, v = linalg.eigh(gram, driver="evd")
        s, u = np.linalg.eigh((d.att.T * counts) @ d.att)
        u, s = u[:, s > 1e-12 * s.max()], s[s > 1e-12 * s.max()]
        rhs = u.T @ d.att.T @ sums @ v
        for lam in grid:
            w = unit(u @ ((1 + lam) * rhs / (s[:, None] + lam * q.clip(0)) @ v.T))
            classes = w.T @ d.att.T if p.get("direction") == "encoder" else unit(d.att @ w).T
            yield lam, lambda x, c=classes.astype(np.float32): x @ c

    return tuned(d, solve, [0.005 * 2**k for k in range(21)], p.get("lambda"))


def ranking(d: Data, p: Settings, method: str) -> Fit:
    """A fixed number of epochs of per-image SGD on trainval, blocked into matrix products."""
    rng = np.random.default_rng(int(p.get("seed", 1)))
    rows = d.rows["trainval"]
    if p.get("norm", "l2") == "l2":
        d.x = unit(d.x)
    elif p["norm"] == "std":
        sd = d.x[rows].std(0)
        d.x = (d.x - d.x[rows].mean(0)) / np.where(sd > 0, sd, 1)
    seen = np.unique(d.y[rows])
    a, label = d.att[seen].astype(np.float32), np.searchsorted(seen, d.y)
    rate, margin, rivals = p.get("rate", 0.1), p.get("margin", 1.0), len(seen) - 1
    harmonic = np.cumsum(1 / np.arange(1, rivals + 1))
    w = unit(rng.random((a.shape[1], d.x.shape[1]), np.float32)).T.copy()
    for _ in range(int(p["epochs"])):
        order = rng.permutation(rows)
        for start in range(0, len(order), BLOCK):
            block = order[start : start + BLOCK]
            x = d.x[block]
            v, gram = x @ w, x @ x.T
            steps = np.zeros_like(v)
            draws = rng.integers(rivals, size=(len(block), rivals)) if method == "ale" else None
            for i, c in enumerate(label[block]):
                vi = v[i] + gram[i, :i] @ steps[:i]
                if method == "sje":
                    vi = (vi - vi.mean()) / (vi.std() or 1)
                s = a @ vi
                loss = margin + s - s[c]
                loss[c] = 0
                weight = 1.0
                if method == "ale":
                    tried = draws[i] + (draws[i] >= c)
                    t = (loss[tried] > 0).argmax()
                    rival, weight = tried[t], harmonic[rivals // (t + 1) - 1]
                else:
                    rival = loss.argmax() if method == "sje" else (loss > 0).argmax()
                if loss[rival] > 0:
                    steps[i] = rate * weight * (a[c] - a[rival])
            w += x.T @ steps
    classes = w @ d.att.T.astype(np.float32)
    return None, lambda x: x @ classes


def parse(text: str) -> float | str:
    return text if text[0].isalpha() else float(text)


def main() -> None:
    folder, method, *pairs = sys.argv[1:]
    p = {k: parse(v) for k, v in (pair.split("=") for pair in pairs)}
    start = time.perf_counter()
    d = load(folder)
    loaded = time.perf_counter()
    setting, score = {"eszsl": eszsl, "sae": sae}[method](d, p) if method in ("eszsl", "sae") else ranking(d, p, method)
    unseen, seen, every = d.rows["test_unseen"], d.rows["test_seen"], np.arange(len(d.att))
    scores = score(d.x[unseen])
    u, s = top1(scores, d.y[unseen], every), top1(score(d.x[seen]), d.y[seen], every)
    result = {
        "method": method,
        "setting": setting,
        "zsl_top1": top1(scores, d.y[unseen], np.unique(d.y[unseen])),
        "unseen_top1": u,
        "seen_top1": s,
        "h_top1": 2 * u * s / (u + s) if u + s else 0.0,
        "load_seconds": loaded - start,
        "seconds": time.perf_counter() - loaded,
    }
    print(json.dumps({"results": [result]}))


if __name__ == "__main__":
    main()
