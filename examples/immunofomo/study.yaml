# yaml-language-server: $schema=../../study.schema.json
# The design of Sinha et al., "ImmunoFOMO". docs/papers.md maps its tables to the outputs.
# abstracts.csv only stands in for your data: a model wrote and labelled it, and it reports no real findings.
# The paper's ten models are a download of about 27 GB. To see the design work with two small ones:
#   coldread run study.yaml --pool encoders=minilm --pool language-models=small --limit 4
title: Hallmarks of immunotherapy in breast cancer abstracts
task: classify
data:
  file: abstracts.csv
  id: id
  text: [Title, Abstract]
  gold: [Hallmark 1, Hallmark 2]
  group: Congress
  where: { Year: { ">=": 2020, "<=": 2024 } }
filters:
  - [breast]
  - [immunotherapy, immune checkpoint, pembrolizumab, keynote]
# The ids of abstracts that pass the filters, but that an expert finds to be on another subject.
exclude: off-topic.txt
labels: immunotherapy-hallmarks
tiers: [1, 2, 3]
methods: [similarity, free]
similarity: plain
top: 3
model-options:
  encoders: { top: 1 }
metric: weighted_f1
pools:
  encoders: [biobert, clinicalbert, clinical-bigbird, scibert, pubmedbert]
  language-models:
    - hf:bartowski/Meta-Llama-3-8B-Instruct-GGUF/Meta-Llama-3-8B-Instruct-Q4_K_M.gguf
    - hf:bartowski/gemma-2-9b-it-GGUF/gemma-2-9b-it-Q4_K_M.gguf
    - hf:mradermacher/Med-Qwen2-7B-GGUF/Med-Qwen2-7B.Q4_K_M.gguf
    - hf:bartowski/DeepSeek-R1-Distill-Llama-8B-GGUF/DeepSeek-R1-Distill-Llama-8B-Q4_K_M.gguf
    - hf:MaziyarPanahi/BioMistral-7B-GGUF/BioMistral-7B.Q4_K_M.gguf
