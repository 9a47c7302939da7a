# yaml-language-server: $schema=../../study.schema.json
# The design of Nagar et al. on zero-shot information extraction. docs/papers.md maps its tables to the outputs.
# The files here only stand in for your data and for the two corpora: a model wrote and labelled them.
# The paper's three models are a download of about 50 GB. To see the design work with a small one:
#   coldread index abstracts.csv --out pubmed
#   coldread index encyclopedia.csv --out wikipedia
#   coldread run study.yaml --model small --limit 2 --chains 2 --chain-tokens 16 --passages 1
title: Do reasoning and retrieval help zero-shot extraction?
datasets:
  - task: classify
    data: { file: speakers.csv, gold: speaker }
    question: Who said this?
    sample: 500
    tags: { access: public, language: en }
  - task: classify
    data: { file: plaintes.csv, gold: plaintes }
    multi: true
    sample: 500
    tags: { access: private, language: fr }
  - task: extract
    data: genes.conll
    sample: 500
    tags: { access: public, language: en }
  - task: extract
    data: anatomy.conll
    sample: 500
    tags: { access: private, language: en }
models:
  - hf:MaziyarPanahi/BioMistral-7B-GGUF/BioMistral-7B.Q4_K_M.gguf
  - hf:TheBloke/Llama-2-7B-Chat-GGUF/llama-2-7b-chat.Q4_K_M.gguf
  - hf:TheBloke/Llama-2-70B-Chat-GGUF/llama-2-70b-chat.Q4_K_M.gguf
methods: [direct, cot, sc-cot, cot-rag, sc-cot-rag]
indexes: { pubmed: pubmed, wikipedia: wikipedia }
passages: fit
context: 4096
