"""What PyRadiomics gives for the synthetic tumour under parameters.yaml. Run it from the project's root."""

import json

from radiomics import featureextractor

FOLDER = "test/fixtures/imaging"
extractor = featureextractor.RadiomicsFeatureExtractor(f"{FOLDER}/parameters.yaml")
features = extractor.execute(f"{FOLDER}/synthetic/ct.nii.gz", f"{FOLDER}/synthetic/mask.nii.gz")
with open(f"{FOLDER}/parameters.json", "w") as file:
    json.dump({name: float(value) for name, value in features.items() if not name.startswith("diagnostics")}, file)
