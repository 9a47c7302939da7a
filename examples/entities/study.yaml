# Six synthetic notes about nobody, written and labelled by a language model. They show the flow, and measure nothing.
title: Diseases, drugs and symptoms (synthetic, model-labelled notes)
task: extract
data: notes
types:
  Disease: a named illness or diagnosis
  Drug: a medicine
  Symptom: something that the patient feels or notices
dictionary: terms.csv
models: [small]
methods: [direct, cot]
chain-tokens: 24
