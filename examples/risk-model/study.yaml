# yaml-language-server: $schema=../../study.schema.json
# The patients are made up by a script. south.csv is a second cohort, on which to validate the model.
title: A Cox model of 300 made-up patients
task: fit
data: { file: north.csv, id: id }
variables: [{ column: Age, unit: years }, Sex, Stage, Smoking]
references: { Smoking: never }
endpoints:
  death: { event: Status, time: Days }
