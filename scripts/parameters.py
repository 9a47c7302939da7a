"""What PyRadiomics gives for the synthetic tumour under two parameter files. Run it from the project's root."""

import json

from radiomics import featureextractor

FOLDER = "test/fixtures/imaging"
for stem in ["parameters", "ties"]:
    extractor = featureextractor.RadiomicsFeatureExtractor(f"{FOLDER}/{stem}.yaml")
    features = extractor.execute(f"{FOLDER}/synthetic/ct.nii.gz", f"{FOLDER}/synthetic/mask.nii.gz")
    with open(f"{FOLDER}/{stem}.json", "w") as file:
        json.dump({name: float(value) for name, value in features.items() if not name.startswith("diagnostics")}, file)
