"""The preset's tumour and ring with PyRadiomics, which reads and resamples only once.

Usage: radiomics-peer.py IMAGE MASK [32|107|1130] [RUNS]. Prints the median CPU time on one thread, and the features.
"""

import json
import math
import statistics
import sys
import time

import numpy
import SimpleITK as sitk
from radiomics import featureextractor, imageoperations

count, runs = (*map(int, sys.argv[3:]), 5)[:2] if len(sys.argv) > 3 else (32, 5)
sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(1)
extractor = featureextractor.RadiomicsFeatureExtractor(binWidth=25, resegmentRange=[-200, 400], additionalInfo=False)
if count == 32:
    extractor.disableAllFeatures()
    extractor.enableFeaturesByName(shape=[], firstorder=[])
if count == 1130:
    extractor.enableImageTypes(LoG={"sigma": [1.0, 3.0, 5.0]}, Wavelet={})


def measure():
    files = map(sitk.ReadImage, sys.argv[1:3])
    image, mask = imageoperations.resampleImage(*files, resampledPixelSpacing=[1.3, 1.3, 3.9], interpolator="sitkLinear")
    steps = [numpy.arange(-math.floor(5 / s), math.floor(5 / s) + 1) * s for s in mask.GetSpacing()[::-1]]
    ball = sum(offset**2 for offset in numpy.meshgrid(*steps, indexing="ij")) <= 25.00001
    tumour = sitk.GetArrayFromImage(mask) == 1
    padded = numpy.pad(tumour, [(n // 2, n // 2) for n in ball.shape])
    grown = numpy.zeros_like(tumour)
    for corner in numpy.argwhere(ball):
        grown |= padded[tuple(slice(start, start + n) for start, n in zip(corner, tumour.shape))]
    ring = sitk.GetImageFromArray((grown & ~tumour).astype("uint8"))
    ring.CopyInformation(mask)
    regions = {"intratumoral": mask, "peritumoral": ring}
    return {name: {k: float(v) for k, v in extractor.execute(image, region).items()} for name, region in regions.items()}


times = []
for _ in range(runs):
    start = time.process_time()
    features = measure()
    times.append(time.process_time() - start)
print(json.dumps({"seconds": statistics.median(times), **features}))
