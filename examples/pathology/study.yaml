# yaml-language-server: $schema=../../study.schema.json
# The reports, the follow-up and the values in checked.csv are synthetic: a model wrote them, and they are of nobody.
title: Chart review of 16 synthetic, model-labelled pathology reports
task: fill
data: { file: reports.csv, id: patient, text: report, gold-file: checked.csv }
form: form.yaml
models: [small]
