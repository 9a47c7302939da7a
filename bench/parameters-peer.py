"""Usage: parameters-peer.py IMAGE MASK PARAMS [SLICE]. Prints PyRadiomics' features, and its warm CPU time on one thread.

With SLICE, the mask is first cut to its fullest slice, and written there.
"""

import json
import sys
import time

import SimpleITK as sitk
from radiomics import featureextractor

image, mask, params, *cut = sys.argv[1:]
sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(1)
if cut:
    whole = sitk.ReadImage(mask)
    voxels = sitk.GetArrayFromImage(whole)
    fullest = voxels.sum(axis=(1, 2)).argmax()
    voxels[:fullest] = voxels[fullest + 1 :] = 0
    flat = sitk.GetImageFromArray(voxels)
    flat.CopyInformation(whole)
    mask = cut[0]
    sitk.WriteImage(flat, mask)

extractor = featureextractor.RadiomicsFeatureExtractor(params)
extractor.addProvenance(False)
times = []
while len(times) < 2 and sum(times) < 3:
    start = time.process_time()
    features = extractor.execute(image, mask)
    times.append(time.process_time() - start)
print(json.dumps({"seconds": min(times), "features": {name: float(value) for name, value in features.items()}}))
