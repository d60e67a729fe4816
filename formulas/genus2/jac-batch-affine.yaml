summary: One step down a simultaneous inversion; P made affine, and the inverse of the product before
source: Montgomery 1987
inputs:
  P: [A1, A0, B1, B0, Za, Wa, WWa]
  before: [product]
  inverse: [of_all]
outputs:
  S: [u1, u0, v1, v0]
  rest: [of_product]
ops:
  i: of_all*product
  of_product: of_all*(Za*Wa)
  i2: (i*Wa)^2
  i3: i*i2
  u1: A1*i2
  u0: A0*i2^2
  v1: B1*i3
  v0: B0*i2*i3
