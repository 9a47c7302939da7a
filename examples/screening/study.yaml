# yaml-language-server: $schema=../../study.schema.json
# The records are made up by a script, and are of no real papers.
title: Screening 180 made-up records on exercise for fatigue
task: screen
data: { file: [pubmed.nbib, embase.ris] }
criteria: criteria.txt
