source: >-
  The hallmarks are those of Hanahan and Weinberg (Cell, 2011), named as in the corpus of Baker et al.
  (Bioinformatics, 2016). The descriptions are model-written.
question: Which hallmarks of cancer does this abstract give evidence about?
labels:
  - name: sustaining proliferative signaling
    description: cell proliferation; growth factors and their receptors; cell cycle progression
  - name: evading growth suppressors
    description: cell cycle arrest and checkpoints; tumor suppressors such as p53, Rb and p21; contact inhibition
  - name: resisting cell death
    description: apoptosis; autophagy; necrosis
  - name: enabling replicative immortality
    description: senescence; immortalized cells; telomerase and telomeres
  - name: inducing angiogenesis
    description: angiogenesis; VEGF; new blood vessels
  - name: activating invasion and metastasis
    description: metastasis; cell invasion and migration; epithelial-mesenchymal transition
  - name: genomic instability and mutation
    description: DNA damage; DNA repair; mutations
  - name: tumor promoting inflammation
    description: inflammation; oxidative stress; inflammatory cytokines
  - name: cellular energetics
    description: glycolysis; energy metabolism; the Warburg effect
  - name: avoiding immune destruction
    description: immune response; immunosuppression; T cells
