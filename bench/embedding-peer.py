"""Embeds each line's JSON list of texts with sentence-transformers, on as many threads as its argument says."""

import json
import sys

import torch
from sentence_transformers import SentenceTransformer

torch.set_num_threads(int(sys.argv[1]))
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
for line in sys.stdin:
    print(json.dumps(model.encode(json.loads(line), normalize_embeddings=True).tolist()), flush=True)
