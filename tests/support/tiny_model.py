"""An ONNX model small enough to check by hand: it gives the mean colours of a grid over its input."""

import os
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper
from PIL import Image

os.environ["BOW_ONNXRUNTIME"] = str(
    min(Path(find_spec("onnxruntime").origin).parent.glob("capi/libonnxruntime.so*"))
)

SIDE = 32


def tiny_model(path, cells=4, side=SIDE, channels_last=False):
    """A `side` that is a name leaves it open."""
    step = SIDE // cells
    nodes = [
        helper.make_node(
            "Transpose", ["pixels"], ["planes"], perm=[0, 3, 1, 2] if channels_last else [0, 1, 2, 3]
        ),
        helper.make_node("AveragePool", ["planes"], ["grid"], kernel_shape=[step] * 2, strides=[step] * 2),
        helper.make_node("Flatten", ["grid"], ["vector"]),
    ]
    shape = ["batch", side, side, 3] if channels_last else ["batch", 3, side, side]
    ends = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, form)
        for name, form in (("pixels", shape), ("vector", None))
    ]
    graph = helper.make_graph(nodes, "tiny", ends[:1], ends[1:])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7), path)
    return path


def expected_embedding(photo, cells=4, mean=(0.485, 0.456, 0.406), deviation=(0.229, 0.224, 0.225)):
    with Image.open(photo) as picture:
        grid = np.asarray(picture.convert("RGB").resize((cells, cells), Image.Resampling.BOX)) / 255
    vector = ((grid - mean) / deviation).ravel()
    return vector / np.linalg.norm(vector)
