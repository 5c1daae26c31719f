"""The examples on real checkpoints, against PyTorch. They need torch, torchax and transformers.

checkpoints.sh runs them.
"""
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

ROOT = Path(__file__).parents[2]
EXAMPLES, BUILD = ROOT / "docs/examples", ROOT / "build"
INPUTS = {"minilm": ["input_ids", "attention_mask"], "resnet": ["pixel_values"],
          "whisper": ["input_features", "decoder_input_ids"]}


def run(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout


@pytest.mark.parametrize("name", INPUTS)
def test_an_export_from_pytorch(name, tmp_path):
    run(tmp_path, sys.executable, EXAMPLES / "export_torch.py", name)
    run(tmp_path, BUILD / "bin/tinyhlo-run", "model.mlir", "--weights=model.safetensors",
        "--output-dir=.", *(f"--input={key}.npy" for key in INPUTS[name]))
    expected = np.load(tmp_path / "expected.npy")
    np.testing.assert_allclose(np.load(tmp_path / "result0.npy"), expected, rtol=0,
                               atol=2e-5 * np.abs(expected).max())
    if name != "minilm":
        return
    run(tmp_path, "cc", EXAMPLES / "embed/sentence.c", f"-I{ROOT}/include", f"-L{BUILD}/lib",
        f"-Wl,-rpath,{BUILD}/lib", "-ltinyhlo", "-o", "sentence")
    tokens = map(str, np.load(tmp_path / "input_ids.npy")[0, :7])
    printed = run(tmp_path, "./sentence", "model.mlir", "model.safetensors", *tokens)
    np.testing.assert_allclose(list(map(float, printed.split())), expected[0, :7, :4].mean(0),
                               atol=1e-4)


def test_the_chat_gives_the_tokens_of_transformers():
    example = runpy.run_path(str(EXAMPLES / "chat.py"))
    chat = example["Chat"]()
    model = transformers.AutoModelForCausalLM.from_pretrained(example["MODEL"], dtype=torch.float32)
    history = []
    for question in "What is the capital of France? Tell me about it.", "And that of Italy?":
        history += chat.tokenizer.encode(
            f"{chat.unread}<|im_start|>user\n{question}<|im_end|>\n<|im_start|>assistant\n")
        answer = list(chat.answer(question))
        expected = model.generate(torch.tensor([history]), do_sample=False, max_new_tokens=500)
        assert len(answer) > 5 and answer == expected[0, len(history):-1].tolist()
        history += answer
