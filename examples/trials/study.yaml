# yaml-language-server: $schema=../../study.schema.json
# The titles are synthetic: a model wrote them and labelled them, and they name no real trials.
title: Tumour sites in 16 synthetic, model-labelled trial titles
task: classify
data: { file: titles.csv, text: title, gold: site }
lead: The cancer studied is
labels:
  Breast: breast cancer
  Digestive: colorectal, gastric, oesophageal, pancreatic or liver cancer
  Lung: lung cancer; mesothelioma
  Urinary: prostate, bladder or kidney cancer
models: [small]
blend: minilm
