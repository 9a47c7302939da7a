"""Writes one small, oblique image in each layout that SimpleITK and NiBabel have, for src/imaging/read.test.ts."""

from pathlib import Path

import nibabel
import numpy
import SimpleITK as sitk

folder = Path(__file__).parent.parent / "test/fixtures/imaging/formats"
image = sitk.GetImageFromArray((numpy.arange(24).reshape(2, 3, 4) * 100 - 1000).astype("int16"))
image.SetSpacing([0.5, 0.75, 2])
image.SetOrigin([-10, 20, 30])
image.SetDirection([0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, -1])

for name in ["plain.mha", "apart.mhd", "detached.nhdr", "plain.nrrd", "pair.hdr", "plain.nii"]:
    sitk.WriteImage(image, folder / name)
for name in ["packed.mha", "packed.mhd", "packed.nrrd"]:
    sitk.WriteImage(image, folder / name, useCompression=True)
sitk.WriteImage(sitk.Cast(image, sitk.sitkInt64), folder / "wide.nrrd")

nifti = nibabel.load(folder / "plain.nii")
nibabel.save(nibabel.Nifti2Image(nifti.get_fdata(), nifti.affine), folder / "second.nii.gz")
nibabel.save(nibabel.Nifti1Image(nifti.get_fdata()[..., None].astype("float32"), nifti.affine), folder / "four-axes.nii")
