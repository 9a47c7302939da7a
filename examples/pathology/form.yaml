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
    # Where a report gives no code, these follow the TNM classification. A value from them has the source "rule".
    infer:
      - value: T1
        when: { site: breast, size: { up-to: 20 mm } }
        unless: &beyond-the-breast 'ulcerat|inflammatory carcinoma|no (residual )?invasive|(invad|infiltrat)\w+ (into )?(the )?(skin|chest wall)'
      - { value: T2, when: { site: breast, size: { over: 20 mm, up-to: 50 mm } }, unless: *beyond-the-breast }
      - { value: T3, when: { site: breast, size: { over: 50 mm } }, unless: *beyond-the-breast }
      - value: T1
        when: { site: kidney, size: { up-to: 70 mm } }
        if: &within-the-kidney "(?<!not )(confined|limited) (to|within) (the )?(kidney|renal (capsule|parenchyma))"
      - { value: T2, when: { site: kidney, size: { over: 70 mm } }, if: *within-the-kidney }

  n_stage:
    question: What is the pathological N stage?
    choices: [N0, N1, N2, N3]
    # Many reports give no code, but say what the nodes hold.
    infer:
      # Nodes are called clear, and none is called involved.
      - value: N0
        if:
          - '\b0 ?(/|of|out of) ?[1-9]\d?\b(?!/| ?HPF| high)'
          - '\bnodes?\b(?!\W+not )((?!margin|invasion)\D){0,90}?(negative|no (evidence of )?(tumou?r|metasta|carcinoma|malignan)|(?<!not )free|benign|reactive|uninvolved)'
          - '(no (evidence of )?(tumou?r|metasta|carcinoma|malignan)|negative|benign|reactive|(tumou?r|carcinoma).free)[^\d.:]{0,50}?\bnodes?\b'
          - '\bnodes?\W+(number )?(positive|involved|with metastasis)[.:] 0\b'
        unless:
          - '\bp?NX\b'
          - '\bno (lymph )?nodes (were |are )?(sampled|submitted|identified|received|examined)|\bnodes?\W+(not|none) (sampled|submitted|received|examined)'
          - '\bnodes?\W+[1-9]\d? ?(/ ?\d\d?\W+(positive|involved)|(positive|involved) (out )?of)'
          - '(?<!\b(no|for|of|or|without)\W{1,3})\b(macro|micro)metastas[ie]s\b'
          - '\([+ ]?[1-9]\d? ?/ ?\d\d? ?\)'
          - '\b([1-9]\d?|one|two|three|four|five|six)\W{1,3}(out )?of\W{1,3}(\w+\W{1,3}){1,2}lymph'
          - '(?<!\b(no|for|of|without)\W{1,3})\bmetastatic\b[^:]{0,70}?\bnodes?\b'
          - '\bnodes?\W[^()]{0,60}?(?<!\b(no|not|for|of|without|0/\d+)\W{1,3})\b(metastatic|metastas[ie]s (of|from)|positive for|involved by)'
          - '\bnodes?\W+(number )?(positive|involved|with metastasis)[.:] [1-9]'
      # A total, such as "nodes: 4/12 positive", is staged by the organ.
      - { value: N3, when: { site: [stomach, oesophagus] }, if: '\bnodes:? ([7-9]|[1-9]\d)/\d\d? positive' }
      - { value: N2, when: { site: [stomach, oesophagus] }, if: '\bnodes:? [3-6]/\d\d? positive' }
      - { value: N1, when: { site: [stomach, oesophagus] }, if: '\bnodes:? [12]/\d\d? positive' }
      - { value: N3, when: { site: breast }, if: '\bnodes:? [1-9]\d/\d\d positive' }
      - { value: N2, when: { site: [breast, colon or rectum] }, if: '\bnodes:? ([4-9]|[1-9]\d)/\d\d? positive' }
      - value: N2
        when: { site: bladder }
        if: '(?<!\b(no|for|of|without)\W{1,3})\bmetasta[^:.]{0,50}?\b([2-9]|[1-9]\d) (out )?of \d\d? (lymph )?nodes'
        unless: common iliac
      # In these organs, up to three involved nodes are N1.
      - value: N1
        when: { site: [breast, colon or rectum, pancreas] }
        if: '(\(|\bnodes:? )[1-3] ?/ ?\d\d?\b(?!/)'
        unless: '(\(|\bnodes:? )([4-9]|[1-9]\d) ?/ ?\d\d?\b(?!/)'
      # In these, any involved node is.
      - value: N1
        when: { site: [cervix, prostate, thyroid, kidney, liver, adrenal gland] }
        if:
          - '\bnodes:? [1-9]\d?/\d\d? positive'
          - '(?<!\b(no|for|of|without)\W{1,3})\bmetastatic\b[^:.]{0,70}?\bnodes?\b'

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
    # R1 is also the name of many a block of tissue, so it counts only in a staging formula.
    infer: { value: no, if: '\bp[TN][\dX].{0,30}?\bR[12]\b' }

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
    pattern:
      - '(?<!metastatic \w*\W?)(?:tumou?r|carcinoma|mass|lesion)\b(?:(?!deposit|metasta|node|margin)[^.]){0,60}?(?:size|measur\w+|diameter|dimension)(?:(?!margin|node)\D){0,30}?([\d.][\d.,x× ]*[cm]m)(?! in length| from)'
      - '(?:size|diameter|dimension) of (?:the )?(?:tumou?r|carcinoma|neoplasm|mass)\D{0,20}?([\d.][\d.,x× ]*[cm]m)'
      - '(?<!metastatic \w*\W?|\b(?:to|from) )(?:tumou?r|carcinoma|mass)(?: \(|, (?=[\d.,x× ]*[cm]m in (?:diameter|greatest|max)))([\d.][\d.,x× ]*[cm]m)'

  reported:
    question: When was the report signed?
    lead: The report was signed on
    type: date
    pattern: '(?:signed|reported|date of report)(?: out)?(?: by [^\d\n]{1,30}?(?= on| \d))?(?: on)?:? (\w+)'

  histology:
    question: What is the histological type?
    type: text
    pattern: 'histologic(?:al)? type:\s*([^.\n]+)'
