summary: A divisor as plain integers
inputs:
  P: [u1, u0, v1, v0, degree]
outputs:
  R: {plain: [u1, u0, v1, v0, degree]}
ops: {}
