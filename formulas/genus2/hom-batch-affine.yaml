summary: One step down a simultaneous inversion; P made affine, and the inverse of the product before
source: Montgomery 1987
inputs:
  P: [A1, A0, B1, B0, Za]
  before: [product]
  inverse: [of_all]
outputs:
  S: [u1, u0, v1, v0]
  rest: [of_product]
ops:
  i: of_all*product
  of_product: of_all*Za
  u1: A1*i
  u0: A0*i
  v1: B1*i
  v0: B0*i
