"""The preset's tumour and ring with PyRadiomics, which reads and resamples only once. Prints the median of five runs."""

import json
import math
import statistics
import sys
import time

import numpy
import SimpleITK as sitk
from radiomics import featureextractor, imageoperations
from scipy import ndimage

extractor = featureextractor.RadiomicsFeatureExtractor(binWidth=25, resegmentRange=[-200, 400], additionalInfo=False)
extractor.disableAllFeatures()
for family in ["shape", "firstorder"]:
    extractor.enableFeatureClassByName(family)


def measure():
    files = map(sitk.ReadImage, sys.argv[1:3])
    image, mask = imageoperations.resampleImage(*files, resampledPixelSpacing=[1.3, 1.3, 3.9], interpolator="sitkLinear")
    steps = [numpy.arange(-math.floor(5 / s), math.floor(5 / s) + 1) * s for s in mask.GetSpacing()[::-1]]
    ball = sum(offset**2 for offset in numpy.meshgrid(*steps, indexing="ij")) <= 25.00001
    tumour = sitk.GetArrayFromImage(mask) == 1
    ring = sitk.GetImageFromArray((ndimage.binary_dilation(tumour, ball) & ~tumour).astype("uint8"))
    ring.CopyInformation(mask)
    regions = {"intratumoral": mask, "peritumoral": ring}
    return {name: {k: float(v) for k, v in extractor.execute(image, region).items()} for name, region in regions.items()}


times = []
for _ in range(5):
    start = time.perf_counter()
    features = measure()
    times.append(time.perf_counter() - start)
print(json.dumps({"seconds": statistics.median(times), **features}))
