"""What PyRadiomics gives for the synthetic tumour under parameter files. Run it from the project's root."""

import json

from radiomics import featureextractor
from ruamel.yaml import YAML

FOLDER = "test/fixtures/imaging"
CLASSES = dict.fromkeys(["shape", "firstorder", "glcm", "glrlm", "glszm", "gldm", "ngtdm"])


def features(parameters, image="ct", mask="mask"):
    extractor = featureextractor.RadiomicsFeatureExtractor(parameters)
    found = extractor.execute(f"{FOLDER}/synthetic/{image}.nii.gz", f"{FOLDER}/synthetic/{mask}.nii.gz")
    return {name: float(value) for name, value in found.items() if not name.startswith("diagnostics")}


def write(stem, content):
    with open(f"{FOLDER}/{stem}.json", "w") as file:
        json.dump(content, file)


for stem in ["parameters", "ties"]:
    write(stem, features(f"{FOLDER}/{stem}.yaml"))

with open(f"{FOLDER}/settings.yaml") as file:
    files = YAML(typ="safe").load(file)
FEW = {"firstorder": ["Mean", "Variance", "Minimum"], "glcm": ["Contrast"]}
FILTERED = {"imageType": {"Wavelet": {}, "LoG": {"sigma": [2.5]}, "Square": {}, "Gradient": {}}, "featureClass": FEW}
SPLINE = {"setting": {"resampledPixelSpacing": [2, 2, 2]}, "featureClass": FEW}
cases = [
    *[(name, {"featureClass": CLASSES, **own}, "ct", "mask-single-slice" if name == "shape2D" else "mask") for name, own in files.items()],
    *[(f"{name}, filtered", {**files[name], **FILTERED}, "ct-float32", "mask") for name in ["B-spline", "preCrop", "force2D", "force2Ddimension 2"]],
    ("B-spline at the image's edge", SPLINE, "ct", "mask-border"),
    # At 2 mm, samples fall midway between the mask's slices, and on an oblique grid rounding decides those.
    ("B-spline on an oblique image", {**SPLINE, "setting": {"resampledPixelSpacing": [2.13] * 3}}, "ct-oblique", "mask-oblique"),
    ("B-spline where rounding truncates a whole number", SPLINE, "ct-constant", "mask"),
]
write("settings", [dict(name=name, params=own, image=image, mask=mask, expected=features(own, image, mask)) for name, own, image, mask in cases])
