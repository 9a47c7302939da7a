"""Writes what PyTorch makes of the models that the tests run, so that the tests need no Python.

Usage: COLDREAD_TEST_DATA=... python scripts/make-model-references.py
Needs torch, transformers and sentence-transformers.
"""

import csv
import json
import os
from pathlib import Path

import sentence_transformers
import torch
import transformers

FIXTURES = Path(__file__).parent.parent / "test" / "fixtures"
SOURCE = f"torch {torch.__version__}, transformers {transformers.__version__}, sentence-transformers {sentence_transformers.__version__}"
EXACT = "HuggingFaceTB/SmolLM2-135M-Instruct"
OWN_TEXTS = [
    "HER2+ tumours of the Breast respond to trastuzumab.",
    "Naïve CD8⁺ T-cells make IFN-γ (5 µg/mL; p < 0.01).",
    "患者确诊为肝细胞癌",
]


def embeddings(name, abstracts):
    model = sentence_transformers.SentenceTransformer(name)
    with open(Path(os.environ["COLDREAD_TEST_DATA"]) / "text/hallmarks-of-cancer/dev.tsv", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    # Python cuts a longer text short, where coldread reads it in windows.
    rows = [row for row in rows if len(model.tokenizer(row["text"]).input_ids) < model.max_seq_length][:abstracts]

    def vector(text):
        return [round(float(value), 4) for value in model.encode(text, prompt="query: " if "/e5-" in name else None, normalize_embeddings=True)]

    return {"own": {text: vector(text) for text in OWN_TEXTS}, "abstracts": {row["pmid"]: vector(row["text"]) for row in rows}}


def probabilities(name, prompt, options):
    """Each option is read whole, and each of its tokens is renormalised over the tokens that some option allows."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    turn = [{"role": "user", "content": prompt["fixed"] + prompt["item"]}]
    start = tokenizer(tokenizer.apply_chat_template(turn, add_generation_prompt=True, tokenize=False) + prompt["lead"]).input_ids
    spellings = [tokenizer(" " + option).input_ids for option in options]
    endings = {tokenizer(mark).input_ids[0] for mark in [";", ",", ".", "\n", "\n\n", "<|im_end|>", "<|endoftext|>"]}
    result = {}
    for option, tokens in zip(options, spellings):
        with torch.no_grad():
            odds = model(torch.tensor([start + tokens])).logits[0, len(start) - 1 :].double().softmax(-1)

        def next_of(spelling, step):
            return {spelling[step]} if step < len(spelling) else endings

        result[option] = 1.0
        for step in range(len(tokens) + 1):
            allowed = set().union(*(next_of(other, step) for other in spellings if other[:step] == tokens[:step]))
            result[option] *= float(odds[step, list(next_of(tokens, step))].sum() / odds[step, list(allowed)].sum())
    return result


options = ["T1", "T1a", "IL-1", "IL-10", "IL-12", "lung", "breast"]
prompt = {
    "fixed": "Pick the label.\n" + "".join(f"- {option}\n" for option in options) + "Text:\n",
    "item": "A lump in the breast, with raised interleukin 10.",
    "lead": "Label:",
}
for stem, name in {"small": "HuggingFaceTB/SmolLM2-360M-Instruct", "exact": EXACT}.items():
    choice = {"model": name, "prompt": prompt, "probabilities": probabilities(name, prompt, options)}
    (FIXTURES / f"{stem}-choice.json").write_text(json.dumps({"source": SOURCE, **choice}, indent=2) + "\n")
models = {"sentence-transformers/all-MiniLM-L6-v2": 12, "google-bert/bert-base-cased": 2, "distilbert/distilbert-base-uncased": 2}
relatives = {"FacebookAI/roberta-base": 3, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": 3, "intfloat/e5-small-v2": 3}
for stem, group in {"embeddings": models, "embeddings-relatives": relatives}.items():
    vectors = {name: embeddings(name, count) for name, count in group.items()}
    (FIXTURES / f"{stem}.json").write_text(json.dumps({"source": SOURCE, "models": vectors}, separators=(",", ":")) + "\n")
