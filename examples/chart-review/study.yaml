# yaml-language-server: $schema=../../study.schema.json
# The reports and the follow-up are made up by a script, and are of nobody.
title: Chart review of 60 made-up breast reports
task: fill
data: { file: reports.csv, id: record_id, text: report }
form: dictionary.csv
