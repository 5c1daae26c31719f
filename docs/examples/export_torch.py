"""Exports a PyTorch model from Hugging Face through torchax, with inputs and PyTorch's result.

python export_torch.py minilm    # or resnet, or whisper
"""

import sys
from pathlib import Path
from typing import Any

import jax
import numpy as np
import safetensors
import torch
import torchax
import transformers
from huggingface_hub import hf_hub_download

random = np.random.default_rng(0)
MODELS: dict[str, tuple[str, Any, dict[str, Any]]] = {
    "minilm": ("sentence-transformers/all-MiniLM-L6-v2", transformers.AutoModel, {
        "input_ids": np.array([[101, 2023, 2003, 2019, 2742, 6251, 102, 0]], np.int32),
        "attention_mask": np.array([[1, 1, 1, 1, 1, 1, 1, 0]], np.int32)}),
    "resnet": ("microsoft/resnet-50", transformers.AutoModelForImageClassification, {
        "pixel_values": random.standard_normal((1, 3, 224, 224), np.float32)}),
    "whisper": ("openai/whisper-tiny", transformers.AutoModelForSpeechSeq2Seq, {
        "input_features": random.standard_normal((1, 80, 3000), np.float32),
        "decoder_input_ids": np.array([[50258, 50259, 50359, 50363]], np.int32)}),
}

name, loader, inputs = MODELS[sys.argv[1]]
model = loader.from_pretrained(name).eval()
model.config.use_cache = False
with torch.no_grad():
    np.save("expected.npy", model(**{key: torch.tensor(x) for key, x in inputs.items()})[0].numpy())

# The checkpoint's weights stay arguments, under their names there. The rest becomes constants.
checkpoint = Path("model.safetensors")
checkpoint.unlink(missing_ok=True)
checkpoint.symlink_to(hf_hub_download(name, "model.safetensors"))
keys = set(safetensors.safe_open(checkpoint, "numpy").keys())
state, call = torchax.extract_jax(model)
weights = {key: x for key, x in state.items() if key in keys and x.dtype == np.float32}


def predict(weights: dict[str, Any], arguments: list[Any]) -> Any:
    return call(state | weights, (), dict(zip(inputs, arguments), return_dict=False))[0]


exported = jax.export.export(jax.jit(predict))(weights, list(inputs.values()))
Path("model.mlir").write_text(exported.mlir_module())
for key, x in inputs.items():
    np.save(key, x)
