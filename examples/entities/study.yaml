# Six synthetic notes about nobody, written and labelled by a language model. They show the flow, and measure nothing.
title: Diseases, drugs and symptoms (synthetic, model-labelled notes)
task: extract
data: notes
types:
  Disease: a named illness or diagnosis
  Drug: a medicine
  # Disease and Drug come with example terms. Give a few for any other type.
  Symptom:
    description: something that the patient feels or notices
    examples: [headache, shortness of breath, vomiting, itching]
dictionary: terms.csv
models: [small]
methods: [sentences]
