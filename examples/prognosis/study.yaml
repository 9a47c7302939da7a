# yaml-language-server: $schema=../../study.schema.json
# 48 made-up patients. The first six have CT phantoms from before and during treatment.
# small shows how a study runs, and knows little medicine. For real work, take smollm3 or larger.
title: A synthetic larynx cohort
task: prognose
data: { file: cohort.csv, id: id }
background: The patient has cancer of the larynx, and is treated with radiotherapy.
variables:
  - { column: Age, unit: years }
  - Sex
  - { column: T, name: T stage }
  - { column: N, name: N stage }
  - Pack years
  - { column: Dose, unit: Gy }
notes: [Plan]
time: { origin: the start of radiotherapy, horizon: 5y }
endpoints:
  death: { event: Died, time: Days to death }
  recurrence: { event: Recurred, time: Days to recurrence, competing: death }
scans: { file: scans.csv, preset: larynx-ct, sets: [pre-intratumoral, mid-peritumoral] }
baseline: Stage
rationales: 2
rationale-tokens: 80
models: [small]
