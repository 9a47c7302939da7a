"""Writes what llama.cpp's converter and quantizer, and PyTorch, make of the tiny Granite and SmolLM3 checkpoints.

Usage: python scripts/make-converter-references.py LLAMA_CPP_FOLDER LLAMA_QUANTIZE
Needs torch, transformers and sentencepiece.
"""

import hashlib
import json
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

source, quantize = Path(sys.argv[1]), sys.argv[2]
sys.path[:0] = [str(source), str(source / "gguf-py")]

import gguf
import numpy
import torch
import transformers
from conversion.base import TextModel

ROOT = Path(__file__).parent.parent
TEXT = "The lung nodule was seen again, at 14 mm."
# The converter knows a tokenizer by its whole vocabulary. These are its names for those of the real models.
SPLITTERS = {"granite": "refact", "smollm3": "smaug-bpe"}

home = Path(tempfile.mkdtemp())
subprocess.run(["node", ROOT / "test" / "tiny-checkpoints.js", home], check=True)
references = {}
for family, splitter in SPLITTERS.items():
    exact, small = home / f"{family}.gguf", home / f"{family}-q4.gguf"
    TextModel.get_vocab_base_pre = lambda *_: splitter
    sys.argv = ["convert", str(home / family), "--outtype", "f32", "--outfile", str(exact)]
    runpy.run_path(str(source / "convert_hf_to_gguf.py"), run_name="__main__")
    subprocess.run([quantize, "--pure", exact, small, "Q4_K_S", "1"], check=True)
    file = gguf.GGUFReader(exact)
    rounded = {own.name: gguf.dequantize(own.data, own.tensor_type) for own in gguf.GGUFReader(small).tensors}

    tokens = transformers.AutoTokenizer.from_pretrained(home / family)(TEXT, return_tensors="pt").input_ids
    model = transformers.AutoModelForCausalLM.from_pretrained(home / family, dtype=torch.float32)
    references[family] = {
        "metadata": {key: field.contents() for key, field in file.fields.items() if key.startswith((family, "tokenizer"))},
        "tensors": {
            own.name: {
                "sha256": hashlib.sha256(own.data.tobytes()).hexdigest(),
                "error": float(numpy.linalg.norm(rounded[own.name] - own.data)),
            }
            for own in file.tensors
        },
        "text": TEXT,
        "tokens": tokens[0].tolist(),
        "logProbabilities": [round(own, 3) for own in model(tokens).logits[0, -1].log_softmax(0).tolist()],
    }
(ROOT / "test" / "fixtures" / "converter.json").write_text(json.dumps(references) + "\n")
