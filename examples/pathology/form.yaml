# A form for cancer pathology reports in English. Change it freely: the manual's page on forms has every key.
fields:
  site:
    question: Which organ is the tumour from?
    lead: The primary tumour is in the
    # Aliases are sought in the text, so list the words that your reports use.
    choices:
      adrenal gland: { aliases: [adrenocortical, adrenal cortical, phaeochromocytoma, pheochromocytoma, adrenalectomy] }
      bladder: { aliases: [urothelial, cystectomy, cystoprostatectomy, transitional cell, detrusor] }
      breast: { aliases: [mastectomy, lumpectomy, mammary, nipple, ductal carcinoma, lobular carcinoma] }
      cervix: { aliases: [uterine cervix, endocervical, endocervix, ectocervix, hysterectomy, parametrium] }
      colon or rectum:
        { aliases: [colon, colonic, rectum, rectal, colorectal, sigmoid, caecum, cecum, colectomy, hemicolectomy] }
      eye: { aliases: [choroid, choroidal, uveal, ciliary body, enucleation, sclera] }
      head and neck:
        {
          aliases:
            [tongue, larynx, laryngectomy, tonsil, pharynx, oral cavity, floor of mouth, mandible, glossectomy, buccal],
        }
      kidney: { aliases: [renal, nephrectomy] }
      liver: { aliases: [hepatic, hepatocellular, hepatectomy, cholangiocarcinoma] }
      lung: { aliases: [pulmonary, bronchus, bronchial, pneumonectomy, upper lobe, lower lobe] }
      oesophagus: { aliases: [esophagus, oesophageal, esophageal, oesophagectomy, esophagectomy] }
      pancreas: { aliases: [pancreatic, Whipple, pancreatectomy, pancreaticoduodenectomy] }
      pleura: { aliases: [mesothelioma, pleurectomy] }
      prostate: { aliases: [prostatic, prostatectomy, Gleason] }
      skin: { aliases: [cutaneous, melanoma, Breslow] }
      stomach: { aliases: [gastric, gastrectomy, antrum] }
      testis: { aliases: [testicle, testicular, orchiectomy, orchidectomy, seminoma] }
      thyroid: { aliases: [thyroidectomy] }

  # A code is found however it is written: pT2a, ypT2 and T2N0M0 all give T2.
  t_stage:
    question: What is the pathological T stage?
    choices: [T1, T2, T3, T4]

  n_stage:
    question: What is the pathological N stage?
    choices: [N0, N1, N2, N3]
    # Many reports give no code, but say what the nodes hold. A value from these rules has the source "rule".
    infer:
      # Nodes are called clear, and none is called involved.
      - value: N0
        if:
          - '\b0 ?(/|of|out of) ?[1-9]\d?\b(?!/| ?HPF| high)'
          - '\bnodes?\b\D{0,90}?(negative|no (evidence of )?(tumou?r|metasta|carcinoma|malignan)|(?<!not )free|benign|reactive|uninvolved)'
          - '(no (evidence of )?(tumou?r|metasta|carcinoma|malignan)|negative|benign|reactive|(tumou?r|carcinoma).free)\D{0,50}?\bnodes?\b'
        unless:
          - '\bp?NX\b'
          - '\bno (lymph )?nodes (were |are )?(sampled|submitted|identified|received|examined)|\bnodes?\W+(not|none) (sampled|submitted|received|examined)'
          - '\bnodes?\W+[1-9]\d? ?(/ ?\d\d?\W+(positive|involved)|(positive|involved) (out )?of)'
          - '(?<!\b(no|for|of|or|without)\W{1,3})\b(macro|micro)metastas[ie]s\b'
          - '\([+ ]?[1-9]\d? ?/ ?\d\d? ?\)'
          - '\b([1-9]\d?|one|two|three|four|five|six)\W{1,3}(out )?of\W{1,3}(\w+\W{1,3}){1,2}lymph'
          - '(?<!\b(no|for|of|without)\W{1,3})\bmetastatic\b[^:]{0,70}?\bnodes?\b'
          - '\bnodes?\W[^()]{0,60}?(?<!\b(no|not|for|of|without|0/\d+)\W{1,3})\b(metastatic|metastas[ie]s (of|from)|positive for|involved by)'
      # A total such as "nodes: 4/12 positive" is staged by the organ, as in the TNM classification.
      - value: N3
        if:
          - '\bnodes:? ([7-9]|[1-9]\d)/\d\d? positive(?<=\b(stomach|gastrectomy)\b[^]*)'
          - '\bnodes:? [1-9]\d/\d\d positive(?<=\bbreast\b[^]*)'
      - value: N2
        if:
          - '\bnodes:? [3-6]/\d\d? positive(?<=\b(stomach|gastrectomy)\b[^]*)'
          - '\bnodes:? ([4-9]|[1-9]\d)/\d\d? positive(?<=\b(breast|colon|rectum)\b[^]*)'
      - value: N1
        if:
          - '\bnodes:? [12]/\d\d? positive(?<=\b(stomach|gastrectomy)\b[^]*)'
          - '\bnodes:? [1-9]\d?/\d\d? positive(?<=\b(cervix|prostate|thyroid)\b[^]*)'
      # In these organs, up to three involved nodes are N1.
      - value: N1
        if: '(\(|\bnodes:? )[1-3] ?/ ?\d\d?\b(?!/)(?<=\b(breast|colon|rectum|thyroid|prostate|pancreas|cervix)\b[^]*)'
        unless:
          - '(\(|\bnodes:? )([4-9]|[1-9]\d) ?/ ?\d\d?\b(?!/)'
          - '\b(lung|pleura|mesothelioma|larynx|tongue|tonsil|urothelial|cystoprostatectomy|gastrectomy|esophagectomy)\b'
  margins_clear:
    question: Are the margins free of tumour?
    type: yes-no
    yes:
      [
        margins are free,
        margins free,
        margins are negative,
        margins negative,
        negative margins,
        margins uninvolved,
        margins are clear,
        R0,
      ]
    no:
      [
        positive margin,
        margin is involved,
        margin involved,
        involves the margin,
        present at the margin,
        R1 resection,
        R2 resection,
      ]

  invasion:
    question: Which kinds of invasion are present?
    type: choices
    choices:
      lymphovascular: { aliases: [vascular invasion, lymphatic invasion, angiolymphatic] }
      perineural: {}

  size:
    question: What is the tumour's largest diameter?
    type: number
    unit: mm
    tolerance: 1
    pattern: '(?:tumou?r|carcinoma|mass|lesion)\b[^.]{0,60}?(?:size|measur\w+|diameter|dimension)\D{0,30}?([\d.][\d.,x× ]*[cm]m)(?! in length)'

  reported:
    question: When was the report signed?
    lead: The report was signed on
    type: date
    pattern: '(?:signed|reported|date of report)(?: out)?(?: by [^\d\n]{1,30}?(?= on| \d))?(?: on)?:? (\w+)'

  histology:
    question: What is the histological type?
    type: text
    pattern: 'histologic(?:al)? type:\s*([^.\n]+)'
