# yaml-language-server: $schema=../../study.schema.json
# The abstracts are synthetic: a model wrote them and labelled them, and they report no real findings.
title: Hallmarks of cancer in 12 synthetic, model-labelled abstracts
task: classify
data: { file: abstracts.csv, id: id, text: [title, abstract], gold: labels, group: source }
labels: hallmarks-of-cancer
multi: true
models: [minilm]
