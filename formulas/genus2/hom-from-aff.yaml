summary: Affine to homogeneous coordinates
inputs:
  P: [u1, u0, v1, v0]
outputs:
  S: [u1, u0, v1, v0, one]
ops:
  one: 1
