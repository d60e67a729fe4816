summary: The first four coordinates of -P if the bit is 1, else of P, in any coordinate system
inputs:
  P: [u1, u0, v1, v0]
  negate: bit
outputs:
  R: [u1, u0, V1, V0]
ops:
  V1: select(negate, -v1, v1)
  V0: select(negate, -v0, v0)
