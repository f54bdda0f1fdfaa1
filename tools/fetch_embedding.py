#!/usr/bin/env python3
"""Get ONNX Runtime and a model for `bow-build-index --embedding`.

This is the only part of bow that uses the network. Both go into bow's cache, which is ~/.cache/bow
unless XDG_CACHE_HOME names another place.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
import venv
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bow"
RUNTIME = CACHE / "libonnxruntime.so"

MODEL = "dinov2-small"
REPOSITORY = "facebook/dinov2-small"
WEIGHTS = "model.safetensors"
WEIGHTS_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"

LAYERS, WIDTH, HEADS, PATCH = 12, 384, 6, 14
TRAINED_GRID = 37
GRID = 15
"""Patches along each side of the input. The usual 16 take a sixth longer, and find no more."""


class Dinov2Graph:
    """DINOv2-small (Oquab and others, 2023) as a quantised ONNX graph that gives the class token."""

    def __init__(self, weights: dict[str, Any]) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of a result, or a constant."""
        import numpy as np
        from onnx import helper, numpy_helper

        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        result = f"r{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def pair(self, name: str) -> tuple[Any, Any]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def norm(self, tokens: str, name: str) -> str:
        return self.node("LayerNormalization", tokens, *self.pair(name), epsilon=1e-6)

    def linear(self, tokens: str, name: str, gain: Any = 1) -> str:
        """The weights have seven bits, since the products of eight overflow on processors without VNNI."""
        import numpy as np

        weight, bias = self.pair(name)
        weight, bias = weight.T * gain, bias * gain
        steps = np.maximum(abs(weight).max(0), 1e-12) / 63
        levels = np.rint(weight / steps).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", tokens, levels, steps, "", bias, domain="com.microsoft")

    def layer(self, tokens: str, number: int) -> str:
        name = f"encoder.layer.{number}"
        attended = asking = self.norm(tokens, f"{name}.norm1")
        if number == LAYERS - 1:
            # Only the class token is needed of the last layer.
            tokens, asking = (self.node("Gather", each, [0], axis=1) for each in (tokens, asking))
        query = self.linear(asking, f"{name}.attention.attention.query")
        key, value = (
            self.linear(attended, f"{name}.attention.attention.{part}") for part in ("key", "value")
        )
        mixed = self.node("MultiHeadAttention", query, key, value, num_heads=HEADS, domain="com.microsoft")
        gains = [self.weights[f"{name}.layer_scale{part}.lambda1"] for part in (1, 2)]
        tokens = self.node("Add", tokens, self.linear(mixed, f"{name}.attention.output.dense", gains[0]))
        hidden = self.linear(self.norm(tokens, f"{name}.norm2"), f"{name}.mlp.fc1")
        hidden = self.node("Gelu", hidden, domain="com.microsoft")
        return self.node("Add", tokens, self.linear(hidden, f"{name}.mlp.fc2", gains[1]))

    def serialised(self) -> bytes:
        from onnx import TensorProto, helper

        places = self.weights["embeddings.position_embeddings"]
        grid = places[:, 1:].reshape(1, TRAINED_GRID, TRAINED_GRID, WIDTH).transpose(0, 3, 1, 2)
        resized = self.node("Resize", grid, "", "", [1, WIDTH, GRID, GRID], mode="cubic")
        patches = self.node(
            "Conv", "pixels", *self.pair("embeddings.patch_embeddings.projection"), strides=[PATCH] * 2
        )
        patches = self.node("Reshape", self.node("Add", patches, resized), [1, WIDTH, -1])
        first = self.weights["embeddings.cls_token"] + places[:, :1]
        tokens = self.node("Concat", first, self.node("Transpose", patches, perm=[0, 2, 1]), axis=1)
        for number in range(LAYERS):
            tokens = self.layer(tokens, number)
        pixels = helper.make_tensor_value_info(
            "pixels", TensorProto.FLOAT, [1, 3, GRID * PATCH, GRID * PATCH]
        )
        result = helper.make_tensor_value_info(
            self.norm(tokens, "layernorm"), TensorProto.FLOAT, [1, 1, WIDTH]
        )
        graph = helper.make_graph(self.nodes, MODEL, [pixels], [result], self.constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())


def store(file: Path, contents: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{os.getpid()}.partial")
    partial.write_bytes(contents)
    partial.replace(file)
    print(f"Stored {file}", file=sys.stderr)


def fetch_runtime() -> None:
    """The package is not imported, since it would report its use over the network."""
    package = find_spec("onnxruntime")
    assert package is not None and package.origin is not None
    store(RUNTIME, min(Path(package.origin).parent.glob("capi/libonnxruntime.so*")).read_bytes())


def fetch_model(folder: Path | None) -> None:
    if folder is None:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        # A timeout that is set to years, to mean none, overflows in the client's sockets.
        os.environ["HF_HUB_ETAG_TIMEOUT"] = str(min(int(os.environ.get("HF_HUB_ETAG_TIMEOUT", 10)), 86_400))
        from huggingface_hub import hf_hub_download

        file = Path(hf_hub_download(REPOSITORY, WEIGHTS))
    else:
        file = folder / WEIGHTS
    contents = file.read_bytes()
    if hashlib.sha256(contents).hexdigest() != WEIGHTS_SHA256:
        sys.exit(f"bow-fetch-embedding: {file} has another SHA-256 than the weights of {REPOSITORY}")
    from safetensors.numpy import load

    store(CACHE / f"{MODEL}.onnx", Dinov2Graph(load(contents)).serialised())


def run_again_with(packages: Sequence[str]) -> int:
    """The packages go into an environment that is deleted afterwards."""
    print("Installing, for this run alone:", *packages, file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder) / "bin/python"
        return subprocess.call([python, "-m", "pip", "install", "--quiet", *packages]) or subprocess.call(
            [python, __file__, *sys.argv[1:]]
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="bow-fetch-embedding", description=__doc__)
    parser.add_argument("model", nargs="?", choices=[MODEL], help="without one, only the runtime is fetched")
    parser.add_argument(
        "--from", dest="folder", type=Path, help=f"a folder that holds {WEIGHTS}, in place of the hub"
    )
    arguments = parser.parse_args()
    lacks_runtime = not RUNTIME.exists() and "BOW_ONNXRUNTIME" not in os.environ
    packages = ["onnxruntime"] if lacks_runtime else []
    if arguments.model:
        packages += ["onnx", "safetensors"] + ([] if arguments.folder else ["huggingface_hub"])
    try:
        if not all(map(find_spec, packages)):
            sys.exit(run_again_with(packages))
        if arguments.model:
            fetch_model(arguments.folder)
        if lacks_runtime:
            fetch_runtime()
    except Exception as error:  # The hub's client raises errors of many kinds.
        sys.exit(f"bow-fetch-embedding: {error}")


if __name__ == "__main__":
    main()
