"""Writes a shape's data in another format, or times Python's usual reader on what it wrote.

Usage: layouts.py write FORMAT SHAPE_FOLDER FOLDER
       layouts.py read FORMAT FOLDER
"""

import os
import shutil
import sys

import baseline
import numpy as np
import pandas as pd
from safetensors import numpy as safetensors
from scipy import io
from timing import lap


def write(kind: str, shape: str, folder: str) -> None:
    d, path = baseline.load(shape), f"{folder}/features.{kind}"
    os.makedirs(folder, exist_ok=True)
    shutil.copy(f"{shape}/att_splits.mat", folder)
    np.save(f"{folder}/labels.npy", d.y + 1)
    match kind:
        case "npy":
            np.save(path, d.x)
        case "npz":
            np.savez_compressed(path, features=d.x)
        case "safetensors":
            safetensors.save_file({"features": d.x}, path)
        case "xlsx":
            pd.DataFrame(d.x).add_prefix("f").to_excel(path, sheet_name="features", index=False)
        case _:
            header = ",".join(f"f{j}" for j in range(d.x.shape[1]))
            np.savetxt(path, d.x, "%.8g", ",", header=header, comments="")


def read(kind: str, folder: str) -> None:
    path = f"{folder}/features.{kind}"
    readers = {
        "mat": lambda: io.loadmat(f"{folder}/res101.mat"),
        "npy": lambda: np.load(path),
        "npz": lambda: np.load(path)["features"],
        "safetensors": lambda: safetensors.load_file(path),
        "xlsx": lambda: pd.read_excel(path),
        "csv": lambda: pd.read_csv(path, dtype=np.float32),
    }
    lap("", readers[kind.removesuffix(".gz")])


if __name__ == "__main__":
    {"write": write, "read": read}[sys.argv[1]](*sys.argv[2:])
