summary: Multiplication by a constant, which is cheap if the constant is small
inputs:
  a: [x]
outputs:
  r: [z]
constants: [c]
ops:
  z: c*x
