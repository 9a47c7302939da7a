"""Writes tiny encoders with random weights in each form that the converter reads, with PyTorch's vectors for them.

Usage: python scripts/make-tiny-encoders.py
Needs torch, transformers, sentencepiece and protobuf.
"""

import json
import shutil
import tempfile
from pathlib import Path

import sentencepiece
import tokenizers
import torch
import transformers

HOME = Path(__file__).parent.parent / "test" / "fixtures" / "encoders"
TEXTS = [
    "HER2+ tumours of the Breast respond to trastuzumab.",
    "Naïve CD8⁺ T-cells make IFN-γ (5 µg/mL; p < 0.01).",
    "The lung nodule  was seen again,\nand the skin was clear.",
]
UNSEEN = ["A 肝细胞 lump? Yes."]
SIZES = dict(hidden_size=32, intermediate_size=32, num_hidden_layers=1, num_attention_heads=2, initializer_range=0.15)
vectors = {}


def folder(name):
    (HOME / name).mkdir(parents=True)
    return HOME / name


def record(path, tokenizer, model):
    model.eval().config.save_pretrained(path)
    with torch.no_grad():
        means = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0) for text in TEXTS + UNSEEN]
    vectors[path.name] = [[round(float(value), 4) for value in mean] for mean in means]


def bert(name, zipped):
    path = folder(name)
    pieces = tokenizers.BertWordPieceTokenizer()
    pieces.train_from_iterator(TEXTS, vocab_size=120, min_frequency=1)
    pieces.save_model(str(path))
    model = transformers.BertModel(transformers.BertConfig(vocab_size=pieces.get_vocab_size(), max_position_embeddings=96, **SIZES))
    record(path, transformers.BertTokenizerFast(str(path / "vocab.txt")), model)
    weights = model.state_dict()
    if not zipped:
        # As a model from TensorFlow was saved: the old names, and matrices that are transposed views.
        old_name = lambda key: "bert." + key.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        weights = {old_name(key): value.t().contiguous().t() for key, value in weights.items()}
    weights["embeddings.position_ids"] = torch.arange(96).expand(1, -1)
    torch.save(weights, path / "pytorch_model.bin", _use_new_zipfile_serialization=zipped)


def roberta():
    path = folder("roberta")
    pairs = tokenizers.ByteLevelBPETokenizer()
    pairs.train_from_iterator(TEXTS, vocab_size=300, min_frequency=1, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    pairs.save_model(str(path))
    model = transformers.RobertaModel(transformers.RobertaConfig(vocab_size=300, max_position_embeddings=98, **SIZES))
    record(path, transformers.RobertaTokenizerFast(str(path / "vocab.json"), str(path / "merges.txt")), model.half().float())
    torch.save(model.half().state_dict(), path / "pytorch_model.bin")


def bigbird(kind):
    path = folder(f"bigbird-{kind}")
    with tempfile.TemporaryDirectory() as scratch:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(TEXTS * 3), model_prefix=f"{scratch}/spiece", model_type=kind, vocab_size=90, hard_vocab_limit=False,
            character_coverage=1, normalization_rule_name="nmt_nfkc", pad_id=3, user_defined_symbols=["[CLS]", "[SEP]", "[MASK]"], minloglevel=2,
        )
        tokenizer = transformers.BigBirdTokenizerFast(f"{scratch}/spiece.model")
    # This stands for SentencePiece's map of characters, which would be most of the file.
    steps = tokenizers.normalizers
    tokenizer.backend_tokenizer.normalizer = steps.Sequence([steps.NFKC(), steps.Replace(tokenizers.Regex(r"\s+"), " ")])
    written = json.loads(tokenizer.backend_tokenizer.to_str())
    (path / "tokenizer.json").write_text(json.dumps(written, ensure_ascii=False, separators=(",", ":")))
    config = transformers.BigBirdConfig(vocab_size=len(tokenizer), max_position_embeddings=128, sep_token_id=tokenizer.sep_token_id, pad_token_id=3, **SIZES)
    model = transformers.BigBirdModel(config)
    torch.save(model.state_dict(), path / "pytorch_model.bin")
    config.save_pretrained(scratch := tempfile.mkdtemp())
    record(path, tokenizer, model)
    # transformers has by now switched itself to full attention, which a published model doesn't say.
    shutil.move(f"{scratch}/config.json", path / "config.json")


torch.manual_seed(1)
shutil.rmtree(HOME, ignore_errors=True)
bert("bert-zip", zipped=True)
bert("bert-older", zipped=False)
roberta()
bigbird("unigram")
bigbird("bpe")
source = f"torch {torch.__version__}, transformers {transformers.__version__}"
(HOME / "vectors.json").write_text(json.dumps({"source": source, "texts": TEXTS + UNSEEN, "vectors": vectors}, separators=(",", ":")) + "\n")
