"""Run the two ONNX models in RapidOCR's wheel."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.parsers.photo.images import ImageArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it on import, and otherwise reports to Microsoft
import onnxruntime  # type: ignore[import-untyped]

MODEL_DIRECTORY = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))  # rapidocr is never imported
DETECTOR_MODEL = "PP-OCRv6_det_small.onnx"
RECOGNIZER_MODEL = "PP-OCRv6_rec_small.onnx"
MAX_INFERENCE_THREADS = min(2, os.process_cpu_count() or 1)
MIDPOINT_INTENSITY = 127.5  # the models take intensities normalized to [-1, 1]


def run_model(model_name: str, image: ImageArray) -> NDArray[np.float32]:
    tensor = image.astype(np.float32).transpose(2, 0, 1) / MIDPOINT_INTENSITY - 1
    (batch,) = _load_session(model_name).run(None, {"x": tensor[np.newaxis]})
    return np.asarray(batch[0])


def map_concurrently[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Apply `function`, which calls the recognizer, to `items` on a thread pool. Calls must not be nested."""
    _load_session(RECOGNIZER_MODEL)  # otherwise each thread would load its own session
    return list(_get_executor().map(function, items))


def release_sessions() -> None:
    """Free the models' buffers, which would otherwise add to the peak memory of decoding the next image."""
    _load_session.cache_clear()


@cache
def load_alphabet() -> list[str]:
    """Return the character for each of the recognizer's labels."""
    return ["", *_load_session(RECOGNIZER_MODEL).get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _get_executor() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MAX_INFERENCE_THREADS, "recognizer")


@cache
def _load_session(model_name: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.enable_mem_pattern = False  # otherwise memory grows with each new input shape
    # The recognizer's inputs are too small to divide between threads, so `map_concurrently` runs several at once.
    options.intra_op_num_threads = MAX_INFERENCE_THREADS if model_name == DETECTOR_MODEL else 1
    options.add_session_config_entry("session.force_spinning_stop", "1")  # an idle thread releases its CPU
    return onnxruntime.InferenceSession(str(MODEL_DIRECTORY / model_name), options, providers=["CPUExecutionProvider"])
