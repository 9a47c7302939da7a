# yaml-language-server: $schema=../../study.schema.json
# The abstracts are made up by a script, and report no real findings.
title: Topics of 150 made-up abstracts
task: classify
data: { file: abstracts.csv, group: year }
labels: labels.csv
models: [minilm]
