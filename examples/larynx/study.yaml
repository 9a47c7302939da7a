# yaml-language-server: $schema=../../study.schema.json
# The design of Yap et al. on cancer of the larynx and hypopharynx. docs/papers.md maps its tables to the outputs.
# The 24 patients only stand in for your cohort: they are made up, and share four CT phantoms.
# Gemma is a download of about 17 GB. GPT-4o sends records to OpenAI, and so runs only with --allow-remote.
# To see the design work with a small model on this machine:
#   coldread run study.yaml --model small --limit 2
title: Prognosis from clinical data and CT radiomics in cancer of the larynx and hypopharynx
task: prognose
data: { file: cohort.csv, id: id }
background: The patient has squamous cell carcinoma of the larynx or hypopharynx, and is treated with radiotherapy.
prompt: prompt.txt
variables:
  - { column: Age, unit: years }
  - Sex
  - { column: Site, name: Primary site }
  - { column: T, name: T stage }
  - { column: N, name: N stage }
  - { column: Stage, name: Overall stage }
  - { column: Volume before, name: Tumour volume before radiotherapy, unit: cm3 }
  - { column: Volume during, name: Tumour volume during radiotherapy, unit: cm3 }
  - Smoking
  - Betel quid
  - Alcohol
  - Comorbidities
  - Chemotherapy
  - { column: Course, name: Length of radiotherapy, unit: days }
  - { column: EQD2, unit: Gy }
  - { column: Lymphocytes before, name: Lymphocytes before radiotherapy, unit: per mm3 }
  - { column: Lymphocytes lowest, name: Lowest lymphocytes during radiotherapy, unit: per mm3 }
notes: [Plan]
time: { origin: the first day of radiotherapy, horizon: 5y }
endpoints:
  death: { event: Died, time: Days to death }
  recurrence: { event: Recurred, time: Days to recurrence, including: death }
  metastasis: { event: Spread, time: Days to spread, description: distant metastasis, including: death }
# Gives four sets of 32 features: in and around the tumour, before and during treatment.
scans: { file: scans.csv, preset: larynx-ct }
# The paper's way with patients who were followed for under five years. Without this line they are weighted, which is sounder.
censored: low
metric: balanced_accuracy
baseline: Stage
models:
  - hf:bartowski/gemma-2-27b-it-GGUF/gemma-2-27b-it-Q4_K_M.gguf
  - https://api.openai.com/v1#gpt-4o-2024-08-06
